//! Fields on a path. One that the path has not set has a value that the inputs can give it.

use super::Search;
use super::state::{Key, State};
use super::symbols::{Identity, NULL, Range, Symbol, Term, Trust};
use crate::threads::code::Kind;
use crate::threads::fields::{Field, Step, Write};
use crate::threads::paths::{Path, Root};
use threadcheck_flow::ir::{self, Op, Value};
use threadcheck_reader::class::Flags;
use threadcheck_reader::descriptor::OBJECT;

/// Older values of fields are forgotten.
const MOST_FIELDS: usize = 64;

impl Search<'_> {
    /// A new object, whose fields that can change have their defaults.
    pub(super) fn allocate(&mut self, state: &mut State, kind: Option<Kind>) -> Term {
        let code = self.analysis.code;
        let is_custom = !matches!(kind, Some(Kind::Class(class)) if code.world.is_library(class));
        let object = self.symbols.add(Symbol {
            identity: Identity::New,
            kind,
            is_custom,
            ..Symbol::new(Trust::Fixed, Range::object())
        });
        if let Some(kind) = kind.filter(|_| !state.frame.is_excused) {
            *self.made.entry(kind).or_default() |= state.is_bare();
        }
        let Some(Kind::Class(class)) = kind else { return object };
        for class in code
            .world
            .lineage(class)
            .0
            .iter()
            .filter(|&&class| code.is_input(class))
            .filter_map(|&class| code.world.class(class))
        {
            for field in class.summary.fields.iter().filter(|field| !field.is_static()) {
                let [name, descriptor] =
                    [field.name(), field.descriptor()].map(|text| code.world.id(text));
                let step = code.step(ir::Symbol { owner: class.name, name, descriptor });
                if !code.field(step).is_stable && !["F", "D"].contains(&field.descriptor()) {
                    remember(state, object, step, NULL);
                }
            }
        }
        object
    }

    pub(super) fn write(&mut self, state: &mut State, holder: Term, step: Step, value: Term) {
        let code = self.analysis.code;
        if code.field(step).is_stable {
            return state.fixed.insert_mut(Key::Field(holder, step), value);
        }
        let is_apart = |other| !state.has_aliases && self.symbols.can_differ(code, holder, other);
        state.fields = state
            .fields
            .iter()
            .copied()
            .filter(|&(other, own, _)| own != step || is_apart(other))
            .collect();
        remember(state, holder, step, value);
    }

    /// Null is the holder of static fields.
    pub(super) fn read(
        &mut self,
        state: &mut State,
        holder: Term,
        step: Step,
        descriptor: &str,
    ) -> Term {
        let code = self.analysis.code;
        let field = code.field(step);
        if !field.is_stable {
            if let Some(&(.., value)) =
                state.fields.iter().find(|&&(own, field, _)| (own, field) == (holder, step))
            {
                return value;
            }
            let value = self.unseen(&field, holder, step, descriptor);
            remember(state, holder, step, value);
            return value;
        }
        if let Some(&value) = state.fixed.get(&Key::Field(holder, step)) {
            return value;
        }
        let value = match code.canonical(step)[..] {
            [pair, side] => {
                let pair = self.read(state, holder, pair, OBJECT);
                self.read(state, pair, side, OBJECT)
            }
            _ => self.unseen(&field, holder, step, descriptor),
        };
        state.fixed.insert_mut(Key::Field(holder, step), value);
        value
    }

    /// Whether no object can be of the classes of both.
    pub(super) fn have_unrelated_classes(&self, state: &State, one: Term, other: Term) -> bool {
        let code = self.analysis.code;
        let class = |term| {
            let name = match self.symbols.identity(term) {
                Identity::At(_, step) if !state.classes.contains_key(&term) => {
                    code.field(step).class?
                }
                _ => *state.classes.get(&term)?,
            };
            Some((
                name,
                code.world.program.class_by_id(name).filter(|_| code.world.lineage(name).1)?,
            ))
        };
        let Some(((name, class), (other_name, other_class))) = class(one).zip(class(other)) else {
            return false;
        };
        let is_closed = class.flags.any(Flags::FINAL)
            || other_class.flags.any(Flags::FINAL)
            || !class.is_interface() && !other_class.is_interface();
        is_closed && !code.is_subtype(name, other_name) && !code.is_subtype(other_name, name)
    }

    /// The object that a path of a callee's names.
    pub(super) fn object_at(
        &mut self,
        state: &mut State,
        path: &Path,
        arguments: &[Term],
    ) -> Option<Term> {
        let mut object = match path.root {
            Root::Parameter(at) => *arguments.get(at).filter(|&&argument| argument != NULL)?,
            Root::Static => NULL,
            Root::Local(_) | Root::Unknown => return None,
        };
        for &step in &path.steps {
            object = Some(self.read(state, object, step, OBJECT)).filter(|&next| next != NULL)?;
        }
        Some(object)
    }

    fn unseen(&mut self, field: &Field, holder: Term, step: Step, descriptor: &str) -> Term {
        let code = self.analysis.code;
        let source = |write: &Write| {
            let method = &code.methods[write.method];
            method.values().source(method.body(), write.value)
        };
        let constant = |write: &Write| match write.value {
            Value::Null => Some(0),
            value => code.methods[write.method]
                .values()
                .constant(code.methods[write.method].body(), value),
        };
        let is_known = field.is_input && field.is_tracked;
        let is_floating = ["F", "D"].contains(&descriptor);
        let holder_varies = self.symbols.derived(&[holder]) > Trust::Fixed;
        let trust = if field.is_stable {
            let is_given = field.writes.iter().any(|write| {
                let method = &code.methods[write.method];
                method.values().depends_on_argument(method.body(), write.value)
            });
            let is_given = is_given || field.writes.iter().all(|write| constant(write).is_some());
            if holder_varies && (is_given || !field.is_input) {
                Trust::Varying
            } else {
                Trust::Fixed
            }
        } else {
            let is_literal = |write| {
                matches!(source(write), Some(Op::Constant { .. }))
                    || is_floating && matches!(source(write), Some(Op::Number { .. }))
            };
            let is_literal =
                (is_floating || !field.writes.is_empty()) && field.writes.iter().all(is_literal);
            if is_known && is_literal { Trust::Fixed } else { Trust::Varying }
        };
        let constants: Option<Vec<_>> = field.writes.iter().map(constant).collect();
        let range = match constants
            .filter(|all| is_known && !is_floating && !(field.is_final && all.is_empty()))
        {
            Some(mut constants) => {
                constants.extend((!field.writes.iter().any(|write| write.is_initial)).then_some(0));
                let range = Range::of_numbers(constants);
                if let Some(only) = range.only() {
                    return Term::Number(only);
                }
                range
            }
            None if field.kind.is_some() || field.is_unique || step.is_side() => Range::object(),
            None if is_known
                && field.writes.iter().any(|write| write.is_initial)
                && field.writes.iter().all(|write| {
                    matches!(
                        source(write),
                        Some(Op::New { .. } | Op::Constant { .. } | Op::Lambda(_))
                    )
                }) =>
            {
                Range::object()
            }
            None => Range::of_type(descriptor),
        };
        let is_custom = field.writes.iter().map(source).any(|op| match op {
            Some(Op::Call(call)) => {
                !code.world.is_library(call.method.owner)
                    || code.has_fact(call.method, threadcheck_flow::jdk::Fact::ReturnsArgument)
            }
            Some(Op::New { class, .. }) => !code.world.is_library(*class),
            _ => true,
        });
        let identity = if field.is_stable { Identity::At(holder, step) } else { Identity::Unknown };
        self.symbols.add(Symbol {
            identity,
            kind: field.kind,
            is_custom,
            ..Symbol::new(trust, range)
        })
    }
}

fn remember(state: &mut State, holder: Term, step: Step, value: Term) {
    if state.fields.len() == MOST_FIELDS {
        state.fields.remove(0);
    }
    state.fields.push((holder, step, value));
}
