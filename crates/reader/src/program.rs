//! All the classes that a run can see: the inputs, the class path, the runtime and the JDK.

use crate::archive::Archive;
use crate::class::{ClassFile, Flags, MAGIC};
use crate::input::{Container, Item, Opener, unreadable};
use crate::jdk::Jdk;
use crate::names::Names;
use crate::releases::{self, release_of};
use crate::resolve::Resolver;
use crate::{
    ByName, ClassSource, ClassSummary, Classpath, Diagnostic, Diagnostics, Header, Loader,
    Malformed, NameId, Origin, Result, Supplied, descriptor, limits, undo,
};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

struct Class {
    header: Header,
    /// The container and item of an input class.
    item: Option<(Arc<Container>, usize)>,
    /// The loader of a class that the source supplied.
    loader: Option<Loader>,
    summary: OnceLock<Option<Box<ClassSummary>>>,
}

/// The file of a class that is no listed input.
struct Located {
    origin: Origin,
    loader: Option<Loader>,
    place: String,
    bytes: Result<Vec<u8>>,
}

pub struct Program<'d> {
    pub inputs: Vec<Arc<Container>>,
    pub diagnostics: &'d Diagnostics,
    names: Names,
    /// By the numbers in `Item::Class`. A file that is no class has `None`.
    classes: Vec<Option<Class>>,
    by_name: FxHashMap<NameId, usize>,
    runtime: Archive,
    source: Option<&'d dyn ClassSource>,
    classpath: Classpath,
    jdk: OnceLock<Option<Jdk>>,
    outside: ByName<Option<Box<Class>>>,
    in_jdk: ByName<Option<Box<Class>>>,
}

impl<'d> Program<'d> {
    /// Reads the header of every input class, in parallel. Everything else is read on demand.
    pub fn open(
        paths: &[PathBuf],
        mut classpath: Classpath,
        runtime: Archive,
        diagnostics: &'d Diagnostics,
    ) -> Self {
        let mut opener = Opener::new(diagnostics);
        let mut open = |path: &PathBuf| {
            opener.open(path).inspect_err(|why| {
                diagnostics.report(match path.exists() {
                    true => unreadable(path.display(), why),
                    false => Diagnostic::error("this input does not exist")
                        .at(path.display())
                        .help("compile first, and name a class file, folder or archive"),
                })
            })
        };
        let inputs: Vec<_> =
            paths.iter().filter_map(|path| open(path).ok().map(Arc::new)).collect();
        for input in &inputs {
            if let Some(jar) = input.archive() {
                classpath.add_links_of(&input.path, jar);
            }
        }
        let mut items = Vec::new();
        inputs.iter().for_each(|input| list_classes(input, &mut items));
        let names = Names::new();
        let classes: Vec<_> =
            items.into_par_iter().map(|item| scan(item?, &names, diagnostics)).collect();
        // An input may hold an older copy of the runtime, whose annotations are not ours.
        let mut by_name = index(&classes);
        by_name.retain(|&name, _| !is_in(&runtime, names.get(name)));
        Self {
            by_name,
            inputs,
            diagnostics,
            names,
            classes,
            runtime,
            source: None,
            classpath,
            jdk: OnceLock::new(),
            outside: ByName::default(),
            in_jdk: ByName::default(),
        }
    }

    /// A program with no list of inputs, whose classes are asked for when they are needed.
    pub fn on_demand(
        source: &'d dyn ClassSource,
        classpath: Classpath,
        runtime: Archive,
        diagnostics: &'d Diagnostics,
    ) -> Self {
        Self { source: Some(source), ..Self::open(&[], classpath, runtime, diagnostics) }
    }

    /// The header of a class that is to be rewritten, and that need not be known by its name.
    pub fn header_of(&self, file: &ClassFile<'_>) -> Result<Header> {
        Header::read(file, Origin::Input, &self.names)
    }

    pub fn name(&self, id: NameId) -> &str {
        self.names.get(id)
    }

    pub fn name_id(&self, name: &str) -> NameId {
        self.names.id(name)
    }

