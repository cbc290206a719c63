//! `--include` and `--exclude`: where checks may be put.

use crate::Config;
use crate::pattern::Pattern;
use crate::pattern_index::PatternIndex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use threadcheck_reader::Diagnostic;

/// `CLASS` or `CLASS#METHOD`.
struct Filter {
    text: String,
    class: Pattern,
    method: Option<Pattern>,
    matched: AtomicBool,
}

impl Filter {
    fn new(text: &str) -> Self {
        let (class, method) = text.split_once('#').map_or((text, None), |(c, m)| (c, Some(m)));
        Self {
            text: text.into(),
            class: Pattern::new(class),
            method: method.map(Pattern::new),
            matched: false.into(),
        }
    }

    fn covers_method(&self, method: &str) -> bool {
        self.method.as_ref().is_none_or(|pattern| pattern.matches(method))
    }
}

struct Filters {
    all: Vec<Filter>,
    by_class: PatternIndex,
}

impl Filters {
    fn new(texts: &[String]) -> Self {
        let all: Vec<_> = texts.iter().map(|text| Filter::new(text)).collect();
        Self { by_class: PatternIndex::new(all.iter().map(|filter| &filter.class)), all }
    }

    fn on(&self, class: &str) -> Vec<&Filter> {
        let candidates = self.by_class.candidates(class).map(|index| &self.all[index]);
        candidates.filter(|filter| filter.class.matches(class)).collect()
    }

    fn unmatched(&self) -> impl Iterator<Item = String> {
        let unmatched = self.all.iter().filter(|filter| !filter.matched.load(Relaxed));
        unmatched.map(|filter| format!("the filter `{}` matches no class", filter.text))
    }
}

pub struct Selection {
    include: Filters,
    exclude: Filters,
}

impl Selection {
    pub fn new(config: &Config) -> Self {
        Self { include: Filters::new(&config.include), exclude: Filters::new(&config.exclude) }
    }

    /// That of the classes which `own` names. With no pattern it has none.
    pub fn of_own_code(config: &Config) -> Option<Self> {
        let selection = Self { include: Filters::new(&config.own), exclude: Filters::new(&[]) };
        (!config.own.is_empty()).then_some(selection)
    }

    pub fn has_class(&self, class: &str) -> bool {
        let including = self.include.on(class);
        let excluding = self.exclude.on(class);
        for filter in including.iter().chain(&excluding) {
            if !filter.matched.load(Relaxed) {
                filter.matched.store(true, Relaxed);
            }
        }
        (self.include.all.is_empty() || !including.is_empty())
            && excluding.iter().all(|filter| filter.method.is_some())
    }

    pub fn has_method(&self, class: &str, method: &str) -> bool {
        let is_included = || self.include.on(class).iter().any(|f| f.covers_method(method));
        (self.include.all.is_empty() || is_included()) && !self.excludes_method(class, method)
    }

    /// Whether `--exclude` names the class, or any method of it.
    pub(crate) fn excludes_any_of(&self, class: &str) -> bool {
        !self.exclude.on(class).is_empty()
    }

    pub(crate) fn excludes_class(&self, class: &str) -> bool {
        self.exclude.on(class).iter().any(|filter| filter.method.is_none())
    }

    pub(crate) fn excludes_method(&self, class: &str, method: &str) -> bool {
        self.exclude.on(class).iter().any(|filter| filter.covers_method(method))
    }

    /// A mistyped `--include` leaves code unchecked, and a mistyped `--exclude` does not.
    pub fn unmatched(&self) -> impl Iterator<Item = Diagnostic> {
        let help = "a filter is CLASS or CLASS#METHOD; `*` stays within one part of a name, and `**` crosses parts";
        let included = self.include.unmatched().map(Diagnostic::unchecked);
        let excluded = self.exclude.unmatched().map(Diagnostic::warning);
        included.chain(excluded).map(move |warning| warning.help(help))
    }
}
