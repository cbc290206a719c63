//! `data/hooks.toml` and `data/scheduling.toml`: the methods that are events in themselves.

use crate::hook::Hook;
use serde::Deserialize;
use std::sync::LazyLock;

/// Names that may each have one `*`, and for a class a `+` at the end.
#[derive(Default, Deserialize)]
#[serde(from = "String")]
pub(crate) struct Names(Vec<Name>);

struct Name {
    start: Box<str>,
    /// What follows the `*`, if there is one.
    end: Option<Box<str>>,
    has_subtypes: bool,
}

impl From<String> for Names {
    fn from(text: String) -> Self {
        let name = |word: &str| {
            let plain = word.trim_end_matches('+');
            let (start, end) = plain.split_once('*').map_or((plain, None), |(a, b)| (a, Some(b)));
            Name { start: start.into(), end: end.map(Into::into), has_subtypes: plain != word }
        };
        Self(text.split_whitespace().map(name).collect())
    }
}

impl Name {
    fn fits(&self, name: &str) -> bool {
        match &self.end {
            None => *self.start == *name,
            Some(end) => name.strip_prefix(&*self.start).is_some_and(|rest| rest.ends_with(&**end)),
        }
    }
}

impl Names {
    pub(crate) fn has(&self, name: &str) -> bool {
        self.0.iter().any(|known| known.fits(name))
    }

    pub(crate) fn has_subtypes(&self) -> bool {
        self.0.iter().any(|known| known.has_subtypes)
    }

    pub(crate) fn has_supertype(&self, name: &str) -> bool {
        self.0.iter().any(|known| known.has_subtypes && known.fits(name))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn starts(&self, text: &str) -> bool {
        self.is_empty() || self.0.iter().any(|known| text.starts_with(&*known.start))
    }
}

#[derive(Default, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct HookList(pub(crate) Vec<Hook>);

impl TryFrom<String> for HookList {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        // The table lasts as long as the process.
        Hook::parse_all(text.leak()).map(Self).ok_or("this is no call of a hook")
    }
}

/// The code that gets a row's hooks.
#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Code {
    #[default]
    Any,
    /// All but the JDK.
    Program,
    /// Own code whose races are not accepted.
    Own,
    /// The same, unless the first operand is a new object that is not yet shared.
    OwnShared,
    /// A loop in own code.
    OwnLoop,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Row {
    pub(crate) classes: Names,
    /// The classes that are taken out of `classes`.
    pub(crate) except: Names,
    methods: Names,
    except_methods: Names,
    descriptor: Names,
    gives: String,
    pub(crate) from: Code,
    /// The only classes whose calls get the hooks, if it names any.
    pub(crate) within: Names,
    /// The classes whose calls are left alone.
    pub(crate) except_within: Names,
    /// The row applies only to a class whose `lock()` calls a method of such a name.
    pub(crate) if_lock_calls: Names,
    /// Whether `$0` is the first parameter of a static method, and not a receiver.
    r#static: bool,
    pub(crate) quiet: bool,
    pub(crate) unscheduled: bool,
    pub(crate) entry: HookList,
    pub(crate) returns: HookList,
    pub(crate) throws: HookList,
    pub(crate) before: HookList,
    pub(crate) after: HookList,
    pub(crate) instead: HookList,
}

impl Row {
    /// Such a row is not about a static method that happens to have the same name.
    pub(crate) fn needs_receiver(&self) -> bool {
        let lists = [&self.entry, &self.returns, &self.before, &self.after];
        !self.r#static && lists.iter().flat_map(|list| &list.0).any(Hook::takes_receiver)
    }

    /// Whether it makes all of a class unscheduled.
    pub(crate) fn leaves_out(&self, class: &str) -> bool {
        self.unscheduled && self.classes.has(class) && self.methods.has("")
    }

    pub(crate) fn has_method(&self, name: &str, descriptor: &str) -> bool {
        self.methods.has(name)
            && !self.except_methods.has(name)
            && self.descriptor.starts(descriptor)
            && descriptor.ends_with(&self.gives)
    }
}

/// Each file explains the lists that it has.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Table {
    patched: String,
    pub(crate) unguarded: Names,
    pub(crate) views: Names,
    pub(crate) silent: Names,
    pub(crate) relaxed: Names,
    pub(crate) leaf_locks: Names,
    pub(crate) inside: Vec<Row>,
    pub(crate) call: Vec<Row>,
}

pub(crate) static TABLE: LazyLock<Table> = LazyLock::new(|| {
    toml::from_str(include_str!("../data/hooks.toml")).expect("the table of hooks is valid")
});

pub(crate) static SCHEDULING: LazyLock<Table> = LazyLock::new(|| {
    toml::from_str(include_str!("../data/scheduling.toml")).expect("the table of hooks is valid")
});

/// The packages of `java.base` that get the scheduler's hooks ahead of time, such as `java/util`.
pub fn patched_packages() -> Vec<&'static str> {
    SCHEDULING.patched.split_whitespace().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_star_stands_for_any_part_of_a_name() {
        let names = Names::from("get*Volatile *netty/Loop+ put".to_owned());
        assert!(names.has("getIntVolatile") && names.has("put") && !names.has("putInt"));
        assert!(names.has_supertype("shaded/io/netty/Loop") && !names.has_supertype("put"));
    }

    #[test]
    fn a_row_has_only_the_hooks_of_its_kind() {
        let is_empty = |hooks: [&HookList; 2]| hooks.iter().all(|list| list.0.is_empty());
        for table in [&*TABLE, &*SCHEDULING] {
            for row in &table.inside {
                assert!(is_empty([&row.before, &row.after]) && row.instead.0.is_empty());
            }
            for row in &table.call {
                assert!(is_empty([&row.entry, &row.returns]) && !row.quiet && !row.unscheduled);
            }
        }
    }
}
