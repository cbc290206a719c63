//! `@GuardedBy` in real libraries and their mutants, beside Error Prone. The work is in `xtask/guards`.

use anyhow::{Context, Result};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use xtask::tools::Jdk;
use xtask::{class_path, files, jars, root, show};

fn folder() -> PathBuf {
    root().join("xtask/guards")
}

/// The words of each line of `libraries.txt`.
fn lines() -> Result<Vec<Vec<String>>> {
    let text = std::fs::read_to_string(folder().join("libraries.txt"))?;
    let lines = text.lines().filter(|line| !line.starts_with('#') && !line.trim().is_empty());
    Ok(lines.map(|line| line.split_whitespace().map(String::from).collect()).collect())
}

fn fetch(coordinates: &[String]) -> Result<Vec<PathBuf>> {
    jars::fetch(&Vec::from_iter(coordinates.iter().map(String::as_str)))
}

/// Compiles the harness with warnings denied, and returns its class path.
pub(crate) fn compile() -> Result<OsString> {
    let tools = lines()?.into_iter().find(|words| words[0] == "tools");
    let mut parts = fetch(&tools.context("libraries.txt has no line of tools")?[1..])?;
    let classes = xtask::scratch("guards/harness")?;
    let mut javac = Jdk::of(17)?.tool("javac");
    javac.args(["-proc:none", "-Xlint:all,-path", "-Werror", "-cp"]).arg(class_path(&parts)?);
    show(javac.arg("-d").arg(&classes).args(files(&folder(), ".java")))?;
    parts.push(classes);
    class_path(parts)
}

pub(crate) fn run(binary: &Path, only: Option<&str>) -> Result<()> {
    let harness = compile()?;
    let mut options = OsString::from("@");
    options.push(folder().join("options.txt"));
    for mut coordinates in lines()? {
        let library = coordinates[0].clone();
        if library == "tools" || only.is_some_and(|name| !library.contains(name)) {
            continue;
        }
        coordinates.insert(1, format!("{library}:sources"));
        let work = xtask::target("guards").join(library.replace(':', "-"));
        let mut java = Jdk::of(17)?.tool("java");
        java.arg(&options).arg("-cp").arg(&harness).arg("Guards").arg(binary).arg(work);
        show(java.args(fetch(&coordinates)?))?;
    }
    Ok(())
}
