//! The dependencies of all judged classes, summed up by package.

use crate::Rules;
use crate::denial::Denial;
use crate::edges::{self, Place, Sink};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use threadcheck_reader::class::{ClassFile, Flags};
use threadcheck_reader::code::u16_at;
use threadcheck_reader::descriptor::{binary_name, internal_name, member_name, package_of};
use threadcheck_reader::input::{Container, unreadable};
use threadcheck_reader::{Diagnostic, Program, Result, module, undo};

/// One way in which a class names another.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Edge {
    pub(crate) class: String,
    /// The name, and for a method the descriptor.
    pub(crate) member: Option<(String, String)>,
    pub(crate) target: String,
    /// Sorts a line that is known first.
    pub(crate) line: std::result::Result<u16, ()>,
    pub(crate) way: String,
    pub(crate) source: Option<String>,
    /// The reason that a deny rule gives.
    pub(crate) because: Option<String>,
}

impl Edge {
    pub(crate) fn origin(&self) -> String {
        self.member.as_ref().map_or_else(
            || self.class.clone(),
            |(name, descriptor)| member_name(&self.class, name, descriptor),
        )
    }

    pub(crate) fn describe(&self) -> String {
        let line = self
            .source
            .as_ref()
            .zip(self.line.ok())
            .map(|(source, line)| format!(" ({source}:{line})"));
        format!("{}{} → {}, {}", self.origin(), line.unwrap_or_default(), self.target, self.way)
    }
}

#[derive(Default)]
pub struct Graph {
    /// Those that are judged.
    pub(crate) classes: usize,
    /// For each package that was read, those that it needs a permission for and those among the
    /// inputs, each with one example. Any of the latter can be part of a cycle.
    pub(crate) packages: BTreeMap<String, BTreeMap<String, Edge>>,
    /// Every forbidden edge or, if all were asked for, one edge for each pair of classes.
    pub(crate) edges: BTreeSet<Edge>,
    /// The pairs of packages that have a forbidden edge.
    pub(crate) forbidden: BTreeSet<(String, String)>,
}

#[derive(Clone, Copy)]
struct Scope<'s, 'p> {
    program: &'s Program<'p>,
    rules: &'s Rules,
    lists_all: bool,
    input_packages: &'s FxHashSet<&'s str>,
}

/// Describes only the edges that will be shown, because most are not.
struct Collector<'c, 'a, 'p> {
    file: &'c ClassFile<'a>,
    scope: Scope<'c, 'p>,
    class: &'c str,
    package: &'c str,
    denials: Vec<&'c Denial>,
    /// The packages to which there is a forbidden edge.
    forbidden: BTreeSet<String>,
    /// Whether each class so far is forbidden.
    verdicts: FxHashMap<Box<str>, bool>,
    examples: BTreeMap<String, Edge>,
    edges: BTreeSet<Edge>,
}

impl<'c, 'a, 'p> Collector<'c, 'a, 'p> {
    fn new(
        file: &'c ClassFile<'a>,
        scope: Scope<'c, 'p>,
        class: &'c str,
        package: &'c str,
    ) -> Self {
        Self {
            file,
            scope,
            class,
            package,
            denials: if scope.lists_all { Vec::new() } else { scope.rules.denials(package) },
            forbidden: BTreeSet::new(),
            verdicts: FxHashMap::default(),
            examples: BTreeMap::new(),
            edges: BTreeSet::new(),
        }
    }

    fn finish(self) -> Graph {
        Graph {
            classes: 0,
            packages: [(self.package.into(), self.examples)].into(),
            edges: self.edges,
            forbidden: self.forbidden.into_iter().map(|to| (self.package.into(), to)).collect(),
        }
    }

