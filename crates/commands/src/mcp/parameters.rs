//! Every parameter that the tools take, advertised or not, and a lenient reading of what clients send.

use std::sync::LazyLock;

use rmcp::model::JsonObject;
use schemars::{JsonSchema, schema_for};
use serde::Deserialize;
use serde_json::Value;

use crate::search_options::SearchOptions;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct Arguments {
    /// The file or folder, or a location to read: absolute, or relative to the project ("." is all of it)
    pub path: String,
    /// A name, a regex, a word|list, an error message or a question
    pub pattern: String,
    /// Further files, folders or locations
    pub paths: Vec<String>,
    #[serde(flatten)]
    pub search: SearchOptions,
}

/// The schema of each parameter, with one `type`.
pub(super) fn all() -> &'static JsonObject {
    static ALL: LazyLock<JsonObject> = LazyLock::new(|| {
        let mut schema = schema_for!(Arguments).to_value();
        let Value::Object(mut all) = schema["properties"].take() else { unreachable!("a struct") };
        for schema in all.values_mut().filter_map(Value::as_object_mut) {
            if let Some(first) = schema["type"].get(0).cloned() {
                schema["type"] = first;
            }
        }
        all
    });
    &ALL
}

impl Arguments {
    /// Null and the empty string count as not given. The error is advice for a model.
    pub fn read(parameters: &JsonObject, mut given: JsonObject) -> Result<Arguments, String> {
        given.retain(|_, value| !value.is_null() && *value != "");
        // Gemini CLI adds this to every tool, for its own scheduler.
        given.remove("wait_for_previous");
        // It is the default.
        given.retain(|name, value| name != "budget" || *value != "auto");
        if let Some(diff) = given.get_mut("diff").filter(|value| value.is_boolean()) {
            *diff = diff.to_string().into();
        }
        for (name, value) in &mut given {
            let Some(schema) = parameters.get(name) else {
                let names: Vec<_> = parameters.keys().map(String::as_str).collect();
                return Err(format!("unknown argument {name:?}; use {}", names.join(", ")));
            };
            let advice = || format!("{name} cannot be {value}; give {}", expectation(schema));
            *value = coerce(schema, value).ok_or_else(advice)?;
        }
        if !given.contains_key("path") {
            let description = parameters["path"]["description"].as_str().unwrap_or_default();
            return Err(format!("path is missing or empty. {description}"));
        }
        serde_json::from_value(given.into()).map_err(|error| error.to_string())
    }
}

fn expectation(schema: &Value) -> String {
    if let Some(choices) = schema["enum"].as_array() {
        let choices: Vec<&str> = choices.iter().filter_map(Value::as_str).collect();
        return format!("one of {}", choices.join(", "));
    }
    match schema["type"].as_str() {
        Some("integer") => "a whole number, 0 or more".into(),
        Some("boolean") => "true or false".into(),
        Some("array") => "a list of strings".into(),
        _ => "a string".into(),
    }
}

/// The value in the schema's own form. Models and clients often quote one, or unquote it.
fn coerce(schema: &Value, value: &Value) -> Option<Value> {
    if let Some(choices) = schema["enum"].as_array() {
        return choices.contains(value).then(|| value.clone());
    }
    match (schema["type"].as_str()?, value) {
        ("string", Value::String(_)) | ("boolean", Value::Bool(_)) => Some(value.clone()),
        ("string", Value::Number(number)) => Some(number.to_string().into()),
        ("integer", Value::Number(number)) => {
            let whole = number.as_f64().filter(|number| *number >= 0.0 && number.fract() == 0.0)?;
            // The cast saturates, and no file has more lines or tokens.
            Some((whole as u32).into())
        }
        ("array", Value::Array(items)) => items.iter().all(Value::is_string).then(|| value.clone()),
        ("array", Value::String(text)) => {
            Some(serde_json::from_str::<Vec<String>>(text).unwrap_or(vec![text.clone()]).into())
        }
        ("integer" | "boolean", Value::String(text)) => {
            coerce(schema, &serde_json::from_str(&text.to_ascii_lowercase()).ok()?)
        }
        _ => None,
    }
}
