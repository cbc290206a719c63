//! Jars from Maven Central, by `group:artifact:version[:classifier]`.

use crate::{lock, output, say, target, tools};
use anyhow::{Result, bail};
use std::fs;
use std::path::PathBuf;

pub const ASM: &str = "org.ow2.asm:asm:9.11.1";
pub const ASPECTJ: [&str; 2] = ["org.aspectj:aspectjtools:1.9.27", "org.aspectj:aspectjrt:1.9.27"];
pub const GUAVA: [&str; 2] =
    ["com.google.guava:guava:33.8.0-jre", "com.google.guava:failureaccess:1.0.3"];

/// The compiler, the two libraries that compiled code needs, and what else the compiler needs.
pub const KOTLIN: [&str; 7] = [
    "org.jetbrains.kotlin:kotlin-compiler:2.4.21",
    "org.jetbrains.kotlin:kotlin-stdlib:2.4.21",
    "org.jetbrains.kotlinx:kotlinx-coroutines-core-jvm:1.8.0",
    "org.jetbrains.kotlin:kotlin-reflect:1.6.10",
    "org.jetbrains.kotlin:kotlin-script-runtime:2.4.21",
    "org.jetbrains.kotlin:kotlin-build-tools-api:2.4.21",
    "org.jetbrains:annotations:23.0.0",
];

/// The jars, in order, without their dependencies. One Maven run fetches all that are missing.
pub fn fetch(coordinates: &[&str]) -> Result<Vec<PathBuf>> {
    let folder = target("jars");
    let _lock = lock("jars")?;
    let (mut paths, mut missing, mut items) = (Vec::new(), Vec::new(), String::new());
    for coordinate in coordinates {
        let parts: Vec<_> = coordinate.split(':').collect();
        let [group, artifact, version, classifier @ ..] = parts.as_slice() else {
            bail!("bad coordinate {coordinate}")
        };
        let name = format!("{}.jar", parts[1..].join("-"));
        if !folder.join(&name).exists() {
            missing.push(*coordinate);
            let classifier: String =
                classifier.iter().map(|c| format!("<classifier>{c}</classifier>")).collect();
            items += &format!(
                "<artifactItem><groupId>{group}</groupId><artifactId>{artifact}</artifactId><version>{version}</version>\
                 {classifier}<destFileName>{name}</destFileName></artifactItem>\n"
            );
        }
        paths.push(folder.join(name));
    }
    if !missing.is_empty() {
        say(&format!(
            "fetching from Maven Central into {}: {}",
            folder.display(),
            missing.join(" ")
        ));
        fs::create_dir_all(&folder)?;
        let pom = format!(
            "<project><modelVersion>4.0.0</modelVersion><groupId>threadcheck</groupId><artifactId>fetch</artifactId>\
             <version>1</version><packaging>pom</packaging><build><plugins><plugin>\
             <artifactId>maven-dependency-plugin</artifactId><version>3.8.1</version><configuration>\
             <outputDirectory>.</outputDirectory><artifactItems>\n{items}</artifactItems>\
             </configuration></plugin></plugins></build></project>\n"
        );
        fs::write(folder.join("pom.xml"), pom)?;
        output(tools::maven()?.current_dir(&folder).args(["--quiet", "dependency:copy"]))?;
    }
    Ok(paths)
}
