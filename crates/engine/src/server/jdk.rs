//! Gives the JDK's own classes their events.

use super::connection::Answer;
use super::{lacks_events, leak};
use crate::runtime;
use rayon::prelude::*;
use threadcheck_events::{Detectors, Events, HookMethods, Subject, Watched};
use threadcheck_reader::class::ClassFile;
use threadcheck_reader::{ClassSummary, Classpath, Diagnostic, Diagnostics, Origin, Program};
use threadcheck_synthesizer::Error;

pub(super) struct JdkEvents {
    program: &'static Program<'static>,
    hooks: &'static HookMethods,
    detectors: Detectors,
    events: Events<'static>,
}

impl JdkEvents {
    pub(super) fn new(
        hooks: &'static HookMethods,
        detectors: Detectors,
    ) -> Result<Self, Diagnostic> {
        let diagnostics = leak(Diagnostics::default());
        let program = leak(Program::open(&[], Classpath::default(), runtime()?, diagnostics));
        Ok(Self { program, hooks, detectors, events: Events::new(program, hooks, detectors) })
    }

    /// For classes that are loaded already. One that is not found may have some.
    pub(super) fn have_events(&self, classes: &[String]) -> Vec<bool> {
        let Self { program, hooks, detectors, .. } = *self;
        let has_events = |events: &mut Events<'_>, class: &String| {
            let has_none = |file: &ClassFile<'_>| {
                let summary = ClassSummary::read(file, Origin::Jdk, String::new())?;
                Ok(matches!(events.has_any(&Subject::of_jdk(file, &summary, 0)), Ok(false)))
            };
            program.inspect(class, has_none) != Some(true)
        };
        classes.par_iter().map_init(|| Events::new(program, hooks, detectors), has_events).collect()
    }

    fn watch(&self, file: &ClassFile<'_>, first_site: i32) -> Result<Option<Watched>, Error> {
        let summary = ClassSummary::read(file, Origin::Jdk, String::new())?;
        self.events.add(&Subject::of_jdk(file, &summary, first_site))
    }

    pub(super) fn rewrite(&self, file: &ClassFile<'_>, first_site: i32, answer: &mut Answer) {
        match self.watch(file, first_site) {
            Ok(watched) => watched.into_iter().for_each(|watched| answer.add_events(watched)),
            Err(why) => answer.unknown.push(lacks_events(&answer.name, &why)),
        }
        // Without the JDK's files, a volatile field of another class looks like any other.
        for problem in self.program.diagnostics.take() {
            answer.unknown.extend(problem.lines().iter().map(|line| lacks_events("the JDK", line)));
        }
    }
}
