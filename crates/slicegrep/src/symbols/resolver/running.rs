//! What a reference sets running.

use super::{Resolver, Symbol, Value};
use crate::syntax::facts::{DeclarationKind, Expression, ExpressionId, Reference, Wanted};

/// How far a receiver is traced back to what made it.
const LONGEST_TRAIL: usize = 16;

impl Resolver<'_> {
    /// As `meaning`, but a call of a type means its constructors.
    pub fn run_by(&self, file: usize, reference: &Reference) -> Option<Vec<Symbol>> {
        let meant = self.meaning(file, reference)?;
        if reference.call.is_none()
            || !meant.iter().any(|&symbol| self.declaration(symbol).kind.is_type())
        {
            return Some(meant);
        }
        match self.follow_reference(file, reference, true).value {
            Value::Declared(found) => Some(self.definitions(&found.symbols)),
            _ => Some(meant),
        }
    }

    /// Whether what runs for `reference` depends on the type that its receiver has then.
    pub fn is_dispatched(&self, file: usize, reference: &Reference) -> bool {
        let facts = self.facts(file);
        let is_of_super = matches!(facts.expression(reference.expression), Expression::Member { of, .. } if matches!(facts.expression(of), Expression::Super(_)));
        !is_of_super && !self.is_fixed(file, reference)
    }

    /// Whether the receiver of `reference`, which was not understood, comes from another project's
    /// function or type, as in `Builder::new().build()`.
    pub fn has_outside_receiver(&self, file: usize, reference: &Reference) -> bool {
        let (mut file, mut id) = (file, reference.expression);
        for _ in 0..LONGEST_TRAIL {
            match self.apart(|| self.resolve(file, id, Wanted::Any)).value {
                Value::Outside(name) => return !name.module.is_empty(),
                // A collection gives back the project's own values.
                Value::Foreign(foreign) => {
                    return !foreign.name.module.is_empty() && foreign.arguments.is_empty();
                }
                Value::Declared(found)
                    if self.declaration(found.symbols[0]).kind == DeclarationKind::Variable =>
                {
                    (file, id) = (found.symbols[0].file, self.declaration(found.symbols[0]).value);
                }
                Value::Unknown | Value::ForeignMember(_)
                    if let Some(inner) = made_from(self.facts(file).expression(id)) =>
                {
                    id = inner
                }
                _ => return false,
            }
        }
        false
    }
}

fn made_from(expression: Expression) -> Option<ExpressionId> {
    use Expression::{
        Awaited, Call, Concrete, Element, Entered, Generic, Held, Instance, Member, Nth, Scoped,
    };
    match expression {
        Member { of, .. }
        | Scoped { of, .. }
        | Nth { of, .. }
        | Call { callee: of, .. }
        | Generic { base: of, .. } => Some(of),
        Awaited(of) | Element(of) | Entered(of) | Held(of) | Instance(of) | Concrete(of) => {
            Some(of)
        }
        _ => None,
    }
}
