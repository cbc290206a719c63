//! The one table of what the JDK does, for all the static analyses. Its data is `data/jdk.toml`.

use serde::Deserialize;
use std::sync::LazyLock;
use threadcheck_reader::resolve::Resolver;
use threadcheck_reader::{Program, descriptor};

/// What a call does to objects and threads. Each method has one, and `data/jdk.toml` explains them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Effect {
    Pure,
    Passes,
    Current,
    Touches,
    Waits,
    Interrupts,
    Inspects,
    Keeps,
    Views,
    Copies,
    NewThread,
    Starts,
    Runs,
    Submits,
    Shares,
    Forks,
    Redirects,
    Streams,
    Borrows,
    LoadsClass,
    InitialisesClass,
    GivesClass,
    MakesObject,
    FindsMember,
    UsesMember,
    FindsHandle,
    SharesMember,
    LoadsServices,
    SetsProperty,
    ReadsAnnotations,
    Opaque,
}

/// Something that is known of a method. It may have any number, and `data/jdk.toml` explains them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Fact {
    CallsNoOverride,
    Harmless,
    HarmlessOnValues,
    Returns,
    Absolute,
    UsesKeys,
    FindsMember,
    NeverNull,
    ArrayCopy,
    CopyOf,
    Fill,
    RequireNonNull,
    Ordinal,
    Minimum,
    Maximum,
    RunsOnEventThread,
    RunsOnNewThread,
    RunsInBackground,
    UsesCommonPool,
    ReachesCommonPool,
    CalledOnEventThread,
    CalledInBackground,
    FiresEvents,
    ChangesDocument,
    CalledByDocument,
    RunsAtOnce,
    Executes,
    Exits,
    KeepsThread,
    KeepsNewObject,
    ReturnsArgument,
    RequiresTrue,
    ReadsOptimistically,
    TestsEventThread,
    TestsMonitor,
    TestsLock,
    AsksAboutThread,
    Locks,
    TriesLock,
    Unlocks,
    OnReadSide,
    OnWriteSide,
    OnEitherSide,
    GivesReadSide,
    GivesWriteSide,
    RenamesThread,
    OfSwingComponent,
    FindsField,
    GivesIterator,
    StepsIterator,
    GivesView,
    FillsList,
    ChangesNoCollection,
}

#[derive(Clone, Copy, Default)]
pub struct Facts(u64);

impl Facts {
    pub fn has(self, fact: Fact) -> bool {
        self.0 & 1 << fact as u8 != 0
    }
}

/// The reference parameters that a method may have, for a row to apply.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Takes {
    #[default]
    Anything,
    Strings,
    Values,
    Objects,
}

/// A text of the table, split at its white space.
#[derive(Default, Deserialize)]
#[serde(from = "String")]
pub(crate) struct Words(Vec<Box<str>>);

impl From<String> for Words {
    fn from(text: String) -> Self {
        Self(text.split_whitespace().map(Into::into).collect())
    }
}

impl Words {
    pub(crate) fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|word| &**word)
    }

    /// Whether one of the words is this name, or a start of it followed by `*`.
    pub(crate) fn lists(&self, name: &str) -> bool {
        self.iter().any(|word| fits(word, name))
    }
}

fn fits(word: &str, name: &str) -> bool {
    word.strip_suffix('*').map_or(word == name, |start| name.starts_with(start))
}

/// Says something of the methods that it covers.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Row<T> {
    #[serde(alias = "effect")]
    pub(crate) is: T,
    classes: Words,
    #[serde(default)]
    methods: Words,
    #[serde(default)]
    except: Words,
    #[serde(default)]
    takes: Takes,
    /// How the descriptor starts.
    #[serde(default)]
    descriptor: String,
    /// The classes of which it has to return one, or an array.
    #[serde(default)]
    gives: Words,
    /// A text that the descriptor does not contain.
    without: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Table {
    pub(crate) values: Words,
    pub(crate) reads: Words,
    pub(crate) fresh_iterators: Words,
    pub(crate) views: Words,
    pub(crate) self_contained: Words,
    plain_lists: Words,
    pub(crate) reflective: Words,
    pub(crate) providers: Words,
    pub(crate) rule: Vec<Row<Effect>>,
    fact: Vec<Row<Fact>>,
}

