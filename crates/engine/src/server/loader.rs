//! Rewrites the classes of one class loader: first their checks, and then their events.

use super::connection::{Answer, Request};
use super::lacks_events;
use super::source::Source;
use crate::Pipeline;
use threadcheck_contracts::Config;
use threadcheck_events::{Events, Role, Subject, Watched};
use threadcheck_monitors::Level;
use threadcheck_reader::class::ClassFile;
use threadcheck_reader::descriptor::{binary_name, internal_name};
use threadcheck_reader::{
    ClassSummary, Diagnostic, Loader, MemberSummary, Origin, Program, Severity, Supplied, undo,
};
use threadcheck_synthesizer::Error;

pub(super) struct Rewriting {
    source: &'static Source,
    program: &'static Program<'static>,
    pipeline: Pipeline<'static>,
    events: Events<'static>,
    /// What is wrong with the rules themselves. It is told with the first class of own code.
    problems: Vec<Diagnostic>,
}

impl Rewriting {
    pub(super) fn new(
        source: &'static Source,
        program: &'static Program<'static>,
        config: &'static Config,
        events: Events<'static>,
    ) -> Self {
        let pipeline = Pipeline::new(program, config);
        Self { source, program, pipeline, events, problems: program.diagnostics.take() }
    }

    /// Returns the problems that it has met.
    pub(super) fn rewrite(
        &mut self,
        request: &Request,
        file: &ClassFile<'_>,
        place: &str,
        gets_checks: bool,
        answer: &mut Answer,
    ) -> Vec<Diagnostic> {
        let name = internal_name(&answer.name);
        let original = undo::original(file).ok().flatten();
        // Another agent may have changed this one so that it cannot be restored. It has its checks.
        let keeps_checks = original.is_none() && undo::is_rewritten(file);
        let class = Supplied {
            bytes: original.unwrap_or_else(|| request.bytes.clone()),
            place: place.into(),
            loader: Loader::Numbered(0),
            is_rewritten: true,
        };
        self.source.remember(&name, &class);
        let mut problems = Vec::new();
        if gets_checks && !keeps_checks {
            problems = self.add_checks(&name, class, answer);
        }
        if request.gets_events {
            let role = if answer.is_own { Role::Own } else { request.role };
            let watched = match answer.has_checks {
                true => ClassFile::parse(&answer.bytes)
                    .map_err(Error::from)
                    .and_then(|checked| self.watch(&checked, role, request)),
                false => self.watch(file, role, request),
            };
            match watched {
                Ok(watched) => watched.into_iter().for_each(|watched| answer.add_events(watched)),
                Err(why) => answer.gaps.push(lacks_events(&answer.name, &why)),
            }
            // What is wrong with another class is told when that is loaded.
            self.program.diagnostics.take();
        }
        if let Ok(changed) = ClassFile::parse(&answer.bytes) {
            let named = changed.pool.classes().filter_map(|index| changed.pool.class(index).ok());
            let is_ours = |name: &str| {
                threadcheck_events::is_hook_class(name) || self.program.is_runtime_class(name)
            };
            answer.needs =
                named.filter(|name| is_ours(name)).map(|name| binary_name(&name)).collect();
        }
        problems
    }

    fn add_checks(
        &mut self,
        name: &str,
        mut class: Supplied,
        answer: &mut Answer,
    ) -> Vec<Diagnostic> {
        // The pipeline knows a class by its place, and may have read this one from its file already.
        class.place = self.program.class(name).map_or(class.place, |known| known.place.clone());
        // The scheduler looks for just the changes by other threads that `local` does not follow.
        let level = if self.events.schedules() { Level::None } else { Level::Local };
        let rewritten = self.pipeline.rewrite_class(&class, level);
        let mut problems = self.program.diagnostics.take();
        let has_errors = problems.iter().any(|problem| problem.severity == Severity::Error);
        match rewritten {
            Ok(Some(bytes)) if !has_errors => (answer.bytes, answer.has_checks) = (bytes, true),
            Ok(_) => {}
            Err(error) => problems.push(error),
        }
        for problem in self.problems.extract_if(.., |_| answer.is_own) {
            if problem.severity == Severity::Error {
                answer.unknown.extend(problem.lines());
            } else {
                problems.push(problem);
            }
        }
        problems
    }

    fn watch(
        &self,
        file: &ClassFile<'_>,
        role: Role,
        request: &Request,
    ) -> Result<Option<Watched>, Error> {
        let planner = &self.pipeline.planner;
        let summary = ClassSummary::read(file, Origin::Input, String::new())?;
        let mut accepting = planner.accepting(file, &summary)?;
        for (accepts, method) in accepting.iter_mut().zip(&summary.methods) {
            *accepts |= !planner.selects(&summary.name, method.name());
        }
        let accepts_field = |class: &ClassSummary, field: &MemberSummary| {
            planner.may_accept(&class.name) && planner.is_suppressed(class, field)
        };
        self.events.add(&Subject {
            file,
            summary: &summary,
            role,
            first_site: request.first_site,
            may_add_members: request.may_add_members,
            accepting: &accepting,
            accepts_field: &accepts_field,
        })
    }
}
