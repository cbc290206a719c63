//! Runs the whole rewriter on files that a fuzzer made.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;
use threadcheck_engine::{Describe, Job, Pipeline, Rewriter, Sources, Stop};
use threadcheck_writer::{Options, dump_annotations, write};

pub const EVERY_METHOD: &[u8] = include_bytes!("../../testdata/support/every-method.xml");

pub fn runtime_class() -> Vec<u8> {
    let runtime = threadcheck_engine::runtime().unwrap();
    let entry = runtime.find(b"threadcheck/runtime/Locks.class").unwrap();
    let mut bytes = runtime.contents(entry, u64::MAX).unwrap();
    // Under another name it is rewritten like any class.
    while let Some(at) = bytes.windows(13).position(|window| window == b"runtime/Locks") {
        bytes[at] = b'R';
    }
    bytes
}

/// Returns how many files changed.
fn run(input: &Path, sources: Sources, strips: bool) -> Result<usize, Stop> {
    let job = Job::default();
    let (program, config) = sources.open(&[input.into()], &job)?;
    let pipeline =
        Pipeline::with_monitors(&program, &config, &threadcheck_engine::Thinning::Local)?
            .with_requirements();
    let rewriter =
        if strips { Rewriter::stripping(&program) } else { pipeline.rewriter(Describe::Values) };
    let options = Options {
        out: None,
        missing: &[],
        embed_runtime: Some(false),
        strip_signatures: true,
        progress: &|| {},
    };
    pipeline.finish(write(&rewriter, &options, &job.staging).dump, Describe::Values);
    let files = job.commit();
    dump_annotations(&program, true);
    files
}

/// Whatever is rewritten must read back, and a class must come back whole. Returns whether
/// the file was rewritten.
pub fn instrument(name: &str, bytes: &[u8], contracts: &[u8], config: &[u8]) -> bool {
    static FOLDER: LazyLock<tempfile::TempDir> = LazyLock::new(|| tempfile::tempdir().unwrap());
    let [input, rules, settings] =
        [(name, bytes), ("rules.xml", contracts), ("settings.toml", config)].map(
            |(name, bytes)| {
                fs::write(FOLDER.path().join(name), bytes).unwrap();
                FOLDER.path().join(name)
            },
        );
    let sources = || Sources {
        config: Some(settings.clone()),
        contracts: vec![rules.clone()],
        also_at_calls: true,
        ..Sources::default()
    };
    let changes = |strips| run(&input, sources(), strips).is_ok_and(|files| files > 0);
    let is_rewritten = changes(false);
    if is_rewritten && name.ends_with(".class") {
        assert!(changes(true) && fs::read(&input).unwrap() == bytes);
    }
    is_rewritten
}

#[test]
fn the_seed_of_the_targets_is_rewritten() {
    assert!(instrument("A.class", &runtime_class(), EVERY_METHOD, b""));
}
