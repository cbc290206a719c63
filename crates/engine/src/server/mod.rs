//! The class server: rewrites the classes that an agent sends, as a JVM loads them.
//!
//! Each class loader has a program and a pipeline of its own. They borrow from one another and last as
//! long as the process, which asks to be replaced when it has too many.

mod connection;
mod source;
pub(crate) mod wire;

use crate::{Job, Pipeline, Sources, runtime};
use connection::{Answer, Connection, Jvm, Request};
use rustc_hash::{FxHashMap, FxHashSet};
use source::Source;
use std::collections::hash_map::Entry;
use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use threadcheck_contracts::{Config, Selection};
use threadcheck_reader::class::ClassFile;
use threadcheck_reader::descriptor::binary_name;
use threadcheck_reader::input::unreadable;
use threadcheck_reader::{
    Classpath, Diagnostic, Diagnostics, Loader, Program, Severity, Supplied, undo,
};

const MOST_PIPELINES: usize = 200;

/// What rewrites the classes of one class loader.
struct Rewriting {
    source: &'static Source,
    program: &'static Program<'static>,
    pipeline: Pipeline<'static>,
    /// What is wrong with the rules themselves. It is told with the first class of own code.
    problems: Vec<Diagnostic>,
}

struct Server {
    connection: &'static Connection,
    jvm: Jvm,
    sources: Sources,
    config: &'static Config,
    own: Option<&'static Selection>,
    loaders: FxHashMap<u32, Rewriting>,
    pipelines: usize,
    /// The folders that have been surveyed.
    folders: FxHashSet<String>,
}

fn leak<T>(value: T) -> &'static T {
    Box::leak(Box::new(value))
}

/// Returns when the agent has gone.
pub fn serve(
    sources: Sources,
    input: Box<dyn Read + Send>,
    output: Box<dyn Write + Send>,
) -> Result<(), Diagnostic> {
    let config = leak(sources.configuration(&Job::default())?);
    let connection = leak(Connection::new(input, output));
    let Ok(jvm) = connection.read_jvm() else { return Ok(()) };
    let mut server = Server {
        connection,
        jvm,
        sources,
        config,
        own: Selection::of_own_code(config).map(leak),
        loaders: FxHashMap::default(),
        pipelines: 0,
        folders: FxHashSet::default(),
    };
    let mut serve_one = || -> io::Result<()> {
        let request = connection.read_request()?;
        connection.answer(&server.answer(request))
    };
    while serve_one().is_ok() {}
    // The process is about to end, which frees its many small objects at once.
    std::mem::forget(server);
    Ok(())
}

impl Server {
    fn answer(&mut self, request: Request) -> Answer {
        // The JVM says itself what is wrong with a file that is no class.
        let name = ClassFile::parse(&request.bytes)
            .and_then(|file| Ok(file.pool.class(file.this_class)?.into_owned()));
        let is_named =
            name.as_ref().is_ok_and(|name| self.own.is_some_and(|own| own.has_class(name)));
        let mut answer = Answer { is_own: request.is_own || is_named, ..Answer::default() };
        let place = format!(
            "{}{}.class",
            location_prefix(&request.location),
            name.as_deref().unwrap_or("?")
        );
        let problems = match name {
            Ok(name) if answer.is_own || self.jvm.checks_libraries => {
                answer.name = binary_name(&name);
                let rewrite =
                    AssertUnwindSafe(|| self.rewrite(request, &name, &place, &mut answer));
                catch_unwind(rewrite).unwrap_or_else(|_| {
                    vec![Diagnostic::error("threadcheck has a fault").at(&place)]
                })
            }
            Ok(_) => Vec::new(),
            Err(why) => vec![unreadable(&place, &why)],
        };
        for problem in &problems {
            if problem.severity == Severity::Error {
                answer.bytes.clear();
                let lines = problem.lines().into_iter();
                answer.unchecked.extend(
                    lines.map(|line| format!("{} is loaded without checks: {line}", answer.name)),
                );
            } else if problem.is_unchecked {
                answer.unchecked.extend(problem.lines());
            }
        }
        answer.is_last = self.pipelines > MOST_PIPELINES;
        answer
    }

    /// Returns the problems that it has met.
    fn rewrite(
        &mut self,
        request: Request,
        name: &str,
        place: &str,
        answer: &mut Answer,
    ) -> Vec<Diagnostic> {
        let prepared = self.survey(&request.folder).and_then(|()| self.prepare(&request));
        let rewriting = match prepared {
            Ok(rewriting) => rewriting,
            Err(error) => {
                answer.unknown = error.lines();
                return Vec::new();
            }
        };
        let mut class = Supplied {
            bytes: source::restored(request.bytes),
            place: place.into(),
            loader: Loader::Numbered(0),
            is_rewritten: true,
        };
        // Another agent may have changed this one so that it cannot be restored. It has its checks.
        if ClassFile::parse(&class.bytes).is_ok_and(|file| undo::is_rewritten(&file)) {
            return Vec::new();
        }
        rewriting.source.remember(name, &class);
        // The pipeline knows a class by its place, and may have read this one from its file already.
        class.place =
            rewriting.program.class(name).map_or(class.place, |known| known.place.clone());
        let rewritten = rewriting.pipeline.rewrite_class(&class);
        let mut problems = rewriting.program.diagnostics.take();
        match rewritten {
            Ok(Some(bytes)) => {
                answer.needs = runtime_classes_in(rewriting.program, &bytes);
                answer.bytes = bytes;
            }
            Ok(None) => {}
            Err(error) => problems.push(error),
        }
        for problem in rewriting.problems.extract_if(.., |_| answer.is_own) {
            if problem.severity == Severity::Error {
                answer.unknown.extend(problem.lines());
            } else {
                problems.push(problem);
            }
        }
        problems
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
        let pipeline = Pipeline::new(program, self.config);
        Ok(vacant.insert(Rewriting { source, program, pipeline, problems: diagnostics.take() }))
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
        (config.presets, config.contracts, config.monitors) = Default::default();
        let pipeline = Pipeline::new(&program, &config);
        let monitors = Vec::from_iter(pipeline.monitor_names().map(binary_name));
        let above_guards =
            pipeline.planner.above_guards().filter(|class| !class.starts_with("java/"));
        let above_guards = Vec::from_iter(above_guards.map(String::from));
        if !monitors.is_empty() || !above_guards.is_empty() {
            self.sources.monitors.extend(monitors);
            let mut config = self.sources.configuration(&Job::default())?;
            config.above_guards = [&self.config.above_guards[..], &above_guards].concat();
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

fn runtime_classes_in(program: &Program<'_>, class: &[u8]) -> Vec<String> {
    let Ok(file) = ClassFile::parse(class) else { return Vec::new() };
    let named = file.pool.classes().filter_map(|index| file.pool.class(index).ok());
    named.filter(|name| program.is_runtime_class(name)).map(|name| binary_name(&name)).collect()
}
