//! The class server: rewrites the classes that an agent sends, as a JVM loads them.
//!
//! Each class loader has a program and a pipeline of its own. They borrow from one another and last as
//! long as the process, which asks to be replaced when it has too many.

mod connection;
mod jdk;
mod loader;
mod source;
pub(crate) mod wire;

use crate::{Job, Pipeline, Sources, runtime};
use connection::{Answer, Connection, Jvm, Message, Request};
use jdk::JdkEvents;
use loader::Rewriting;
use rustc_hash::{FxHashMap, FxHashSet};
use source::Source;
use std::collections::hash_map::Entry;
use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use threadcheck_contracts::{Config, Detector, Selection};
use threadcheck_events::{Detectors, Events, HookMethods, Role, Watched};
use threadcheck_reader::archive::Archive;
use threadcheck_reader::class::ClassFile;
use threadcheck_reader::descriptor::binary_name;
use threadcheck_reader::input::unreadable;
use threadcheck_reader::{Classpath, Diagnostic, Diagnostics, Program, Severity};
use threadcheck_runtime::AGENT_JAR;

const MOST_PIPELINES: usize = 200;

struct Server {
    connection: &'static Connection,
    jvm: Jvm,
    sources: Sources,
    config: &'static Config,
    detectors: Detectors,
    hooks: &'static HookMethods,
    own: Option<&'static Selection>,
    jdk: JdkEvents,
    loaders: FxHashMap<u32, Rewriting>,
    pipelines: usize,
    /// The folders that have been surveyed.
    folders: FxHashSet<String>,
}

fn leak<T>(value: T) -> &'static T {
    Box::leak(Box::new(value))
}

/// Returns when the agent has gone. With `schedules`, the events are for the scheduler.
pub fn serve(
    sources: Sources,
    schedules: bool,
    input: Box<dyn Read + Send>,
    output: Box<dyn Write + Send>,
) -> Result<(), Diagnostic> {
    let mut config = sources.configuration(&Job::default())?;
    let wanted = Detectors {
        schedules: false,
        races: config.detects(Detector::Races),
        locks: config.detects(Detector::Locks),
        blocking: config.detects(Detector::Blocking),
    };
    let detectors = if schedules { Detectors::SCHEDULER } else { wanted };
    config.sees_blocking = detectors.blocking;
    let config = leak(config);
    let connection = leak(Connection::new(input, output));
    let greeted = connection.write_settings(config, detectors).and_then(|()| connection.read_jvm());
    let Ok(jvm) = greeted else { return Ok(()) };
    let hooks = Archive::from_bytes(AGENT_JAR.into()).and_then(|jar| HookMethods::read(&jar));
    let hooks = leak(hooks.map_err(|why| unreadable("the agent's jar", &why))?);
    let mut server = Server {
        connection,
        jvm,
        sources,
        config,
        detectors,
        hooks,
        own: Selection::of_own_code(config).map(leak),
        jdk: JdkEvents::new(hooks, detectors)?,
        loaders: FxHashMap::default(),
        pipelines: 0,
        folders: FxHashSet::default(),
    };
    let mut serve_one = || -> io::Result<()> {
        match connection.read_message()? {
            Message::Rewrite(request) => connection.answer(&server.answer(&request)),
            Message::Choose(names) => connection.write_choices(&server.jdk.have_events(&names)),
        }
    };
    while serve_one().is_ok() {}
    // The process is about to end, which frees its many small objects at once.
    std::mem::forget(server);
    Ok(())
}

impl Answer {
    fn add_events(&mut self, watched: Watched) {
        self.bytes = watched.bytes;
        self.sites = watched.sites;
        self.gaps.extend(watched.unchecked);
    }
}

impl Server {
    fn answer(&mut self, request: &Request) -> Answer {
        let mut answer = Answer { is_own: request.role == Role::Own, ..Answer::default() };
        let prefix = location_prefix(&request.location);
        // The JVM says itself what is wrong with a file that is no class.
        let problems =
            match ClassFile::parse(&request.bytes).and_then(|file| Ok((file.name()?, file))) {
                Ok((name, file)) => {
                    let place = format!("{prefix}{name}.class");
                    answer.name = binary_name(&name);
                    answer.is_own |= request.role == Role::Library
                        && self.own.is_some_and(|own| own.has_class(&name));
                    let rewrite =
                        AssertUnwindSafe(|| self.rewrite(request, &file, &place, &mut answer));
                    catch_unwind(rewrite).unwrap_or_else(|_| {
                        vec![Diagnostic::error("threadcheck has a fault").at(&place)]
                    })
                }
                Err(why) => vec![unreadable(format!("{prefix}?.class"), &why)],
            };
        for problem in &problems {
            if problem.severity == Severity::Error {
                let lines = problem.lines().into_iter();
                answer.unchecked.extend(
                    lines.map(|line| format!("{} is loaded without checks: {line}", answer.name)),
                );
            } else if problem.is_unchecked {
                answer.unchecked.extend(problem.lines());
            }
        }
        if self.detectors.schedules && !answer.is_own {
            answer.unknown.append(&mut answer.gaps);
        }
        answer.unchecked.append(&mut answer.gaps);
        answer.is_last = self.pipelines > MOST_PIPELINES;
        answer
    }

