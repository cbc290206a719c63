//! What only a look at the headers of all inputs can tell.

use crate::Planner;
use crate::builtin::is_suppression;
use crate::tables::Survey;
use rustc_hash::{FxHashMap, FxHashSet};
use threadcheck_reader::Header;

impl Planner<'_> {
    /// The supertypes of the inputs that have guarded members.
    pub fn above_guards(&self) -> impl Iterator<Item = &str> {
        self.survey().above_guards.iter().map(|&class| self.program.name(class))
    }

    pub(crate) fn survey(&self) -> &Survey {
        self.survey.get_or_init(|| {
            let program = self.program;
            let mut may_guard = FxHashMap::default();
            let mut pending =
                Vec::from_iter(self.config.above_guards.iter().map(|class| program.name_id(class)));
            for (header, ..) in program.input_classes() {
                let mut has_guards = false;
                for &annotation in &header.annotations {
                    let look_up = || self.mappings.may_guard(program.name(annotation));
                    has_guards |= *may_guard.entry(annotation).or_insert_with(look_up);
                }
                if has_guards {
                    pending.extend(&header.supertypes);
                }
            }
            let mut above_guards = FxHashSet::default();
            while let Some(class) = pending.pop() {
                if above_guards.insert(class) {
                    let header = program.header_outside_jdk(class);
                    pending.extend(header.iter().flat_map(|header: &&Header| &header.supertypes));
                }
            }
            let has_suppressions = program.inputs.is_empty()
                || !self.config.exclude.is_empty()
                || self.rules.any_suppresses()
                || may_guard.keys().any(|&annotation| is_suppression(program.name(annotation)));
            Survey { above_guards, has_suppressions }
        })
    }
}