    fn describe(&self, class: &str, place: Place<'_>, way: &dyn Display) -> Edge {
        let pool = &self.file.pool;
        let line = || {
            let (name, descriptor) = place.member?;
            let is = |index, text: &str| pool.text(index).is_ok_and(|found| found == text);
            let method = self
                .file
                .methods
                .iter()
                .find(|method| is(method.name, name) && is(method.descriptor, descriptor))?;
            self.file.line_at(&self.file.code(method).ok()??, place.offset?)
        };
        let source =
            self.file.attribute("SourceFile").filter(|attribute| attribute.data.len() == 2);
        Edge {
            class: binary_name(self.class),
            member: place.member.map(|(name, descriptor)| (name.into(), descriptor.into())),
            target: binary_name(class),
            line: line().ok_or(()),
            way: way.to_string(),
            source: source
                .and_then(|attribute| pool.text(u16_at(attribute.data, 0)).ok())
                .map(Into::into),
            because: self.denial(class).and_then(|denial| denial.because.clone()),
        }
    }

    fn denial(&self, class: &str) -> Option<&Denial> {
        self.denials.iter().copied().find(|denial| denial.has_class(self.class, class))
    }
}

impl Sink for Collector<'_, '_, '_> {
    fn edge(&mut self, class: &str, place: Place<'_>, way: &dyn Display) {
        let is_shown = self.verdicts.get(class).copied().unwrap_or_else(|| {
            let package = binary_name(package_of(class));
            let Scope { rules, lists_all, input_packages, .. } = self.scope;
            let is_forbidden =
                self.denial(class).is_some() || !lists_all && rules.forbids(self.package, &package);
            self.forbidden.extend(is_forbidden.then(|| package.clone()));
            self.verdicts.insert(class.into(), is_forbidden);
            let is_other_input = package != self.package && input_packages.contains(&*package);
            if (is_other_input || rules.needs_permission(self.package, &package))
                && !self.examples.contains_key(&package)
            {
                self.examples.insert(package, self.describe(class, place, way));
            }
            is_forbidden || lists_all && class != self.class
        });
        if is_shown {
            self.edges.insert(self.describe(class, place, way));
        }
    }

    fn member(&mut self, owner: &str, name: &str, place: Place<'_>, way: &dyn Display) {
        if self.denials.is_empty() || owner == self.class || self.verdicts.get(owner) == Some(&true)
        {
            return;
        }
        let denied = |denial: &&Denial| {
            Some((denial.member(self.scope.program, owner, name)?, denial.because.clone()))
        };
        if let Some((target, because)) = self.denials.iter().find_map(denied) {
            self.forbidden.insert(binary_name(package_of(owner)));
            self.edges.insert(Edge { target, because, ..self.describe(owner, place, way) });
        }
    }

    fn knows(&self, class: &str) -> bool {
        self.verdicts.contains_key(class)
    }
}

impl Rules {
    pub fn judge_any_of(&self, program: &Program<'_>) -> bool {
        let mut names = program.input_classes().map(|(header, ..)| program.name(header.name));
        names.any(|name| name != "module-info" && self.judges(&binary_name(package_of(name))))
    }
}

