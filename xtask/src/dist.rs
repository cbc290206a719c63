//! `cargo xtask dist`: the files of a release for this platform, in `target/dist`.

use anyhow::Result;
use std::fs;
use std::process::Command;
use xtask::{root, scratch, show};

pub(crate) fn run() -> Result<()> {
    let binary = crate::build("threadcheck", "release")?;
    let name = format!("threadcheck-{}-{}", std::env::consts::OS, std::env::consts::ARCH);
    let (staged, dist) = (scratch("dist-staged")?, scratch("dist")?);
    fs::create_dir(staged.join(&name))?;
    let texts = ["README.md", "LICENSE-MIT", "LICENSE-APACHE"].map(|file| root().join(file));
    for file in texts.iter().chain([&binary]) {
        fs::copy(file, staged.join(&name).join(file.file_name().unwrap_or_default()))?;
    }
    // GNU tar takes a Windows drive in the archive's name for a host, so that name is relative.
    let mut tar = Command::new("tar");
    show(
        tar.current_dir(&dist)
            .args(["czf", &format!("{name}.tar.gz"), "-C"])
            .arg(&staged)
            .arg(&name),
    )?;
    // The repositories of several platforms can be copied into one folder.
    show(Command::new(&binary).args(["runtime", "--maven-repo"]).arg(dist.join("maven")))?;
    println!("The files are in {}.", dist.display());
    Ok(())
}