    /// Returns the problems that it has met.
    fn rewrite(
        &mut self,
        request: &Request,
        file: &ClassFile<'_>,
        place: &str,
        answer: &mut Answer,
    ) -> Vec<Diagnostic> {
        if request.role == Role::Jdk {
            self.jdk.rewrite(file, request.first_site, answer);
            return Vec::new();
        }
        let gets_checks = request.gets_checks && (answer.is_own || self.jvm.checks_libraries);
        if !gets_checks && !request.gets_events {
            return Vec::new();
        }
        match self.survey(&request.folder).and_then(|()| self.prepare(request)) {
            Ok(rewriting) => rewriting.rewrite(request, file, place, gets_checks, answer),
            Err(error) => {
                answer.unknown = error.lines();
                Vec::new()
            }
        }
    }

    fn prepare(&mut self, request: &Request) -> Result<&mut Rewriting, Diagnostic> {
        let vacant = match self.loaders.entry(request.loader) {
            Entry::Occupied(known) => return Ok(known.into_mut()),
            Entry::Vacant(vacant) => vacant,
        };
        self.pipelines += 1;
        let ignored = Diagnostics::default();
        let class_path = || Classpath::parse(&[OsString::from(&self.jvm.class_path)], &ignored);
        let source = leak(Source {
            connection: self.connection,
            class_path: request.reads_class_path.then(class_path),
            checks_libraries: self.jvm.checks_libraries,
            own: self.own,
            known: Default::default(),
        });
        let mut further = self.sources.classpath.clone();
        further.extend(self.config.classpath.iter().map(OsString::from));
        let diagnostics = leak(Diagnostics::default());
        let program = leak(Program::on_demand(
            source,
            Classpath::parse(&further, diagnostics),
            runtime()?,
            diagnostics,
        ));
        let events = Events::new(program, self.hooks, self.detectors);
        Ok(vacant.insert(Rewriting::new(source, program, self.config, events)))
    }

    /// Takes from a folder of own code what no single class shows, when its first class is loaded: its
    /// monitors, and the superclasses whose constructors may run on an object that has guarded members.
    fn survey(&mut self, folder: &str) -> Result<(), Diagnostic> {
        if folder.is_empty() || !self.folders.insert(folder.into()) {
            return Ok(());
        }
        let ignored = Diagnostics::default();
        let program = Program::open(&[folder.into()], Classpath::default(), runtime()?, &ignored);
        let mut config = self.sources.configuration(&Job::default())?;
        let further_rules = (
            std::mem::take(&mut config.presets),
            std::mem::take(&mut config.contracts),
            std::mem::take(&mut config.monitors),
        );
        let pipeline = Pipeline::new(&program, &config);
        let monitors = Vec::from_iter(pipeline.monitor_names().map(binary_name));
        let above_guards =
            pipeline.planner.above_guards().filter(|class| !class.starts_with("java/"));
        let above_guards = Vec::from_iter(above_guards.map(String::from));
        drop(pipeline);
        if !monitors.is_empty() || !above_guards.is_empty() {
            (config.presets, config.contracts, config.monitors) = further_rules;
            config.monitors.extend_from_slice(&monitors);
            config.above_guards = [&self.config.above_guards[..], &above_guards].concat();
            config.sees_blocking = self.config.sees_blocking;
            self.sources.monitors.extend(monitors);
            self.config = leak(config);
            self.loaders.clear();
        }
        Ok(())
    }
}

fn location_prefix(location: &str) -> String {
    if location.is_empty() || location.ends_with('/') {
        location.into()
    } else {
        format!("{location}!/")
    }
}

/// Why a run with this class says nothing for sure.
fn lacks_events(class: &str, why: &dyn std::fmt::Display) -> String {
    format!("the detectors do not see what {class} does: {why}")
}
