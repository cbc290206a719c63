//! Errors and warnings, gathered from any thread and listed in one fixed order.

use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, MutexGuard, PoisonError};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Warning,
    Error,
}

/// One problem. Those that differ only in their `subjects` are reported as one.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Diagnostic {
    pub severity: Severity,
    pub place: Option<String>,
    pub message: Box<str>,
    pub help: Option<String>,
    /// Some of the user's text, cut where the problem is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub quote: Option<Box<[String; 2]>>,
    /// How the subjects relate to the problem, such as "used by".
    pub relation: &'static str,
    pub subjects: BTreeSet<String>,
}

impl Diagnostic {
    pub fn error(message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            place: None,
            message: message.into().into(),
            help: None,
            quote: None,
            relation: "used by",
            subjects: BTreeSet::new(),
        }
    }

    pub fn warning(message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(message) }
    }

    pub fn at(self, place: impl ToString) -> Self {
        Self { place: Some(place.to_string()), ..self }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    pub fn quote(self, text: &str, offset: usize) -> Self {
        const SHOWN: usize = 60;
        let (start, end) = (
            text.floor_char_boundary(offset.saturating_sub(SHOWN)),
            text.ceil_char_boundary(offset + SHOWN),
        );
        let dots = |is_cut: bool| if is_cut { "..." } else { "" };
        let parts =
            [[dots(start > 0), &text[start..offset]], [&text[offset..end], dots(end < text.len())]];
        Self {
            quote: Some(parts.map(|part| part.concat().replace(char::is_whitespace, " ")).into()),
            ..self
        }
    }

    pub fn subject(mut self, relation: &'static str, subject: impl Into<String>) -> Self {
        self.relation = relation;
        self.subjects.insert(subject.into());
        self
    }

    pub fn used_by(self, user: impl Into<String>) -> Self {
        self.subject("used by", user)
    }
}

#[derive(Default)]
pub struct Diagnostics(Mutex<BTreeMap<Diagnostic, BTreeSet<String>>>);

impl Diagnostics {
    pub fn report(&self, mut diagnostic: Diagnostic) {
        let subjects = std::mem::take(&mut diagnostic.subjects);
        self.lock().entry(diagnostic).or_default().extend(subjects);
    }

    pub fn is_empty(&self) -> bool {
        self.lock().is_empty()
    }

    pub fn has_errors(&self) -> bool {
        self.lock().keys().any(|diagnostic| diagnostic.severity == Severity::Error)
    }

    /// Warnings, then errors, each ordered by place.
    pub fn take(&self) -> Vec<Diagnostic> {
        let all = std::mem::take(&mut *self.lock());
        let mut all: Vec<_> =
            all.into_iter().map(|(rest, subjects)| Diagnostic { subjects, ..rest }).collect();
        all.sort_by_cached_key(|diagnostic| {
            let place = diagnostic.place.as_deref().unwrap_or_default();
            let line =
                place.rsplit_once(':').and_then(|(file, line)| Some((file, line.parse().ok()?)));
            let (file, line): (_, usize) = line.unwrap_or((place, 0));
            (diagnostic.severity, file.to_owned(), line)
        });
        all
    }

    fn lock(&self) -> MutexGuard<'_, BTreeMap<Diagnostic, BTreeSet<String>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
