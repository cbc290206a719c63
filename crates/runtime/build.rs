//! Compiles `java/`, `module/`, `agent/`, `scheduler/` and `plugins/`, and packs them as reproducible jars.

use anyhow::{Context, Result, ensure};
use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};
use zip::write::SimpleFileOptions;

const EXTENSION_POINT: &str = "org.junit.jupiter.api.extension.Extension";
const AUTOMATIC: &str = "Automatic-Module-Name: threadcheck\n";
/// The headers that make the runtime an OSGi bundle.
const BUNDLE: &str = "\
Bundle-ManifestVersion: 2
Bundle-SymbolicName: threadcheck
Bundle-Version: VERSION
Export-Package: threadcheck,threadcheck.junit,threadcheck.monitor,
 threadcheck.monitor.jdk,threadcheck.predicates,threadcheck.runtime,
 threadcheck.verify
DynamicImport-Package: org.junit.jupiter.api,
 org.junit.jupiter.api.extension
";

fn main() -> Result<()> {
    let out = PathBuf::from(env::var_os("OUT_DIR").context("OUT_DIR is not set")?);
    println!("cargo::rerun-if-changed=stubs");
    for sources in ["agent", "java", "module", "plugins", "scheduler"] {
        println!("cargo::rerun-if-changed={sources}");
    }
    let classes = out.join("classes");
    // The extension needs JUnit, which the boot class path lacks.
    compile(&["agent", "java", "scheduler"], &classes)?;
    fs::remove_dir_all(classes.join("threadcheck/junit"))?;
    pack(&classes, &out.join("agent.jar"), "")?;

    compile(&["java"], &classes)?;
    let version = env::var("CARGO_PKG_VERSION")?;
    let headers = BUNDLE.replace("VERSION", &version);
    let services = classes.join("META-INF/services");
    fs::create_dir_all(&services)?;
    fs::write(services.join(EXTENSION_POINT), "threadcheck.junit.ThreadCheckExtension\n")?;
    pack(&classes, &out.join("threadcheck-automatic.jar"), &format!("{headers}{AUTOMATIC}"))?;
    add_module_info(&classes, &out.join("modules"))?;
    pack(&classes, &out.join("threadcheck.jar"), &format!("{headers}Multi-Release: true\n"))?;
    pack(Path::new("java"), &out.join("threadcheck-sources.jar"), "")?;

    for tool in ["gradle", "maven"] {
        let sources = format!("plugins/{tool}");
        compile(&["plugins/common", &sources], &classes)?;
        let release = format!("version={version}\n");
        fs::write(classes.join("threadcheck/build/release.properties"), release)?;
        if tool == "maven" {
            fs::create_dir_all(classes.join("META-INF/maven"))?;
            fs::write(classes.join("META-INF/maven/plugin.xml"), plugin_descriptor(&version))?;
        }
        pack(&classes, &out.join(format!("{tool}-plugin.jar")), "")?;
        let copies = out.join(format!("{tool}-sources"));
        _ = fs::remove_dir_all(&copies);
        for folder in ["plugins/common", &sources].map(Path::new) {
            files(folder)?.iter().try_for_each(|file| copy(folder, file, &copies))?;
        }
        pack(&copies, &out.join(format!("{tool}-plugin-sources.jar")), "")?;
    }
    Ok(())
}

/// What Maven reads of the plugin's goals.
fn plugin_descriptor(version: &str) -> String {
    let goals = [
        ("instrument", "process-classes", "compile", "Writes a copy of the classes with checks"),
        ("verify", "verify", "compile", "Proves threading rules and contracts"),
        ("deps", "process-classes", "compile", "Checks which packages depend on which"),
        ("explore", "test", "test", "Runs tests under every schedule that can differ"),
    ];
    let mojos = goals.map(|(goal, phase, scope, description)| {
        let mojo = include_str!("plugins/mojo.xml").replace("GOAL", goal).replace("PHASE", phase);
        mojo.replace("SCOPE", scope).replace("DESCRIPTION", description)
    });
    format!(
        "<plugin>
  <name>threadcheck</name>
  <groupId>threadcheck</groupId>
  <artifactId>threadcheck-maven-plugin</artifactId>
  <version>{version}</version>
  <goalPrefix>threadcheck</goalPrefix>
  <inheritedByDefault>true</inheritedByDefault>
  <mojos>\n{}  </mojos>
</plugin>\n",
        mojos.concat()
    )
}

