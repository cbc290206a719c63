//! The one test command.

use crate::cargo;
use anyhow::Result;
use xtask::tools::Jdk;
use xtask::{files, root, show};

pub(crate) fn run(bless: bool) -> Result<()> {
    show(&mut cargo(&["fmt", "--all", "--check"]))?;
    show(&mut cargo(&[
        "clippy",
        "--locked",
        "--workspace",
        "--all-targets",
        "--",
        "--deny",
        "warnings",
    ]))?;
    // JDK 17 is the newest that does not warn of release 8.
    let mut javac = Jdk::of(17)?.tool("javac");
    javac.args(["--release", "8", "-Xlint:all", "-Werror", "-d"]).arg(xtask::scratch("lint")?);
    let runtime = root().join("crates/runtime");
    let sources =
        ["agent", "java", "scheduler", "stubs"].map(|folder| files(&runtime.join(folder), ".java"));
    show(javac.args(sources.concat()))?;
    crate::guards::compile()?;
    println!(
        "Tests fetch the JDKs, build tools and jars that they lack into target/, and name each as they do."
    );
    let mut tests = cargo(&["test", "--locked", "--workspace", "--no-fail-fast"]);
    show(tests.env("INSTA_UPDATE", if bless { "always" } else { "no" }))
}
