//! What a call into the JDK does, as `data/jdk.toml` says.

use crate::World;
use crate::ir::Symbol;
use rustc_hash::FxHashMap;
use serde::Deserialize;
use std::cell::RefCell;
use threadcheck_reader::class::Flags;
use threadcheck_reader::{ClassSummary, NameId, descriptor};

/// `data/jdk.toml` explains each.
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
    Opaque,
}

#[derive(Clone, Copy)]
pub(crate) struct Model {
    pub(crate) effect: Effect,
    pub(crate) only_reads: bool,
}

impl Model {
    pub(crate) fn is_pure(self) -> bool {
        matches!(self.effect, Effect::Pure | Effect::Passes)
    }
}

/// The reference parameters that a method may have, for a rule to apply.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Takes {
    #[default]
    Anything,
    Values,
    Objects,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Rule {
    effect: Effect,
    classes: String,
    #[serde(default)]
    methods: String,
    #[serde(default)]
    takes: Takes,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Models {
    values: String,
    reads: String,
    fresh_iterators: String,
    providers: String,
    rule: Vec<Rule>,
    #[serde(skip)]
    known: RefCell<FxHashMap<Symbol, Model>>,
}

/// Whether one of the words is this name, or a start of it followed by `*`.
fn lists(words: &str, name: &str) -> bool {
    words
        .split_whitespace()
        .any(|word| word.strip_suffix('*').map_or(word == name, |start| name.starts_with(start)))
}

impl Rule {
    fn covers(&self, world: &World<'_>, class: NameId) -> bool {
        self.classes.split_whitespace().any(|word| match word.strip_suffix('+') {
            Some(above) => world.lineage(class).0.contains(&world.id(above)),
            None => lists(word, world.name(class)),
        })
    }
}

impl Models {
    pub(crate) fn has_views(&self, world: &World<'_>, class: NameId) -> bool {
        self.rule.iter().any(|rule| rule.effect == Effect::Views && rule.covers(world, class))
    }

    pub(crate) fn new() -> Self {
        toml::from_str(include_str!("../data/jdk.toml")).expect("the built-in models are valid")
    }

    pub(crate) fn find(&self, world: &World<'_>, method: Symbol) -> Model {
        *self.known.borrow_mut().entry(method).or_insert_with(|| {
            let name = world.name(method.name);
            let is_value = |field: &str| {
                !descriptor::is_reference(field)
                    || descriptor::class_of(field).is_some_and(|c| lists(&self.values, c))
            };
            let applies = |rule: &&Rule| {
                let mut parameters = descriptor::parameters(world.name(method.descriptor));
                (rule.methods.is_empty() || lists(&rule.methods, name))
                    && rule.covers(world, method.owner)
                    && match rule.takes {
                        Takes::Anything => true,
                        Takes::Values => parameters.all(is_value),
                        Takes::Objects => {
                            parameters.all(|p| is_value(p) || p == descriptor::OBJECT)
                        }
                    }
            };
            let effect = self.rule.iter().find(applies).map_or(Effect::Forks, |rule| rule.effect);
            // Values give arrays and streams too, which are the JDK's and can change.
            let result = descriptor::result(world.name(method.descriptor));
            let gives_more = effect == Effect::Pure && result.ends_with("Stream;");
            Model {
                effect: if gives_more { Effect::Shares } else { effect },
                only_reads: lists(&self.reads, name),
            }
        })
    }
}

impl World<'_> {
    pub(crate) fn makes_iterator(&self, method: Symbol) -> bool {
        matches!(self.name(method.name), "iterator" | "listIterator")
    }

    pub(crate) fn has_fresh_iterators(&self, class: NameId) -> bool {
        lists(&self.models.fresh_iterators, self.name(class))
    }

    /// Whether the JDK may make an object of this class from its name alone.
    pub(crate) fn is_provider(&self, class: NameId) -> bool {
        let is_listed = |&above: &NameId| {
            self.is_library(above) && lists(&self.models.providers, self.name(above))
        };
        let can_be_made = |class: &ClassSummary| {
            class.flags.any(Flags::PUBLIC)
                && !class.flags.any(Flags::ABSTRACT)
                && class.method_index("<init>", "()V").is_some()
        };
        self.lineage(class).0.iter().any(is_listed)
            && self.program.class_by_id(class).is_some_and(can_be_made)
    }

    /// Whether this is the type of a string or a box.
    pub fn is_value_type(&self, field: &str) -> bool {
        let class = descriptor::class_of(field).filter(|&class| class != "java/lang/Class");
        class.is_some_and(|class| lists(&self.models.values, class))
    }
}
