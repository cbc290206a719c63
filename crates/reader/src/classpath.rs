//! `--classpath`: classes that are read when asked for, and never written.

use crate::archive::Archive;
use crate::input::{read_file, read_text, unreadable};
use crate::{Diagnostic, Diagnostics, Result, limits, releases};
use std::collections::HashSet;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

/// The place and the bytes of a class file.
type Loaded = (String, Result<Vec<u8>>);

enum Element {
    Folder(PathBuf),
    Jar(PathBuf, OnceLock<Option<Box<Jar>>>),
}

struct Jar {
    archive: Archive,
    /// The releases that it has versions for and that the JDK loads, the newest first.
    releases: Vec<u32>,
    /// What its manifest's `Class-Path` leads to, directly or through further manifests.
    linked: Vec<Element>,
}

#[derive(Default)]
pub struct Classpath {
    /// What the manifests of the inputs lead to. The JVM searches those right after each input.
    linked: Vec<Element>,
    named: Vec<Element>,
    /// The files that `@` named.
    lists: Vec<PathBuf>,
}

impl Classpath {
    /// Each argument has the syntax of `java -cp`, or is `@file` for a file of such lines.
    pub fn parse(arguments: &[OsString], diagnostics: &Diagnostics) -> Self {
        let mut classpath = Self::default();
        for argument in arguments {
            match argument.to_str().and_then(|text| text.strip_prefix('@')) {
                None => classpath.extend(argument, diagnostics),
                Some(file) => classpath.read_list(Path::new(file), diagnostics),
            }
        }
        classpath
    }

    fn read_list(&mut self, file: &Path, diagnostics: &Diagnostics) {
        self.lists.push(file.into());
        match read_text(file) {
            Ok(text) => {
                for line in text.split(['\r', '\n']) {
                    self.extend(line.trim().as_ref(), diagnostics);
                }
            }
            Err(error) => diagnostics.report(error),
        }
    }

    fn extend(&mut self, list: &OsStr, diagnostics: &Diagnostics) {
        let jar = |path| Element::Jar(path, OnceLock::new());
        for path in std::env::split_paths(list).filter(|path| !path.as_os_str().is_empty()) {
            let wildcard = path.file_name() == Some(OsStr::new("*"));
            if wildcard && let Ok(listing) = path.with_file_name(".").read_dir() {
                let mut jars: Vec<_> = listing.flatten().map(|found| found.path()).collect();
                jars.retain(|path| path.extension().is_some_and(|e| e.eq_ignore_ascii_case("jar")));
                jars.sort();
                self.named.extend(jars.into_iter().map(jar));
            } else if path.is_dir() {
                self.named.push(Element::Folder(path));
            } else if path.exists() {
                self.named.push(jar(path));
            } else {
                let warning = Diagnostic::unchecked("part of --classpath does not exist");
                diagnostics.report(warning.subject("missing:", path.display().to_string()));
            }
        }
    }

    pub(crate) fn add_links_of(&mut self, path: &Path, input: &Archive) {
        self.linked.extend(follow_links(path, input));
    }

    /// Its folders and jars, as far as manifests have been read, and the files that list them.
    pub fn files(&self) -> Vec<PathBuf> {
        let mut all = self.lists.clone();
        for element in self.linked.iter().chain(&self.named) {
            all.push(element.path().into());
            if let Element::Jar(_, jar) = element
                && let Some(Some(jar)) = jar.get()
            {
                all.extend(jar.linked.iter().map(|linked| linked.path().into()));
            }
        }
        all
    }

    pub(crate) fn paths(&self) -> impl Iterator<Item = &Path> {
        self.linked.iter().chain(&self.named).map(Element::path)
    }

    /// The first class file with this internal name.
    pub fn load(&self, class: &str, diagnostics: &Diagnostics) -> Option<Loaded> {
        // JVMS 4.2.1: a class name has no such parts, and as a path they would leave the folder.
        if class.split('/').any(|part| part.is_empty() || part.contains(['.', '\\', ':'])) {
            return None;
        }
        let file = format!("{class}.class");
        self.linked.iter().chain(&self.named).find_map(|element| element.load(&file, diagnostics))
    }

    /// The internal name of each of its classes. A name may come twice.
    pub(crate) fn classes(&self, diagnostics: &Diagnostics) -> Vec<String> {
        let mut files = Vec::new();
        for element in self.linked.iter().chain(&self.named) {
            element.list(&mut files, diagnostics);
        }
        let class = |file: &String| {
            let versioned =
                file.strip_prefix(releases::FOLDER).and_then(|rest| rest.split_once('/'));
            versioned.map_or(&**file, |(_, name)| name).strip_suffix(".class").map(String::from)
        };
        files.iter().filter_map(class).collect()
    }