    pub fn runtime(&self) -> &Archive {
        &self.runtime
    }

    pub fn is_runtime_class(&self, class: &str) -> bool {
        is_in(&self.runtime, class)
    }

    /// `None` if the item is no class that could be read.
    pub fn header_at(&self, item: &Item) -> Option<&Header> {
        if let Item::Class(number) = item { self.input_header(*number) } else { None }
    }

    /// The header of the class with this number in `Item::Class`.
    pub fn input_header(&self, number: usize) -> Option<&Header> {
        self.classes.get(number)?.as_ref().map(|class| &class.header)
    }

    /// Every input class with its container and item, in the order of the inputs.
    pub fn input_classes(&self) -> impl Iterator<Item = (&Header, &Container, usize)> {
        self.classes.iter().flatten().filter_map(|class| {
            let (container, item) = class.item.as_ref()?;
            Some((&class.header, &**container, *item))
        })
    }

    /// The container and item of the input class that a class loader would find.
    pub fn input_item(&self, name: NameId) -> Option<(&Container, usize)> {
        let (container, item) = self.classes[*self.by_name.get(&name)?].as_ref()?.item.as_ref()?;
        Some((container, *item))
    }

    /// Looks everywhere but in the JDK, which has no annotations that matter here.
    pub fn header_outside_jdk(&self, name: NameId) -> Option<&Header> {
        self.find_outside_jdk(name).map(|class| &class.header)
    }

    pub fn header(&self, name: NameId) -> Option<&Header> {
        self.find(name).map(|class| &class.header)
    }

    pub fn class(&self, name: &str) -> Option<&ClassSummary> {
        self.class_by_id(self.names.id(name))
    }

    /// By a name as people type it: `a.B`, `a.B$C` or `a.B.C`.
    pub fn class_named(&self, name: &str) -> Option<&ClassSummary> {
        let name = descriptor::internal_name(name);
        let nested = |(at, _)| name[..at].to_owned() + &name[at..].replace('/', "$");
        self.class(&name)
            .or_else(|| name.rmatch_indices('/').map(nested).find_map(|name| self.class(&name)))
    }

    pub fn class_by_id(&self, name: NameId) -> Option<&ClassSummary> {
        let class = self.find(name)?;
        let origin = class.header.origin;
        let read = || {
            let mut summary =
                self.read(class, |file, place| ClassSummary::read(file, origin, place))?;
            summary.loader = class.loader.unwrap_or(summary.loader);
            Some(summary)
        };
        class.summary.get_or_init(|| read().map(Box::new)).as_deref()
    }

    /// Reads a class file again, for a detail that its summary lacks.
    pub fn inspect<T>(
        &self,
        name: &str,
        look: impl FnOnce(&ClassFile<'_>) -> Result<T>,
    ) -> Option<T> {
        self.read(self.find(self.names.id(name))?, |file, _| look(file))
    }

    /// The classes of `java.base` that are right in these packages, such as `java/util`.
    pub fn jdk_classes_in(packages: &[&str]) -> Result<Vec<String>> {
        Jdk::find()?.classes_in(packages)
    }

    /// The inputs and then the class path.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.inputs.iter().map(|input| input.path.as_path()).chain(self.classpath.paths())
    }

    /// Warns of the classes in multi-release jars that the JDK in use would not load.
    pub fn report_other_versions(&self) {
        for (header, container, item) in self.input_classes() {
            let Some((chosen_container, chosen)) = self.input_item(header.name) else { continue };
            let is_versioned = |item| release_of(&container.name(item)).is_some();
            if std::ptr::eq(chosen_container, container)
                && chosen != item
                && (is_versioned(item) || is_versioned(chosen))
                && !header.flags.any(Flags::MODULE)
            {
                let warning = Diagnostic::unchecked(
                    "only one version of a class in a multi-release jar is analysed",
                );
                self.diagnostics.report(warning.subject("left out:", container.place_of(item)));
            }
        }
    }

    /// The names of the classes on the class path.
    pub fn classpath_classes(&self) -> Vec<NameId> {
        self.classpath.classes(self.diagnostics).iter().map(|name| self.name_id(name)).collect()
    }

