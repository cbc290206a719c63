//! Runs the whole rewriter on files that a fuzzer made.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;
use threadcheck_contracts::{Config, Planner};
use threadcheck_reader::archive::Archive;
use threadcheck_reader::{Classpath, Diagnostics, Program};
use threadcheck_writer::{Action, Options, Staging, dump_annotations, write};

pub const EVERY_METHOD: &[u8] = include_bytes!("../../testdata/support/every-method.xml");

pub fn runtime_class() -> Vec<u8> {
    let runtime = Archive::from_bytes(threadcheck_runtime::JAR.into()).unwrap();
    let entry = runtime.find(b"threadcheck/runtime/Locks.class").unwrap();
    let mut bytes = runtime.contents(entry, u64::MAX).unwrap();
    // Under another name it is rewritten like any class.
    while let Some(at) = bytes.windows(13).position(|window| window == b"runtime/Locks") {
        bytes[at] = b'R';
    }
    bytes
}

/// Whether the output was written.
fn run(input: &Path, config: &Config, strips: bool) -> bool {
    let (diagnostics, staging) = (Diagnostics::default(), Staging::default());
    let runtime = Archive::from_bytes(threadcheck_runtime::JAR.into()).unwrap();
    let program = Program::open(&[input.into()], Classpath::default(), runtime, &diagnostics);
    let planner = Planner::new(&program, config);
    let weaving = threadcheck_monitors::Monitors::find(&program, &planner, &config).weaving();
    let action = if strips { Action::Strip } else { Action::Instrument { planner: &planner, weaving: &weaving, dump: Some(true) } };
    let options = Options { out: None, embed_runtime: Some(false), strip_signatures: true, progress: &|| {} };
    write(&program, action, &options, &staging);
    let is_written = !diagnostics.has_errors() && staging.commit().is_ok_and(|files| files > 0);
    dump_annotations(&program, true);
    is_written
}

/// Whatever is rewritten must read back, and a class must come back whole.
pub fn instrument(name: &str, bytes: &[u8], contracts: &[u8], config: &[u8]) {
    static FOLDER: LazyLock<tempfile::TempDir> = LazyLock::new(|| tempfile::tempdir().unwrap());
    let [input, rules, settings] = [(name, bytes), ("rules.xml", contracts), ("settings.toml", config)].map(|(name, bytes)| {
        fs::write(FOLDER.path().join(name), bytes).unwrap();
        FOLDER.path().join(name)
    });
    let Ok(mut config) = Config::read(&settings) else { return };
    (config.contracts, config.classpath, config.also_at_calls) = (vec![rules], Vec::new(), true);
    if run(&input, &config, false) && name.ends_with(".class") {
        assert!(run(&input, &config, true) && fs::read(&input).unwrap() == bytes);
    }
}