pub(crate) static TABLE: LazyLock<Table> = LazyLock::new(|| {
    toml::from_str(include_str!("../data/jdk.toml")).expect("the table of the JDK is valid")
});

impl<T> Row<T> {
    /// `is_subtype` tells whether the class is of the type with a given name.
    pub(crate) fn covers_class(&self, class: &str, is_subtype: impl Fn(&str) -> bool) -> bool {
        self.classes.iter().any(|word| match word.strip_suffix('+') {
            Some(above) => is_subtype(above),
            None => fits(word, class),
        })
    }

    pub(crate) fn covers_method(&self, name: &str, signature: &str) -> bool {
        let is_value = |field: &str| {
            descriptor::class_of(field).is_some_and(|class| TABLE.values.lists(class))
        };
        let is_taken = |field: &str| match self.takes {
            Takes::Anything => true,
            Takes::Strings => field == descriptor::STRING,
            Takes::Values => is_value(field),
            Takes::Objects => is_value(field) || field == descriptor::OBJECT,
        };
        let is_excepted = |word: &str| match word.split_once('*') {
            Some((start, end)) => name.starts_with(start) && name.ends_with(end),
            None => word == name,
        };
        let result = descriptor::class_of(descriptor::result(signature).trim_start_matches('['));
        (self.methods.0.is_empty() || self.methods.lists(name))
            && !self.except.iter().any(is_excepted)
            && signature.starts_with(&self.descriptor)
            && (self.gives.0.is_empty() || result.is_some_and(|class| self.gives.lists(class)))
            && self.without.as_ref().is_none_or(|text| !signature.contains(text))
            && descriptor::parameters(signature)
                .filter(|field| descriptor::is_reference(field))
                .all(is_taken)
    }
}

/// Whether the objects of a class never change, and hold none of the program's.
pub fn is_value(class: &str) -> bool {
    TABLE.values.lists(class)
}

/// Whether a class is a list or queue that calls no method of its elements.
pub fn is_plain_list(class: &str) -> bool {
    TABLE.plain_lists.lists(class)
}

/// Whether the table states one fact about a method, as a call names it.
pub fn has_fact(
    program: &Program<'_>,
    fact: Fact,
    owner: &str,
    name: &str,
    signature: &str,
) -> bool {
    TABLE.fact.iter().any(|row| {
        row.is == fact
            && row.covers_method(name, signature)
            && row.covers_class(owner, |above| program.is_subtype(owner, above))
    })
}

/// All that the table states about a method, as a call names it.
pub fn facts(program: &Program<'_>, owner: &str, name: &str, signature: &str) -> Facts {
    let lineage = std::cell::LazyCell::new(|| program.lineage_of(owner));
    let is_subtype = |above: &str| lineage.iter().any(|class| class.name == above);
    let rows = TABLE
        .fact
        .iter()
        .filter(|row| row.covers_method(name, signature) && row.covers_class(owner, is_subtype));
    Facts(rows.fold(0, |all, row| all | 1 << row.is as u8))
}

#[derive(Clone, Copy)]
pub(crate) struct Model {
    pub(crate) effect: Effect,
    pub(crate) only_reads: bool,
}

impl Model {
    pub(crate) fn is_pure(self) -> bool {
        matches!(self.effect, Effect::Pure | Effect::Passes | Effect::GivesClass)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stated(fact: Fact, owner: &str, name: &str, signature: &str) -> bool {
        let mut rows = TABLE.fact.iter().filter(|row| row.is == fact);
        rows.any(|row| {
            row.covers_method(name, signature) && row.covers_class(owner, |above| above == owner)
        })
    }

    #[test]
    fn a_row_is_narrowed_by_its_descriptor() {
        let run_async = |signature| {
            stated(
                Fact::RunsInBackground,
                "java/util/concurrent/CompletableFuture",
                "runAsync",
                signature,
            )
        };
        assert!(run_async("(Ljava/lang/Runnable;)V"));
        assert!(!run_async("(Ljava/lang/Runnable;Ljava/util/concurrent/Executor;)V"));
        let value_of =
            |signature| stated(Fact::CallsNoOverride, "java/lang/String", "valueOf", signature);
        assert!(
            value_of("(I)Ljava/lang/String;")
                && !value_of("(Ljava/lang/Object;)Ljava/lang/String;")
        );
    }
}
