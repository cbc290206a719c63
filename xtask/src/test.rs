//! The one test command.

use crate::cargo;
use anyhow::Result;
use xtask::tools::{self, Jdk};
use xtask::{files, root, show};

pub(crate) fn run(bless: bool, long: bool) -> Result<()> {
    // These download while the compiler works. A test that needs one reports a failure.
    std::thread::spawn(|| {
        _ = Jdk::of(8);
        _ = Jdk::of(25);
        _ = tools::gradle();
        _ = tools::actionlint();
    });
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
    let sources = ["agent", "java", "plugins", "scheduler", "stubs"]
        .map(|folder| files(&runtime.join(folder), ".java"));
    show(javac.args(sources.concat()))?;
    crate::guards::compile()?;
    println!(
        "Tests fetch the JDKs, build tools and jars that they lack into target/, and name each as they do."
    );
    let mut tests = cargo(&["test", "--locked", "--workspace", "--no-fail-fast"]);
    if long {
        tests.args(["--", "--include-ignored"]).env("THREADCHECK_LONG", "1");
    }
    show(tests.env("INSTA_UPDATE", if bless { "always" } else { "no" }))
}
