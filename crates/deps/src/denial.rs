//! One `[[deps.forbid]]` entry, which wins over any permission.

use crate::rules::{Index, Packages};
use serde::Deserialize;
use threadcheck_reader::Program;
use threadcheck_reader::descriptor::{binary_name, package_of};
use threadcheck_reader::resolve::Resolver;

/// A method or field, with all its overloads.
struct Member {
    class: String,
    name: String,
}

#[derive(Default, Deserialize)]
#[serde(try_from = "Vec<String>")]
struct Targets {
    /// A name without `*` may be a package's or a class's.
    names: Index,
    members: Vec<Member>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Denial {
    pub(crate) package: Packages,
    must_not_depend_on: Targets,
    pub(crate) because: Option<String>,
}

/// People write a nested class's name with `$` or with a dot.
fn dotted(class: &str) -> String {
    class.replace(['/', '$'], ".")
}

impl TryFrom<Vec<String>> for Targets {
    type Error = String;

    fn try_from(given: Vec<String>) -> Result<Self, String> {
        let (mut names, mut members) = (Vec::new(), Vec::new());
        for text in given {
            let Some((class, name)) = text.split_once('#') else {
                names.push(Packages::try_from(text.replace('$', "."))?);
                continue;
            };
            let (class, name) = (class.trim(), name.trim());
            let is_plain =
                |part: &str| !part.is_empty() && !part.contains(['*', '#', '(', ' ', '/']);
            if !is_plain(class) || !is_plain(name) || name.contains('.') {
                return Err(format!("`{text}` is no member: write `a.b.Class#name`"));
            }
            members.push(Member { class: class.into(), name: name.into() });
        }
        Ok(Self { names: Index::new(&names), members })
    }
}

impl Denial {
    /// Both are internal names. A rule about packages leaves a class its own package.
    pub(crate) fn has_class(&self, from: &str, to: &str) -> bool {
        let (names, package) = (&self.must_not_depend_on.names, package_of(to));
        let mut enclosing = to.match_indices('$').map(|(at, _)| &to[..at]).chain([to]);
        let is_inside = |class: &str| {
            from.strip_prefix(class).is_some_and(|rest| rest.is_empty() || rest.starts_with('$'))
        };
        package != package_of(from) && names.has(&dotted(package))
            || enclosing.any(|class| names.has_exactly(&dotted(class)) && !is_inside(class))
    }

    /// The member as the rule names it. A use through a subclass counts too.
    pub(crate) fn member(&self, program: &Program<'_>, owner: &str, name: &str) -> Option<String> {
        let is_owner = |member: &&Member| {
            let inherits = || {
                let class = program.class_named(&member.class);
                class.is_some_and(|class| program.is_subtype(owner, &class.name))
            };
            dotted(owner) == dotted(&member.class) || name != "<init>" && inherits()
        };
        let mut named = self.must_not_depend_on.members.iter().filter(|member| member.name == name);
        named.find(is_owner).map(|member| format!("{}#{name}", member.class))
    }

    /// Says which members their classes, as far as those are known, do not have.
    pub(crate) fn misspelt(&self, program: &Program<'_>) -> Vec<String> {
        let lacking = |Member { class, name }: &Member| {
            let class = program.class_named(class)?;
            let above = program.ancestors(class);
            let mut members = above
                .into_iter()
                .chain([class])
                .flat_map(|class| class.methods.iter().chain(&class.fields));
            (!members.any(|member| member.name() == name))
                .then(|| format!("{} has no member `{name}`", binary_name(&class.name)))
        };
        self.must_not_depend_on.members.iter().filter_map(lacking).collect()
    }
}
