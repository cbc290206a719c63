//! The README's first command: a data race in a program without annotations, and then a broken rule.

use anyhow::{Result, ensure};
use std::path::Path;
use std::process::Command;
use xtask::tools::Jdk;

pub(crate) fn run() -> Result<()> {
    run_with(&crate::build("threadcheck", "dev")?, &xtask::scratch("demo")?)
}

pub(crate) fn run_with(threadcheck: &Path, folder: &Path) -> Result<()> {
    let jdk = Jdk::own()?;
    for name in ["Counter.java", "Demo.java"] {
        std::fs::copy(xtask::root().join("testdata/examples/demo").join(name), folder.join(name))?;
    }
    let given = std::env::var_os("PATH").unwrap_or_default();
    let path =
        xtask::class_path([jdk.0.join("bin")].into_iter().chain(std::env::split_paths(&given)))?;
    let step = |line: &str, expected: i32| -> Result<()> {
        println!("\n$ {line}");
        let mut words = line.split(' ');
        let mut command = match words.next() {
            Some("javac") => jdk.tool("javac"),
            _ => Command::new(threadcheck),
        };
        let exit = command.args(words).env("PATH", &path).current_dir(folder).status()?;
        ensure!(
            exit.code() == Some(expected),
            "`{line}` ended with {exit}, and not with {expected}"
        );
        Ok(())
    };
    println!("In {}, Counter.java has no annotation.", folder.display());
    step("javac -g -d counter Counter.java", 0)?;
    step("threadcheck run -- java -cp counter Counter", 1)?;
    println!("\nDemo.java states a rule of its own.");
    step("threadcheck runtime -o threadcheck.jar", 0)?;
    step("javac -g -cp threadcheck.jar -d classes Demo.java", 0)?;
    step("threadcheck run -- java -cp classes Demo", 1)
}
