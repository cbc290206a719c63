//! Outside tools and jars, fetched by package name into `target/` when first needed.

pub mod corpus;
pub mod edges;
pub mod generators;
pub mod growth;
pub mod jars;
pub mod tools;

use anyhow::{Context, Result, ensure};
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

pub fn root() -> &'static Path {
    let here = Path::new(env!("CARGO_MANIFEST_DIR"));
    here.parent().unwrap_or(here)
}

pub fn target(name: &str) -> PathBuf {
    root().join("target").join(name)
}

/// An empty folder under `target/`.
pub fn scratch(name: &str) -> Result<PathBuf> {
    let folder = target(name);
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    fs::create_dir_all(&folder)?;
    Ok(folder)
}

/// Keeps other threads and processes from fetching at the same time, until it is dropped.
fn lock(name: &str) -> Result<File> {
    fs::create_dir_all(target(""))?;
    let file = File::create(target(&format!("{name}.lock")))?;
    file.lock()?;
    Ok(file)
}

/// Runs a command to its end. If it fails, the error has its output.
pub fn output(command: &mut Command) -> Result<Output> {
    let output =
        command.output().with_context(|| format!("cannot run {:?}", command.get_program()))?;
    let text =
        || String::from_utf8_lossy(&[&output.stdout[..], &output.stderr].concat()).into_owned();
    ensure!(output.status.success(), "{command:?} failed with {}:\n{}", output.status, text());
    Ok(output)
}

pub fn stdout(command: &mut Command) -> Result<String> {
    Ok(String::from_utf8_lossy(&output(command)?.stdout).into_owned())
}

/// Runs a command in view of the user.
pub fn show(command: &mut Command) -> Result<()> {
    let status =
        command.status().with_context(|| format!("cannot run {:?}", command.get_program()))?;
    ensure!(status.success(), "{command:?} failed with {status}");
    Ok(())
}

pub fn class_path(parts: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Result<OsString> {
    Ok(std::env::join_paths(parts)?)
}

/// The files under a folder whose names end so, in order.
pub fn files(folder: &Path, ending: &str) -> Vec<PathBuf> {
    let all = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
    let matching = all
        .filter(|f| f.file_type().is_file() && f.file_name().to_string_lossy().ends_with(ending));
    matching.map(walkdir::DirEntry::into_path).collect()
}

/// The name and contents of each file in a zip archive, as the `zip` crate reads them.
pub fn unzip(archive: &Path) -> Result<Vec<(String, Vec<u8>)>> {
    let mut zip = zip::ZipArchive::new(std::io::Cursor::new(fs::read(archive)?))?;
    let entry = |index| {
        let (mut file, mut bytes) = (zip.by_index(index)?, Vec::new());
        std::io::Read::read_to_end(&mut file, &mut bytes)?;
        Ok((String::from_utf8_lossy(file.name_raw()).into_owned(), bytes))
    };
    let count = zip::ZipArchive::new(File::open(archive)?)?.len();
    (0..count).map(entry).collect()
}

/// Unlike `eprintln!`, this is seen from inside a test.
fn say(line: &str) {
    _ = std::io::Write::write_all(&mut std::io::stderr(), format!("{line}\n").as_bytes());
}