    /// The files of the class path that are known so far. A manifest adds more when its jar is read.
    pub fn classpath_files(&self) -> Vec<PathBuf> {
        self.classpath.files()
    }

    /// Whether the user's own `--classpath` has the class.
    pub fn is_on_classpath(&self, class: &str) -> bool {
        self.classpath.has_named(class, self.diagnostics)
    }

    fn find(&self, name: NameId) -> Option<&Class> {
        self.find_outside_jdk(name).or_else(|| self.cached(&self.in_jdk, name, Self::load_from_jdk))
    }

    fn find_outside_jdk(&self, name: NameId) -> Option<&Class> {
        match self.by_name.get(&name) {
            Some(&number) => self.classes[number].as_ref(),
            // No class loader may define a class in `java.*`.
            None if self.name(name).starts_with("java/") => None,
            None => self.cached(&self.outside, name, Self::load_outside_jdk),
        }
    }

    fn cached<'s>(
        &'s self,
        cache: &'s ByName<Option<Box<Class>>>,
        name: NameId,
        load: fn(&Self, &str) -> Option<Located>,
    ) -> Option<&'s Class> {
        let read = || {
            let Located { origin, loader, place, bytes } = load(self, self.name(name))?;
            let header =
                self.parse(place, bytes, |file, _| Header::read(file, origin, &self.names))?;
            // On a file system that ignores case, the file may be another class's.
            let class = Class { header, item: None, loader, summary: OnceLock::new() };
            (class.header.name == name).then_some(class)
        };
        cache.get(name).unwrap_or_else(|| cache.insert(name, read().map(Box::new))).as_deref()
    }

    fn load_outside_jdk(&self, class: &str) -> Option<Located> {
        if let Some(entry) = self.runtime.find(format!("{class}.class").as_bytes()) {
            let place = format!("threadcheck.jar!/{class}.class");
            let bytes = self.runtime.contents(entry, limits::CLASS_SIZE);
            return Some(Located { origin: Origin::Runtime, loader: None, place, bytes });
        }
        if let Some(Supplied { bytes, place, loader, is_rewritten }) =
            self.source.and_then(|source| source.find(class))
        {
            let origin = if is_rewritten { Origin::Input } else { Origin::Classpath };
            return Some(Located { origin, loader: Some(loader), place, bytes: Ok(bytes) });
        }
        let (place, bytes) = self.classpath.load(class, self.diagnostics)?;
        Some(Located { origin: Origin::Classpath, loader: None, place, bytes })
    }

    fn load_from_jdk(&self, class: &str) -> Option<Located> {
        let missing = |why: &Malformed| {
            let warning = Diagnostic::unchecked(format!("cannot read the JDK's classes: {why}"));
            self.diagnostics.report(warning.help("set JAVA_HOME to a JDK"));
        };
        let jdk = self.jdk.get_or_init(|| Jdk::find().inspect_err(missing).ok());
        let bytes = jdk.as_ref()?.load(class)?;
        Some(Located {
            origin: Origin::Jdk,
            loader: None,
            place: format!("JDK!/{class}.class"),
            bytes,
        })
    }

    fn read<T>(
        &self,
        class: &Class,
        look: impl FnOnce(&ClassFile<'_>, String) -> Result<T>,
    ) -> Option<T> {
        let (place, bytes) = match &class.item {
            Some((container, item)) => {
                (container.place_of(*item), container.load(*item).map(|loaded| loaded.bytes))
            }
            None => {
                let is_in_jdk = class.header.origin == Origin::Jdk;
                let load = if is_in_jdk { Self::load_from_jdk } else { Self::load_outside_jdk };
                let Located { place, bytes, .. } = load(self, self.name(class.header.name))?;
                (place, bytes)
            }
        };
        self.parse(place, bytes, look)
    }

    fn parse<T>(
        &self,
        place: String,
        bytes: Result<Vec<u8>>,
        look: impl FnOnce(&ClassFile<'_>, String) -> Result<T>,
    ) -> Option<T> {
        bytes
            .and_then(|bytes| look(&ClassFile::parse(&bytes)?, place.clone()))
            .inspect_err(|why| self.diagnostics.report(unreadable(&place, why)))
            .ok()
    }
}

impl Resolver for Program<'_> {
    fn find_class(&self, name: &str) -> Option<&ClassSummary> {
        self.class(name)
    }
}

