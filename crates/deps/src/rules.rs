//! The `[deps]` table of `threadcheck.toml`.

use crate::denial::Denial;
use rustc_hash::FxHashMap;
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Display};
use std::path::Path;
use std::sync::OnceLock;
use threadcheck_reader::Diagnostic;
use threadcheck_reader::input::{parse_toml, read_text};
use threadcheck_reader::text::{escape, unescape};

/// `a.b`, `a.b.*` for it and all below it, or `*` for all. The unnamed package is "".
#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Packages {
    name: String,
    with_subpackages: bool,
}

/// In a rule these are slips, or have a meaning. A package that really has one needs `\uXXXX`.
fn is_special(c: char) -> bool {
    "*/,;".contains(c) || c.is_whitespace()
}

/// The text of the rule that names exactly this package.
pub(crate) fn as_written(package: &str) -> String {
    let has_empty_part = package.split('.').any(str::is_empty);
    escape(package, |c| is_special(c) || c == '.' && has_empty_part)
}

impl TryFrom<String> for Packages {
    type Error = String;

    fn try_from(given: String) -> Result<Self, String> {
        let text = given.trim();
        let above = if text == "*" {
            Some("")
        } else {
            text.strip_suffix(".*").filter(|name| !name.is_empty())
        };
        let name = above.unwrap_or(text);
        let is_part = |part: &str| !part.is_empty() && !part.contains(is_special);
        if !name.is_empty() && !name.split('.').all(is_part) {
            return Err(format!(
                "`{given}` is no package: write `a.b`, or `a.b.*` for it and all below it"
            ));
        }
        Ok(Self { name: unescape(name), with_subpackages: above.is_some() })
    }
}

impl Display for Packages {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.with_subpackages, self.name.is_empty()) {
            (true, true) => f.write_str("*"),
            (true, false) => write!(f, "{}.*", self.name),
            (false, _) => f.write_str(shown(&self.name)),
        }
    }
}

impl Packages {
    fn below(name: &str) -> Vec<Self> {
        vec![Self { name: name.into(), with_subpackages: true }]
    }

    /// The entries for these packages in a map by package.
    pub(crate) fn among<'m, V>(&self, map: &'m BTreeMap<String, V>) -> impl Iterator<Item = &'m V> {
        let start = if self.name.is_empty() { String::new() } else { format!("{}.", self.name) };
        let below = self.with_subpackages.then(|| {
            let from_start = map.range(start.clone()..);
            from_start.take_while(move |(package, _)| package.starts_with(&start))
        });
        map.get(&self.name).into_iter().chain(below.into_iter().flatten().map(|(_, value)| value))
    }
}

/// Finds the entries of a list that have a package, in time that does not depend on the list's length.
#[derive(Default)]
pub(crate) struct Index {
    exact: FxHashMap<String, Vec<usize>>,
    with_subpackages: FxHashMap<String, Vec<usize>>,
}

impl Index {
    pub(crate) fn new<'p>(all: impl IntoIterator<Item = &'p Packages>) -> Self {
        let mut index = Self::default();
        for (number, Packages { name, with_subpackages }) in all.into_iter().enumerate() {
            let map =
                if *with_subpackages { &mut index.with_subpackages } else { &mut index.exact };
            map.entry(name.clone()).or_default().push(number);
        }
        index
    }

    fn find<'i>(&'i self, package: &'i str) -> impl Iterator<Item = usize> {
        let ends = package.match_indices('.').map(|(at, _)| at).chain([0, package.len()]);
        let above = ends.filter_map(|end| self.with_subpackages.get(&package[..end]));
        above.chain(self.exact.get(package)).flatten().copied()
    }

    pub(crate) fn has(&self, package: &str) -> bool {
        self.find(package).next().is_some()
    }

    /// Whether an entry has just this name, with or without `.*`.
    pub(crate) fn has_exactly(&self, name: &str) -> bool {
        self.exact.contains_key(name) || self.with_subpackages.contains_key(name)
    }
}

#[derive(Default)]
struct Indexes {
    judged: Index,
    always_allowed: Index,
    checks: Index,
    denials: Index,
    /// For each check.
    permissions: Vec<Index>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Check {
    pub(crate) package: Packages,
    pub(crate) may_depend_on: Vec<Packages>,
}

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Rules {
    /// Whether the file has the table. If not, nothing is forbidden.
    #[serde(skip)]
    pub are_stated: bool,
    pub(crate) for_packages: Vec<Packages>,
    pub(crate) always_allowed: Vec<Packages>,
    pub(crate) forbid_cycles: bool,
    pub(crate) check: Vec<Check>,
    pub(crate) forbid: Vec<Denial>,
    #[serde(skip)]
    indexes: OnceLock<Indexes>,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            are_stated: false,
            for_packages: Packages::below(""),
            always_allowed: Packages::below("java"),
            forbid_cycles: false,
            check: Vec::new(),
            forbid: Vec::new(),
            indexes: OnceLock::new(),
        }
    }
}

impl Rules {
    pub fn read(file: &Path) -> Result<Self, Diagnostic> {
        #[derive(Deserialize)]
        struct File {
            deps: Option<Rules>,
        }
        Ok(parse_toml::<File>(&read_text(file)?, &file.display().to_string())?
            .deps
            .map(|rules| Self { are_stated: true, ..rules })
            .unwrap_or_default())
    }

    fn indexes(&self) -> &Indexes {
        self.indexes.get_or_init(|| Indexes {
            judged: Index::new(&self.for_packages),
            always_allowed: Index::new(&self.always_allowed),
            checks: Index::new(self.check.iter().map(|check| &check.package)),
            denials: Index::new(self.forbid.iter().map(|denial| &denial.package)),
            permissions: self.check.iter().map(|check| Index::new(&check.may_depend_on)).collect(),
        })
    }

    pub(crate) fn judges(&self, package: &str) -> bool {
        self.indexes().judged.has(package)
    }

    /// Whether a dependency needs a check that allows it.
    pub(crate) fn needs_permission(&self, from: &str, to: &str) -> bool {
        from != to && !self.indexes().always_allowed.has(to) && self.judges(from)
    }

    /// The permissions for a dependency: the number of each one's check, and its position there.
    pub(crate) fn permissions<'r>(
        &'r self,
        from: &'r str,
        to: &'r str,
    ) -> impl Iterator<Item = (usize, usize)> {
        let Indexes { checks, permissions, .. } = self.indexes();
        checks
            .find(from)
            .flat_map(move |check| permissions[check].find(to).map(move |at| (check, at)))
    }

    /// The deny rules for the classes of a package, in the order of the file.
    pub(crate) fn denials(&self, package: &str) -> Vec<&Denial> {
        let found = self.indexes().denials.find(package).filter(|_| self.judges(package));
        BTreeSet::from_iter(found).into_iter().map(|number| &self.forbid[number]).collect()
    }

    /// Whether a dependency lacks a permission. With only deny rules, none is needed.
    pub(crate) fn forbids(&self, from: &str, to: &str) -> bool {
        self.are_stated
            && (self.forbid.is_empty() || !self.check.is_empty())
            && self.needs_permission(from, to)
            && self.permissions(from, to).next().is_none()
    }
}

pub(crate) fn shown(package: &str) -> &str {
    if package.is_empty() { "(unnamed)" } else { package }
}