    pub(crate) fn has_named(&self, class: &str, diagnostics: &Diagnostics) -> bool {
        let file = format!("{class}.class");
        self.named.iter().any(|element| element.load(&file, diagnostics).is_some())
    }
}

impl Element {
    fn path(&self) -> &Path {
        let (Self::Folder(path) | Self::Jar(path, _)) = self;
        path
    }

    fn list(&self, files: &mut Vec<String>, diagnostics: &Diagnostics) {
        match self {
            Self::Folder(root) => {
                for found in walkdir::WalkDir::new(root).follow_links(true).into_iter().flatten() {
                    let relative = found.path().strip_prefix(root).ok().and_then(Path::to_str);
                    files.extend(relative.map(|path| path.replace(std::path::MAIN_SEPARATOR, "/")));
                }
            }
            Self::Jar(path, jar) => {
                let Some(jar) = jar.get_or_init(|| Jar::open(path, diagnostics).map(Box::new))
                else {
                    return;
                };
                let names = jar.archive.entries.iter().map(|entry| jar.archive.name(entry));
                files.extend(names.filter_map(|name| str::from_utf8(name).ok()).map(String::from));
                jar.linked.iter().for_each(|linked| linked.list(files, diagnostics));
            }
        }
    }

    fn load(&self, file: &str, diagnostics: &Diagnostics) -> Option<Loaded> {
        match self {
            Self::Folder(root) => {
                let path = root.join(file);
                path.is_file()
                    .then(|| (path.display().to_string(), read_file(&path, limits::CLASS_SIZE)))
            }
            Self::Jar(path, jar) => {
                let jar =
                    jar.get_or_init(|| Jar::open(path, diagnostics).map(Box::new)).as_ref()?;
                let versions = jar
                    .releases
                    .iter()
                    .map(|release| format!("{}{release}/{file}", releases::FOLDER));
                let load = |name: &str| {
                    let bytes = jar
                        .archive
                        .contents(jar.archive.find(name.as_bytes())?, limits::CLASS_SIZE);
                    Some((format!("{}!/{name}", path.display()), bytes))
                };
                let own = versions.into_iter().find_map(|name| load(&name)).or_else(|| load(file));
                own.or_else(|| jar.linked.iter().find_map(|linked| linked.load(file, diagnostics)))
            }
        }
    }
}

impl Jar {
    fn open(path: &Path, diagnostics: &Diagnostics) -> Option<Self> {
        // Maven and Gradle put POMs and native libraries on class paths, and `java` ignores them.
        let is_other =
            |ending: &OsStr| ["pom", "so", "dll", "dylib"].iter().any(|other| ending == *other);
        if path.extension().is_some_and(is_other) {
            return None;
        }
        let report = |why: &_| diagnostics.report(unreadable(path.display(), why));
        let archive = Archive::open(path).inspect_err(report).ok()?;
        Some(Self { linked: follow_links(path, &archive), ..Self::alone(archive) })
    }

    fn alone(archive: Archive) -> Self {
        let names = archive.entries.iter().map(|entry| archive.name(entry));
        let versioned = names.filter(|name| name.starts_with(releases::FOLDER.as_bytes()));
        let mut releases: Vec<_> =
            versioned.filter_map(|name| releases::release_of(str::from_utf8(name).ok()?)).collect();
        if !releases.is_empty() {
            let loaded = releases::OLDEST..=releases::newest_loaded(&archive);
            releases.retain(|release| loaded.contains(release));
            releases.sort_unstable_by(|a, b| b.cmp(a));
            releases.dedup();
        }
        Self { archive, releases, linked: Vec::new() }
    }
}

/// Everything that a jar's `Class-Path` leads to, each once and in the JVM's order. Like the JVM,
/// it passes over what does not exist or is no jar.
fn follow_links(path: &Path, archive: &Archive) -> Vec<Element> {
    let mut pending = links(path, archive);
    let mut found = Vec::new();
    let mut seen = HashSet::new();
    if !pending.is_empty() {
        seen.extend(path.canonicalize());
    }
    while let Some((path, is_folder)) = pending.pop() {
        if !path.canonicalize().is_ok_and(|real| seen.insert(real)) {
            continue;
        } else if is_folder {
            found.push(Element::Folder(path));
        } else if let Ok(archive) = Archive::open(&path) {
            pending.extend(links(&path, &archive));
            found.push(Element::Jar(path, Some(Box::new(Jar::alone(archive))).into()));
        }
    }
    found
}

/// The URLs of a manifest's `Class-Path` as paths, the last first, each with whether it names a folder.
fn links(path: &Path, archive: &Archive) -> Vec<(PathBuf, bool)> {
    archive.manifest().links(path).into_iter().rev().collect()
}
