//! Leaves out the checks that `flow` shows to be needless, and adds the others.

use crate::Role;
use crate::fields::Field;
use crate::hook::Hooks;
use crate::method::Method;
use crate::sites::{self, Member};
use crate::table::Row;
use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;
use threadcheck_flow::ir::{Body, Op, Value, Var};
use threadcheck_flow::{implied_accesses, lower};
use threadcheck_reader::Result;
use threadcheck_reader::class::Flags;
use threadcheck_reader::operation::Operation;
use threadcheck_synthesizer::{ProbeMoment as Moment, Source};

/// A `u16` is the index of the member in the constant pool, and a `bool` says whether it is written.
#[derive(Clone, Copy)]
pub(crate) enum Kind<'c> {
    Field(u16, Field<'c>, bool),
    Element(bool),
    /// A call on an object that may not be safe for threads.
    Call(u16, &'static Row),
    /// A constructor writes a volatile field.
    Release(u16, Field<'c>),
    /// A static field shows that its class is initialised.
    Initialised(u16, Field<'c>),
}

pub(crate) struct Candidate<'c> {
    /// The number of the instruction, which is also that of its statement.
    pub(crate) at: usize,
    pub(crate) kind: Kind<'c>,
}

impl Method<'_, '_, '_> {
    pub(crate) fn keep_needed_checks(&mut self) -> Result<()> {
        let candidates = std::mem::take(&mut self.candidates);
        let needless = self.needless(&candidates)?;
        // The classes that the code since the last branch target has used.
        let mut used = Vec::new();
        let mut block = 0;
        let targets = self.branch_targets(&candidates);
        for Candidate { at, kind } in candidates.into_iter().filter(|c| !needless.contains(c.at)) {
            let after = Moment::After(self.offset(at));
            match kind {
                Kind::Field(index, field, is_write) => {
                    let site = self.field_site(at, index, field, is_write)?;
                    if field.member.is_static() {
                        let name = if is_write { "wroteStatic" } else { "readStatic" };
                        self.add(Hooks::Fields, after, name, &[Source::Context, site]);
                    } else {
                        let name = if is_write { "wrote" } else { "read" };
                        self.add(
                            Hooks::Fields,
                            after,
                            name,
                            &[Source::Operand(0), Source::Context, site],
                        );
                    }
                }
                Kind::Element(is_write) => {
                    let name = match (self.class.role, is_write) {
                        (Role::Own, true) => "wrote",
                        (Role::Own, false) => "read",
                        _ => "usedInLibrary",
                    };
                    let flags = if is_write { sites::WRITES } else { 0 };
                    let site = Source::Number(self.site(self.offset(at), flags, Member::default()));
                    let sources = [Source::Operand(0), Source::Operand(1), Source::Context, site];
                    self.add(Hooks::Elements, after, name, &sources);
                }
                Kind::Call(index, row) => self.surround_call(at, index, row)?,
                Kind::Release(index, field) => self.synchronise(at, index, field, true)?,
                Kind::Initialised(index, field) => {
                    let here = targets.partition_point(|&target| target <= self.offset(at));
                    if std::mem::replace(&mut block, here) != here {
                        used.clear();
                    }
                    if !used.contains(&&field.class.name) {
                        used.push(&field.class.name);
                        let site = self.class_site(index, field)?;
                        self.add(Hooks::Classes, after, "uses", &[Source::Context, site]);
                    }
                }
            }
        }
        Ok(())
    }

    /// All uses of one class share a site.
    fn class_site(&self, index: u16, field: Field<'_>) -> Result<Source> {
        let owner = self.class.file.pool.member(index)?.owner;
        let member = Member { owner: &owner, declaring: &field.class.name, ..Member::default() };
        Ok(Source::Number(self.class.sites.borrow_mut().add(0, "", 0, member)))
    }

    /// In order. They are left out if no candidate needs them.
    fn branch_targets(&self, candidates: &[Candidate<'_>]) -> Vec<usize> {
        let mut targets = Vec::new();
        if candidates.iter().any(|candidate| matches!(candidate.kind, Kind::Initialised(..))) {
            targets.extend(self.instructions.iter().flat_map(|i| i.targets().map(|(_, to)| to)));
            targets.extend(self.code.handlers.iter().map(|handler| usize::from(handler.target)));
            targets.sort_unstable();
        }
        targets
    }

    fn needless(&self, candidates: &[Candidate<'_>]) -> Result<FixedBitSet> {
        let class = self.class;
        let count = self.operations.len();
        let is_constructor = self.summary.name() == "<init>";
        let is_simple = match candidates {
            [Candidate { kind: Kind::Field(..), .. }] => {
                !is_constructor && !self.operations.iter().any(|op| matches!(op, Operation::New(_)))
            }
            _ => candidates.iter().all(|candidate| matches!(candidate.kind, Kind::Initialised(..))),
        };
        let has_subroutine =
            self.operations.iter().any(|op| matches!(op, Operation::Subroutine(_)));
        let body = match is_simple || has_subroutine {
            true => None,
            false => lower(class.program, class.file, &class.bootstraps, self.member)?,
        };
        let Some(body) = body else { return Ok(FixedBitSet::new()) };

        let mut needless = class.sharing.unshared(class.program, &body, is_constructor);
        let unchecked = self.unchecked_arrays(&body);
        let mut checked = FixedBitSet::with_capacity(count);
        for &Candidate { at, kind } in candidates {
            if let Op::Element { array: Value::Object(array), .. } = body.statements[at].op {
                let is_passed = body.parameters.contains(&Value::Object(array));
                if unchecked.contains(&array) || class.role != Role::Own && !is_passed {
                    needless.insert(at);
                }
            }
            checked.set(at, matches!(kind, Kind::Field(..) | Kind::Element(_)) && !needless[at]);
        }
        let mut releases = FixedBitSet::with_capacity(count);
        releases.extend(self.releases.iter().copied());
        needless.union_with(&implied_accesses(&body, &checked, &releases));
        Ok(needless)
    }

    /// The arrays that a compiler keeps for a `switch`, and JaCoCo for its probes, race harmlessly.
    fn unchecked_arrays(&self, body: &Body) -> FxHashSet<Var> {
        let class = self.class;
        let mut arrays = FxHashSet::default();
        for (statement, operation) in body.statements.iter().zip(&self.operations) {
            let is_made_up = match (&statement.op, operation) {
                (Op::Static { .. }, Operation::Field { index, .. }) => {
                    let field = class.fields.borrow().get(index).copied().flatten();
                    field.is_some_and(|field| field.member.flags.any(Flags::SYNTHETIC))
                }
                (Op::Call(call) | Op::Dynamic(call), _) => {
                    let name = class.program.name(call.method.name);
                    name == "$jacocoInit" || name.starts_with("$SWITCH_TABLE$")
                }
                (Op::Cast { from: Value::Object(from), .. }, _) => arrays.contains(from),
                _ => false,
            };
            arrays.extend(statement.op.result().and_then(Value::object).filter(|_| is_made_up));
        }
        // Where paths meet, the array is copied.
        loop {
            let before = arrays.len();
            for (from, to) in &body.copies {
                if arrays.contains(from) {
                    arrays.insert(*to);
                }
            }
            if arrays.len() == before {
                return arrays;
            }
        }
    }
}