/// Copies a file from under one folder to the same place under another.
fn copy(from: &Path, file: &Path, to: &Path) -> Result<()> {
    let target = to.join(file.strip_prefix(from)?);
    fs::create_dir_all(target.parent().context("a file has no folder")?)?;
    fs::copy(file, target)?;
    Ok(())
}

fn javac(add_arguments: impl FnOnce(&mut Command)) -> Result<()> {
    let home = threadcheck_jdk::home()
        .context("JDK 11 or later is needed: put it on the PATH or in JAVA_HOME")?;
    let javac = home.join("bin/javac");
    let mut command = Command::new(&javac);
    // `-options` keeps a new JDK from calling release 8 obsolete.
    add_arguments(command.args(["-encoding", "UTF-8", "-Xlint:all,-options"]));
    let output = command.output().with_context(|| {
        let javac = javac.display();
        format!(
            "cannot run `{javac}`: install JDK 11 or later, and put it on the PATH or in JAVA_HOME"
        )
    })?;
    let messages = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "javac failed (JDK 11 or later is needed):\n{messages}");
    Ok(())
}

/// It goes where only Java 9 and later look, so that tools for Java 8 do not meet it.
fn add_module_info(classes: &Path, modules: &Path) -> Result<()> {
    let mut patch = OsString::from("threadcheck=");
    patch.push(classes);
    javac(|javac| {
        javac.args(["--release", "9", "--module-source-path", "module", "--patch-module"]);
        javac.arg(patch).arg("-d").arg(modules).arg("module/threadcheck/module-info.java");
    })?;
    let versioned = classes.join("META-INF/versions/9");
    fs::create_dir_all(&versioned)?;
    fs::copy(modules.join("threadcheck/module-info.class"), versioned.join("module-info.class"))?;
    Ok(())
}

fn compile(folders: &[&str], classes: &Path) -> Result<()> {
    if classes.exists() {
        fs::remove_dir_all(classes)?;
    }
    let mut java = Vec::new();
    for folder in folders.iter().map(Path::new) {
        for file in files(folder)? {
            if file.extension().is_some_and(|ending| ending == "java") {
                java.push(file);
            } else {
                copy(folder, &file, classes)?;
            }
        }
    }
    javac(|javac| {
        javac.args(["--release", "8", "-g", "-parameters", "-implicit:none"]);
        javac.args(["-classpath", "stubs", "-d"]).arg(classes).args(java);
    })
}

fn files(root: &Path) -> Result<Vec<PathBuf>> {
    let all: Result<Vec<_>, _> =
        walkdir::WalkDir::new(root).sort_by_file_name().into_iter().collect();
    Ok(all?.into_iter().filter(|f| f.file_type().is_file()).map(|f| f.into_path()).collect())
}

fn pack(root: &Path, jar: &Path, headers: &str) -> Result<()> {
    let options = SimpleFileOptions::default().last_modified_time(zip::DateTime::DEFAULT);
    let mut zip = zip::ZipWriter::new(fs::File::create(jar)?);
    zip.start_file("META-INF/MANIFEST.MF", options)?;
    let version = env::var("CARGO_PKG_VERSION")?;
    let manifest = format!("Manifest-Version: 1.0\nImplementation-Version: {version}\n{headers}\n");
    zip.write_all(manifest.replace('\n', "\r\n").as_bytes())?;
    for file in files(root)? {
        zip.start_file_from_path(file.strip_prefix(root)?, options)?;
        zip.write_all(&fs::read(&file)?)?;
    }
    zip.finish()?;
    Ok(())
}
