//! `threadcheck verify` on the examples, with and without its cache, and on Guava's `@GuardedBy`.

use super::Bench;
use super::floors::compare;
use super::measure::in_turns;
use anyhow::Result;
use std::path::{Path, PathBuf};
use std::process::Command;
use xtask::{class_path, files, output, root};

impl Bench {
    fn verify(&self, line: &str) -> Command {
        self.here(Command::new(&self.threadcheck), &format!("verify {line}"))
    }

    fn example(&self, name: &str, sources: &[PathBuf]) -> Result<()> {
        let line = format!("-g -cp runtime.jar -d {name}");
        output(self.here(self.jdk.tool("javac"), &line).args(sources))?;
        let mut cached = self.verify(&format!("{name} --cache {name}.json"));
        output(&mut cached)?;
        let afresh = self.verify(&format!("{name} --no-cache"));
        let [afresh, cached] = in_turns([&afresh, &cached], 3, || {})?;
        compare(name, afresh, "from the cache", cached);
        Ok(())
    }

    /// The provers have to be on the PATH.
    pub(super) fn proofs(&self, guava: &[PathBuf]) -> Result<()> {
        println!("\nProofs");
        output(&mut self.here(Command::new(&self.threadcheck), "runtime -o runtime.jar"))?;
        let sources =
            |folder| files(&root().join("testdata/examples/verified").join(folder), ".java");
        for folder in ["minesweeper", "pool"] {
            self.example(folder, &sources(folder))?;
        }
        for file in sources("linked").chunks(1) {
            let name = Path::file_stem(&file[0]).unwrap_or_default().to_string_lossy();
            self.example(&name, file)?;
        }
        std::fs::write(self.folder.join("plain.toml"), "")?;
        // Guava has a few deliberate accesses without a lock.
        let options =
            "--no-cache --baseline guava.json --update-baseline --config plain.toml --classpath";
        let mut threads = self.verify(options);
        threads.arg(class_path(&guava[1..])?).arg(&guava[0]);
        print!("{}", String::from_utf8_lossy(&output(&mut threads)?.stderr));
        let mut reading = self.here(Command::new(&self.threadcheck), "deps --list");
        let [threads, reading] = in_turns([&threads, reading.arg(&guava[0])], 3, || {})?;
        compare("Guava's threading rules", threads, "listing its dependencies", reading);
        Ok(())
    }
}
