//! The core of the JDK with the scheduler's hooks, for `--patch-module`.

use crate::runtime;
use std::io::{Cursor, Write};
use threadcheck_events::{Detectors, Events, HookMethods, Subject, patched_packages};
use threadcheck_reader::archive::Archive;
use threadcheck_reader::class::ClassFile;
use threadcheck_reader::descriptor::binary_name;
use threadcheck_reader::input::unreadable;
use threadcheck_reader::{ClassSummary, Classpath, Diagnostic, Diagnostics, Origin, Program};
use threadcheck_runtime::AGENT_JAR;
use zip::result::ZipResult;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

/// These become part of `java.base`, as its classes call them before the JVM can load from anywhere else.
const OUR_PACKAGES: [&str; 2] = ["threadcheck/scheduler/", "threadcheck/vm/"];

pub struct JdkPatch {
    pub jar: Vec<u8>,
    /// The table of each class's sites, after its length.
    pub sites: Vec<u8>,
}

impl JdkPatch {
    /// For the JDK in use.
    pub fn make() -> Result<Self, Diagnostic> {
        let diagnostics = Diagnostics::default();
        let program = Program::open(&[], Classpath::default(), runtime()?, &diagnostics);
        let hooks = Archive::from_bytes(AGENT_JAR.into()).and_then(|jar| HookMethods::read(&jar));
        let hooks = hooks.map_err(|why| unreadable("the agent's jar", &why))?;
        let events = Events::new(&program, &hooks, Detectors::SCHEDULER);
        let names = Program::jdk_classes_in(&patched_packages())
            .map_err(|why| unreadable("the JDK", &why))?;

        let mut classes = Vec::new();
        let mut sites = Vec::new();
        let mut first_site = 0;
        for name in names {
            let rewrite = |file: &ClassFile<'_>| {
                let summary = ClassSummary::read(file, Origin::Jdk, String::new())?;
                Ok(events.add(&Subject::of_jdk(file, &summary, first_site)))
            };
            let cannot = |why: &dyn std::fmt::Display| {
                Diagnostic::error(format!(
                    "cannot put this JDK's {} under the scheduler: {why}",
                    binary_name(&name)
                ))
                .help("set JAVA_HOME to a full JDK of a version from 8 to 25")
            };
            let watched =
                program.inspect(&name, rewrite).ok_or_else(|| cannot(&"it cannot be read"))?;
            if let Some(watched) = watched.map_err(|why| cannot(&why))? {
                first_site += watched.site_count();
                sites.extend(u32::try_from(watched.sites.len()).unwrap_or(u32::MAX).to_be_bytes());
                sites.extend(watched.sites);
                classes.push((name, watched.bytes));
            }
        }
        let jar = pack(&classes)
            .map_err(|why| Diagnostic::error(format!("cannot make the jar: {why}")))?;
        Ok(Self { jar, sites })
    }
}

fn pack(classes: &[(String, Vec<u8>)]) -> ZipResult<Vec<u8>> {
    let options = SimpleFileOptions::default()
        .compression_method(CompressionMethod::Stored)
        .last_modified_time(zip::DateTime::DEFAULT);
    let mut jar = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in classes {
        jar.start_file(format!("{name}.class"), options)?;
        jar.write_all(bytes)?;
    }
    let mut agent = ZipArchive::new(Cursor::new(AGENT_JAR))?;
    for index in 0..agent.len() {
        let entry = agent.by_index_raw(index)?;
        if OUR_PACKAGES.iter().any(|package| entry.name_raw().starts_with(package.as_bytes())) {
            jar.raw_copy_file(entry)?;
        }
    }
    Ok(jar.finish()?.into_inner())
}
