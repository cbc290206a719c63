//! What a call into the JDK does to objects and threads, by the table of the JDK.

use crate::World;
use crate::ir::Symbol;
use crate::jdk::Model;
use crate::jdk::{Effect, Row, TABLE};
use threadcheck_reader::class::Flags;
use threadcheck_reader::{ClassSummary, NameId, descriptor};

impl World<'_> {
    fn is_covered(&self, class: NameId, row: &Row<Effect>) -> bool {
        row.covers_class(self.name(class), |above| self.descends(class, above))
    }

    pub(crate) fn has_views(&self, class: NameId) -> bool {
        TABLE.rule.iter().any(|row| row.is == Effect::Views && self.is_covered(class, row))
    }

    pub(crate) fn model(&self, method: Symbol) -> Model {
        *self.models.borrow_mut().entry(method).or_insert_with(|| {
            let (name, signature) = (self.name(method.name), self.name(method.descriptor));
            let applies = |row: &&Row<_>| {
                row.covers_method(name, signature) && self.is_covered(method.owner, row)
            };
            let effect = TABLE.rule.iter().find(applies).map_or(Effect::Forks, |row| row.is);
            // Values give arrays and streams too, which are the JDK's and can change.
            let gives_more =
                effect == Effect::Pure && descriptor::result(signature).ends_with("Stream;");
            Model {
                effect: if gives_more { Effect::Shares } else { effect },
                only_reads: TABLE.reads.lists(name),
            }
        })
    }

    pub(crate) fn makes_iterator(&self, method: Symbol) -> bool {
        matches!(self.name(method.name), "iterator" | "listIterator")
    }

    pub(crate) fn has_fresh_iterators(&self, class: NameId) -> bool {
        TABLE.fresh_iterators.lists(self.name(class))
    }

    /// Whether the JDK may make an object of this class from its name alone.
    pub(crate) fn is_provider(&self, class: NameId) -> bool {
        let is_listed =
            |&above: &NameId| self.is_library(above) && TABLE.providers.lists(self.name(above));
        let can_be_made = |class: &ClassSummary| {
            class.flags.any(Flags::PUBLIC)
                && !class.flags.any(Flags::ABSTRACT)
                && class.method_index("<init>", "()V").is_some()
        };
        self.lineage(class).0.iter().any(is_listed)
            && self.program.class_by_id(class).is_some_and(can_be_made)
    }

    /// Whether a call with this effect, on an object of this class, may run any of the program's
    /// objects that the JDK has: a stream beneath a printer, a comparator, a barrier's action.
    pub(crate) fn calls_back(&self, effect: Effect, class: NameId) -> bool {
        use Effect::{Inspects, Interrupts, Keeps, NewThread, Views};
        matches!(effect, Inspects | Interrupts | Keeps | NewThread | Views)
            && !TABLE.self_contained.lists(self.name(class))
    }

    pub(crate) fn is_standard_stream(&self, field: NameId) -> bool {
        matches!(self.name(field), "java/lang/System.out" | "java/lang/System.err")
    }

    /// Whether a string or a box can be of this type.
    pub(crate) fn may_be_value(&self, of: NameId) -> bool {
        TABLE.values.iter().any(|class| self.lineage(self.id(class)).0.contains(&of))
    }

    /// Whether this is the type of a string or a box.
    pub fn is_value_type(&self, field: &str) -> bool {
        let class = descriptor::class_of(field).filter(|&class| class != "java/lang/Class");
        class.is_some_and(|class| TABLE.values.lists(class))
    }
}
