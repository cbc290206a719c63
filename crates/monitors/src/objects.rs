//! Narrows the objects of a shadow by its types.
//!
//! The points-to analysis has one object for all that the JDK makes. Here that is split by the classes
//! that shadows name, so that an `InputStream` of the JDK's is never taken for a `PrintStream`.

use crate::number;
use crate::shadows::PlacedShadow;
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;
use threadcheck_flow::{Identities, Set, World};
use threadcheck_reader::class::Flags;
use threadcheck_reader::descriptor;
use threadcheck_reader::resolve::Resolver;
use threadcheck_synthesizer::{Operand, Residue};

pub(crate) struct Objects<'o, 'w> {
    world: &'w World<'w>,
    identities: &'o Identities<'w>,
    /// Each stands for the JDK's objects of that class that are of no other class here below it.
    classes: Vec<String>,
    of_type: FxHashMap<String, Set>,
    /// The first number that no object has yet.
    next: u32,
}

fn tested_types<'r>(residue: &'r Residue, all: &mut BTreeSet<&'r str>) {
    match residue {
        Residue::Is(_, wanted) => _ = all.insert(&wanted.descriptor),
        Residue::And(both) | Residue::Or(both) => {
            both.iter().for_each(|one| tested_types(one, all))
        }
        _ => {}
    }
}

impl<'o, 'w> Objects<'o, 'w> {
    pub(crate) fn new(
        world: &'w World<'w>,
        identities: &'o Identities<'w>,
        sites: &[PlacedShadow],
    ) -> Self {
        let mut fields = BTreeSet::from([descriptor::OBJECT]);
        for site in sites {
            fields.extend(site.types.iter().map(String::as_str));
            tested_types(&site.shadow.residue, &mut fields);
        }
        let is_class =
            |name: &&str| world.program.class(name).is_some_and(|own| !own.is_interface());
        let classes: Vec<String> = fields
            .into_iter()
            .filter_map(descriptor::class_of)
            .filter(is_class)
            .map(Into::into)
            .collect();
        let next = identities.object_count() + number(classes.len());
        Self { world, identities, classes, of_type: FxHashMap::default(), next }
    }

    /// An object that nothing else holds.
    pub(crate) fn fresh(&mut self) -> u32 {
        self.next += 1;
        self.next - 1
    }

    pub(crate) fn split(&self, mut objects: Set) -> Set {
        if objects.remove(Identities::OF_THE_JDK) {
            let first = self.identities.object_count();
            objects.insert_range(first..first + number(self.classes.len()));
        }
        objects
    }

    pub(crate) fn of_type(&mut self, objects: Set, field: &str) -> Set {
        let Some(wanted) = descriptor::class_of(field) else { return objects };
        if !self.of_type.contains_key(wanted) {
            let program = self.world.program;
            let is_interface = program.class(wanted).is_none_or(|own| own.is_interface());
            let may_be = |class: &str| {
                let is_final = program.class(class).is_some_and(|own| own.flags.any(Flags::FINAL));
                program.is_subtype(class, wanted) || is_interface && !is_final
            };
            let mut all = self.identities.of_type(self.world.id(wanted));
            let numbered = (self.identities.object_count()..).zip(&self.classes);
            all.extend(numbered.filter(|(_, class)| may_be(class)).map(|(own, _)| own));
            self.of_type.insert(wanted.into(), all);
        }
        objects & &self.of_type[wanted]
    }

    /// Those of an operand's objects with which the residue may hold.
    pub(crate) fn admitted(&mut self, objects: Set, operand: Operand, residue: &Residue) -> Set {
        let mut through = |objects, residue| self.admitted(objects, operand, residue);
        match residue {
            Residue::And(both) => both.iter().fold(objects, through),
            Residue::Or(both) => through(objects.clone(), &both[0]) | through(objects, &both[1]),
            Residue::Is(tested, wanted) if *tested == operand => {
                self.of_type(objects, &wanted.descriptor)
            }
            _ => objects,
        }
    }
}
