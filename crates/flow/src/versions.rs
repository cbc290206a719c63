//! A class of which the inputs have several versions, as a multi-release jar does. Any may be loaded.
//!
//! The versions become one class. Where they have the same method, each call of it runs them all.

use crate::Class;
use crate::points_to::{Instance, Way};
use crate::solver::Solver;
use threadcheck_reader::resolve::Resolver;
use threadcheck_reader::{ClassSummary, MemberSummary, Program};

impl Class {
    pub(crate) fn add_version(&mut self, other: Self, program: &Program<'_>) {
        // Without such a member, a version uses that of a supertype in its place.
        let hides_alone = |own: &ClassSummary, other: &ClassSummary| {
            program.ancestors(own).into_iter().any(|above| {
                let has = |all: &[MemberSummary], member: &MemberSummary| {
                    all.iter().any(|one| one.is(member.name(), member.descriptor()))
                };
                let mut methods =
                    own.methods.iter().filter(|method| !method.name().starts_with('<'));
                methods.any(|method| !has(&other.methods, method) && has(&above.methods, method))
                    || own
                        .fields
                        .iter()
                        .any(|field| !has(&other.fields, field) && has(&above.fields, field))
            })
        };
        self.has_unlike_versions |= hides_alone(&self.summary, &other.summary)
            || hides_alone(&other.summary, &self.summary);
        self.has_unlike_versions |= !self.summary.supertypes().eq(other.summary.supertypes());
        for (method, body) in other.summary.methods.iter().zip(other.bodies) {
            if let Some(first) = self.summary.method_index(method.name(), method.descriptor()) {
                self.has_unlike_versions |= self.bodies[first].is_some() != body.is_some()
                    || self.summary.methods[first].is_static() != method.is_static();
                self.twins.push((first, self.bodies.len()));
            }
            self.bodies.push(body);
        }
        self.twins.sort_unstable();
        self.summary.add_members(other.summary);
    }

    fn twins_of(&self, method: usize) -> impl Iterator<Item = usize> {
        let later = &self.twins[self.twins.partition_point(|own| own.0 < method)..];
        later.iter().take_while(move |own| own.0 == method).map(|own| own.1)
    }
}

impl<'w> Solver<'w> {
    /// Passes an instance's parameters to the other versions of its method, and their results back.
    pub(crate) fn enter_twins(&mut self, instance: u32, class: &'w Class, index: usize) {
        let Instance { context, method, result, .. } = self.instances[instance as usize];
        if class.has_unlike_versions {
            let own = &self.instances[instance as usize];
            let parameters = &self.methods[method as usize].body().parameters;
            let given: Vec<_> = parameters.iter().map(|&value| own.node(value)).collect();
            return self.run_unknown((instance, 0), &given, Some(result));
        }
        for twin in class.twins_of(index) {
            let Some(other) = self.method(class, twin) else { continue };
            let callee = self.instance(other, context);
            let [from, to] = [instance, callee].map(|own| &self.instances[own as usize]);
            let [given, taken] =
                [method, other].map(|own| &self.methods[own as usize].body().parameters);
            for (&given, &taken) in given.iter().zip(taken) {
                if let Some((given, taken)) = from.node(given).zip(to.node(taken)) {
                    self.sets.edge(given, taken, None);
                }
            }
            self.sets.edge(to.result, result, None);
            self.link((instance, 0), callee, Way::Indirect);
        }
    }
}
