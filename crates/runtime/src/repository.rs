//! The files of a Maven repository that has threadcheck.

use crate::{AUTOMATIC_JAR, VERSION};
use std::env::consts::{ARCH, OS};

macro_rules! built {
    ($name:literal) => {
        include_bytes!(concat!(env!("OUT_DIR"), "/", $name, ".jar")).as_slice()
    };
}

/// One artifact of the group `threadcheck`.
struct Artifact<'a> {
    name: &'static str,
    packaging: &'static str,
    description: &'static str,
    dependency: Option<&'static str>,
    /// What follows the name and the version in each file's name, with its contents.
    files: Vec<(String, &'a [u8])>,
}

impl Artifact<'_> {
    fn pom(&self) -> String {
        let Self { name, packaging, description, .. } = self;
        let dependencies = self.dependency.map_or(String::new(), |other| {
            format!(
                "  <dependencies>
    <dependency><groupId>threadcheck</groupId><artifactId>{other}</artifactId><version>{VERSION}</version></dependency>
  </dependencies>\n"
            )
        });
        format!(
            r#"<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>threadcheck</groupId>
  <artifactId>{name}</artifactId>
  <version>{VERSION}</version>
  <packaging>{packaging}</packaging>
  <description>{description}</description>
  <licenses>
    <license><name>MIT</name></license>
    <license><name>Apache-2.0</name></license>
  </licenses>
{dependencies}</project>
"#
        )
    }
}

/// The classifier of the binary for this platform. The plugins' `Platform` makes the same.
pub fn platform() -> String {
    format!("{OS}-{ARCH}")
}

/// Each file, by its path in the repository. `binary` is the one for this platform.
pub fn repository(binary: &[u8]) -> Vec<(String, Vec<u8>)> {
    let with_sources = |jar, sources| vec![(".jar".into(), jar), ("-sources.jar".into(), sources)];
    let artifacts = [
        Artifact {
            name: "threadcheck",
            packaging: "jar",
            description: "The annotations and run-time library of threadcheck",
            dependency: None,
            files: with_sources(AUTOMATIC_JAR, built!("threadcheck-sources")),
        },
        Artifact {
            name: "threadcheck-binary",
            packaging: "pom",
            description: "The threadcheck program, with a classifier for each platform",
            dependency: None,
            files: vec![(format!("-{}.exe", platform()), binary)],
        },
        Artifact {
            name: "threadcheck-maven-plugin",
            packaging: "maven-plugin",
            description: "Checks the tests of a Maven build for threading bugs",
            dependency: None,
            files: with_sources(built!("maven-plugin"), built!("maven-plugin-sources")),
        },
        Artifact {
            name: "threadcheck-gradle-plugin",
            packaging: "jar",
            description: "Checks the tests of a Gradle build for threading bugs",
            dependency: None,
            files: with_sources(built!("gradle-plugin"), built!("gradle-plugin-sources")),
        },
        Artifact {
            name: "threadcheck.gradle.plugin",
            packaging: "pom",
            description: "Leads Gradle from the plugin's ID to its jar",
            dependency: Some("threadcheck-gradle-plugin"),
            files: Vec::new(),
        },
    ];
    let mut all = Vec::new();
    for artifact in artifacts {
        let (name, pom) = (artifact.name, artifact.pom());
        for (ending, bytes) in artifact.files.into_iter().chain([(".pom".into(), pom.as_bytes())]) {
            let path = format!("threadcheck/{name}/{VERSION}/{name}-{VERSION}{ending}");
            // Maven warns of a download that has no checksum.
            let checksum = sha1_smol::Sha1::from(bytes).digest().to_string();
            all.push((format!("{path}.sha1"), checksum.into_bytes()));
            all.push((path, bytes.to_vec()));
        }
    }
    all
}
