//! How time and memory grow with ten times the input, and what syncing a rewrite in place costs.

use super::Bench;
use super::floors::compare;
use super::measure::in_turns;
use anyhow::Result;
use std::fs;
use std::path::Path;
use std::process::Command;
use xtask::growth::{self, Case};

impl Bench {
    /// The command of a case, on input of this size, under a cap of 2 GB and 1,024 open files.
    fn capped(&self, case: &Case, size: usize) -> Result<Command> {
        let folder = xtask::scratch(&format!("bench/growth-{size}"))?;
        // The configuration in the folder above turns `@GuardedBy` off.
        fs::write(folder.join("threadcheck.toml"), "")?;
        (case.generate)(&folder, size)?;
        let Case { arguments, exit_code, .. } = case;
        let script = format!(
            "ulimit -v 2097152 -n 1024; rm -rf out out.*; \"$0\" -q {arguments}; [ $? = {exit_code} ]"
        );
        let mut shell = Command::new("bash");
        shell.current_dir(folder).args(["-c", &script]).arg(&self.threadcheck);
        Ok(shell)
    }

    pub(super) fn growth(&self, guava: &Path) -> Result<()> {
        println!("\nTen times the input");
        for case in &growth::CASES {
            let small = self.capped(case, case.size / 10)?;
            let large = self.capped(case, case.size)?;
            let [small, large] = in_turns([&small, &large], 3, || {})?;
            compare(&format!("{}: {}", case.name, case.size), large, "a tenth of that", small);
        }
        self.syncing(guava)
    }

    /// A rewrite in place syncs its data, and one into a new place does not.
    fn syncing(&self, guava: &Path) -> Result<()> {
        let entries = xtask::unzip(guava)?;
        let restore = || -> std::io::Result<()> {
            _ = fs::remove_dir_all(self.folder.join("elsewhere"));
            self.clean();
            fs::copy(guava, self.folder.join("own.jar"))?;
            for (name, bytes) in entries.iter().filter(|(name, _)| name.ends_with(".class")) {
                let file = self.folder.join("own").join(name);
                fs::create_dir_all(file.with_file_name(""))?;
                fs::write(file, bytes)?;
            }
            Command::new("sync").status().map(drop)
        };
        restore()?;
        for (input, out) in [("own", "elsewhere"), ("own.jar", "out.jar")] {
            let in_place = self.command(Path::new(input), "**", &[])?;
            let elsewhere = self.command(Path::new(input), "**", &["-o", out])?;
            let [in_place, elsewhere] = in_turns([&in_place, &elsewhere], 5, || _ = restore())?;
            compare(
                &format!("Guava as {input}, in place"),
                in_place,
                "into a new place",
                elsewhere,
            );
        }
        Ok(())
    }
}
