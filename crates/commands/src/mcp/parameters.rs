//! A tool's parameters: one list gives both a strict schema and a lenient reading of arguments.

use std::collections::HashMap;

use rmcp::model::JsonObject;
use serde_json::{Value, json};

pub(super) struct Parameter {
    name: &'static str,
    kind: Kind,
    required: bool,
    description: &'static str,
}

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Text,
    Choice(&'static [&'static str]),
    Count,
    Switch,
    List,
}

/// Arguments that have been checked against their parameters.
pub(super) struct Arguments(HashMap<&'static str, Value>);

impl Parameter {
    pub const fn required(name: &'static str, kind: Kind, description: &'static str) -> Parameter {
        Parameter { name, kind, required: true, description }
    }

    pub const fn optional(name: &'static str, kind: Kind, description: &'static str) -> Parameter {
        Parameter { name, kind, required: false, description }
    }
}

/// Keeps to what every client accepts: one `type` each, and no `$ref`, `$schema` or `anyOf`.
pub(super) fn schema(parameters: &[Parameter]) -> JsonObject {
    let properties = parameters.iter().map(|parameter| {
        let mut schema = parameter.kind.schema();
        schema["description"] = parameter.description.into();
        (parameter.name.to_owned(), schema)
    });
    let required = parameters.iter().filter(|it| it.required).map(|it| it.name);
    JsonObject::from_iter([
        ("type".into(), "object".into()),
        ("properties".into(), properties.collect()),
        ("required".into(), required.collect()),
    ])
}

impl Kind {
    fn schema(self) -> Value {
        match self {
            Kind::Text => json!({ "type": "string" }),
            Kind::Choice(choices) => json!({ "type": "string", "enum": choices }),
            Kind::Count => json!({ "type": "integer", "minimum": 0 }),
            Kind::Switch => json!({ "type": "boolean" }),
            Kind::List => json!({ "type": "array", "items": { "type": "string" } }),
        }
    }

    fn expectation(self) -> String {
        match self {
            Kind::Text => "a string".into(),
            Kind::Choice(choices) => format!("one of {}", choices.join(", ")),
            Kind::Count => "a whole number, 0 or more".into(),
            Kind::Switch => "true or false".into(),
            Kind::List => "a list of strings".into(),
        }
    }

    /// The value in the schema's own form. Models and clients often quote one, or unquote it.
    fn read(self, value: &Value) -> Option<Value> {
        match (self, value) {
            (Kind::Text, Value::String(_)) | (Kind::Switch, Value::Bool(_)) => Some(value.clone()),
            (Kind::Text, Value::Number(number)) => Some(number.to_string().into()),
            (Kind::Choice(choices), Value::String(text)) => {
                choices.contains(&text.as_str()).then(|| value.clone())
            }
            (Kind::Count, Value::Number(number)) => {
                let whole = number.as_f64().filter(|it| *it >= 0.0 && it.fract() == 0.0)?;
                // The cast saturates, and no file has more lines or tokens.
                Some((whole as u32).into())
            }
            (Kind::List, Value::Array(items)) => {
                items.iter().all(Value::is_string).then(|| value.clone())
            }
            (Kind::List, Value::String(text)) => {
                Some(serde_json::from_str::<Vec<String>>(text).unwrap_or(vec![text.clone()]).into())
            }
            (Kind::Count | Kind::Switch, Value::String(text)) => {
                self.read(&serde_json::from_str(&text.to_ascii_lowercase()).ok()?)
            }
            _ => None,
        }
    }
}

impl Arguments {
    /// Null and the empty string count as not given. The error is advice for a model.
    pub fn read(parameters: &[Parameter], given: JsonObject) -> Result<Arguments, String> {
        let mut values = HashMap::new();
        for (name, value) in given.iter().filter(|(_, value)| !value.is_null() && *value != "") {
            let Some(parameter) = parameters.iter().find(|it| it.name == name) else {
                let names: Vec<_> = parameters.iter().map(|it| it.name).collect();
                return Err(format!("unknown argument {name:?}; use {}", names.join(", ")));
            };
            let read = parameter.kind.read(value).ok_or_else(|| {
                format!("{name} cannot be {value}; give {}", parameter.kind.expectation())
            })?;
            values.insert(parameter.name, read);
        }
        match parameters.iter().find(|it| it.required && !values.contains_key(it.name)) {
            Some(Parameter { name, description, .. }) => {
                Err(format!("{name} is missing or empty. {description}"))
            }
            None => Ok(Arguments(values)),
        }
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.0.get(name)?.as_str()
    }

    pub fn count(&self, name: &str) -> Option<usize> {
        self.0.get(name)?.as_u64()?.try_into().ok()
    }

    pub fn switch(&self, name: &str) -> Option<bool> {
        self.0.get(name)?.as_bool()
    }

    pub fn list(&self, name: &str) -> Vec<String> {
        let items = self.0.get(name).and_then(Value::as_array).into_iter().flatten();
        items.filter_map(Value::as_str).map(str::to_owned).collect()
    }
}