impl Graph {
    /// It is an error if no class is judged.
    pub fn read(
        program: &Program<'_>,
        rules: &Rules,
        lists_all: bool,
    ) -> std::result::Result<Self, Diagnostic> {
        for message in rules.forbid.iter().flat_map(|denial| denial.misspelt(program)) {
            let warning = Diagnostic::unchecked(message);
            program
                .diagnostics
                .report(warning.help("correct the [[deps.forbid]] entry that names it"));
        }
        let own = program.input_classes().filter(|(header, ..)| {
            !header.flags.any(Flags::MODULE) && !program.is_runtime_class(program.name(header.name))
        });
        let all: Vec<_> = own
            .map(|(header, container, item)| {
                (binary_name(package_of(program.name(header.name))), container, item)
            })
            .collect();
        let input_packages = &all.iter().map(|(package, ..)| package.as_str()).collect();
        let scope = Scope { program, rules, lists_all, input_packages };
        // A cycle of judged packages can pass through others.
        let reads_all = rules.forbid_cycles && !lists_all;
        let scan = |(package, container, item): &(String, &Container, usize)| {
            let graph = container
                .load(*item)
                .and_then(|loaded| Self::of_class(&loaded.bytes, package, scope));
            graph
                .map_err(|why| {
                    program.diagnostics.report(unreadable(container.place_of(*item), &why))
                })
                .unwrap_or_default()
        };
        let graph = all
            .par_iter()
            .filter(|(package, ..)| reads_all || rules.judges(package))
            .map(scan)
            .reduce(Self::default, Self::merge);
        let modules =
            program.input_classes().filter(|(header, ..)| header.flags.any(Flags::MODULE));
        let graph = modules.fold(graph, |graph, (_, container, item)| {
            let loaded = container.load(item);
            let own = loaded.and_then(|loaded| Self::of_module(&loaded.bytes, scope, reads_all));
            let report =
                |why| program.diagnostics.report(unreadable(container.place_of(item), &why));
            graph.merge(own.map_err(report).unwrap_or_default())
        });
        match all.first() {
            _ if graph.classes > 0 || program.diagnostics.has_errors() => Ok(graph),
            Some((package, ..)) => Err(Diagnostic::error(
                "no class is judged: `for-packages` matches none of the inputs",
            )
            .help(format!("they have packages such as `{package}`"))),
            None => Err(Diagnostic::error("no class is judged: the inputs hold none")
                .help("compile first, and name the folder or jar of class files")),
        }
    }

    fn of_class(bytes: &[u8], package: &str, scope: Scope<'_, '_>) -> Result<Self> {
        let file = ClassFile::parse(bytes)?;
        if let Some(original) = undo::original(&file)? {
            return Self::of_class(&original, package, scope);
        }
        let class = file.name()?;
        let mut collector = Collector::new(&file, scope, &class, package);
        edges::walk(&file, &mut collector)?;
        Ok(Self { classes: scope.rules.judges(package).into(), ..collector.finish() })
    }

    /// `uses` counts for the package that is named like the module, and `provides` for the provider.
    fn of_module(bytes: &[u8], scope: Scope<'_, '_>, reads_all: bool) -> Result<Self> {
        let file = ClassFile::parse(bytes)?;
        let name = module::name(&file)?.unwrap_or_default();
        let services = module::services(&file)?;
        let mut all = Vec::new();
        for service in services.used {
            let class = format!("{}/module-info", internal_name(&name));
            all.push((class, service, "as a service that the module uses"));
        }
        for (service, providers) in services.provided {
            for provider in providers {
                let class = file.pool.class(provider)?.into_owned();
                all.push((class, service, "as a service that its module provides with it"));
            }
        }
        let mut graph = Self::default();
        for (class, service, way) in all {
            let package = binary_name(package_of(&class));
            if reads_all || scope.rules.judges(&package) {
                let mut collector = Collector::new(&file, scope, &class, &package);
                collector.edge(&file.pool.class(service)?, Place::default(), &way);
                graph = graph.merge(collector.finish());
            }
        }
        Ok(graph)
    }

    pub(crate) fn judged_packages(&self, rules: &Rules) -> impl Iterator<Item = &str> {
        self.packages.keys().map(String::as_str).filter(|package| rules.judges(package))
    }

    fn merge(mut self, other: Self) -> Self {
        self.classes += other.classes;
        self.edges.extend(other.edges);
        self.forbidden.extend(other.forbidden);
        for (package, examples) in other.packages {
            let known = self.packages.entry(package).or_default();
            examples
                .into_iter()
                .for_each(|(target, example)| _ = known.entry(target).or_insert(example));
        }
        self
    }

    /// Each pair of packages, with its example.
    pub(crate) fn pairs(&self) -> impl Iterator<Item = (&str, &str, &Edge)> {
        self.packages.iter().flat_map(|(from, targets)| {
            targets.iter().map(move |(to, example)| (from.as_str(), to.as_str(), example))
        })
    }
}