fn is_in(runtime: &Archive, class: &str) -> bool {
    class.starts_with("threadcheck/") && runtime.find(format!("{class}.class").as_bytes()).is_some()
}

/// Puts each class at its number. An input that failed half-way leaves a gap.
fn list_classes(container: &Arc<Container>, all: &mut Vec<Option<(Arc<Container>, usize)>>) {
    for (index, item) in container.items.iter().enumerate() {
        match item {
            Item::Resource => {}
            Item::Archive(inner) => list_classes(inner, all),
            Item::Class(number) => {
                all.resize(*number, None);
                all.push(Some((container.clone(), index)));
            }
        }
    }
}

fn scan(item: (Arc<Container>, usize), names: &Names, diagnostics: &Diagnostics) -> Option<Class> {
    let (container, index) = (&item.0, item.1);
    let report = |why: &Malformed| diagnostics.report(unreadable(container.place_of(index), why));
    let loaded = container.load(index).inspect_err(report).ok()?;
    let read = || {
        // An empty or cut-off class file is damaged; anything else without the magic is no class.
        let start = &loaded.bytes[..loaded.bytes.len().min(MAGIC.len())];
        if !MAGIC.starts_with(start) && !container.is_single_class() {
            let warning = Diagnostic::unchecked("this is not a class file, so it is left as it is");
            diagnostics.report(warning.at(container.place_of(index)));
            return Ok(None);
        }
        let file = ClassFile::parse(&loaded.bytes)?;
        match undo::original(&file) {
            Ok(None) => Header::read(&file, Origin::Input, names).map(Some),
            Ok(Some(original)) => {
                let header = Header::read(&ClassFile::parse(&original)?, Origin::Input, names)?;
                Ok(Some(Header { rewritten: true, ..header }))
            }
            Err(why) => {
                let error = Diagnostic::error(format!("cannot restore this class: {why}"));
                let help = "rebuild it from source, and run threadcheck after any other rewriter";
                diagnostics.report(error.at(container.place_of(index)).help(help));
                Ok(None)
            }
        }
    };
    let header = read().inspect_err(report).ok()??;
    Some(Class { header, item: Some(item), loader: None, summary: OnceLock::new() })
}

/// Of several classes with one name, picks the one that a class loader would find.
fn index(classes: &[Option<Class>]) -> FxHashMap<NameId, usize> {
    let item = |number: usize| classes[number].as_ref().and_then(|class| class.item.as_ref());
    let mut releases = FxHashMap::default();
    let mut replaces = |old: usize, new: usize| {
        let ((old_container, old), (container, new)) = (item(old)?, item(new)?);
        let is_same_container = Arc::ptr_eq(old_container, container);
        let newest = *releases
            .entry(Arc::as_ptr(container))
            .or_insert_with(|| container.archive().map_or(0, releases::newest_loaded));
        // A version that the JVM does not load ranks below the base version.
        let rank = |name: &str| match release_of(name) {
            None => 1,
            Some(release) if is_same_container && release <= newest => release,
            Some(_) => 0,
        };
        let (old, new) = (old_container.name(*old), container.name(*new));
        let is_better =
            rank(&new) > rank(&old) && (is_same_container || old_container.archive().is_none());
        Some(is_better || is_same_container && old == new)
    };
    let mut by_name = FxHashMap::with_capacity_and_hasher(classes.len(), Default::default());
    for (number, class) in classes.iter().enumerate() {
        if let Some(class) = class {
            let chosen = by_name.entry(class.header.name).or_insert(number);
            if *chosen != number && replaces(*chosen, number) == Some(true) {
                *chosen = number;
            }
        }
    }
    by_name
}
