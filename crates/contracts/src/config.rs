//! `threadcheck.toml`.

use crate::{AllowedMethod, Detector};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use threadcheck_reader::Diagnostic;
use threadcheck_reader::input::{parse_toml, read_text};

const VERSION: u32 = 1;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Config {
    /// The file, for messages.
    #[serde(skip)]
    pub(crate) place: String,
    /// Check every contract at its call sites too, so that a test reaches each call in a program.
    #[serde(skip)]
    pub also_at_calls: bool,
    /// The supertypes of classes with guarded members, where those are not among the inputs.
    #[serde(skip)]
    pub above_guards: Vec<String>,
    version: Option<u32>,
    /// Another command's table.
    #[serde(rename = "deps")]
    _deps: serde::de::IgnoredAny,
    pub build: BuildSettings,
    pub classpath: Vec<PathBuf>,
    pub contracts: Vec<PathBuf>,
    pub presets: Vec<String>,
    pub monitors: Vec<String>,
    pub proved_by_hand: Vec<String>,
    pub include: Vec<String>,
    pub exclude: Vec<String>,
    /// Classes that count as own code under the agent, wherever they are loaded from.
    pub own: Vec<String>,
    /// The detectors that run under the agent. Without the key, all do.
    pub detect: Option<Vec<Detector>>,
    /// Regular expressions for the names of threads that must not block.
    pub non_blocking_threads: Vec<String>,
    /// Methods during which such a thread may block.
    pub allow_blocking_in: Vec<AllowedMethod>,
    /// Whether the agent sees where threads block, so that no preset has to guess that from calls.
    #[serde(skip)]
    pub sees_blocking: bool,
    pub ui_thread: Option<String>,
    pub(crate) guard_volatile_reads: Option<bool>,
    pub(crate) library_annotations: Option<bool>,
    pub(crate) annotation: Vec<AnnotationMapping>,
    pub(crate) family: Vec<Family>,
    pub(crate) lock: Vec<LockType>,
    /// Annotation types that state no rule, so that it does not matter if they are missing.
    pub(crate) ignore_annotations: Vec<String>,
    /// Methods that fill in their own object before it is shared, as a constructor does.
    pub(crate) initialisers: Vec<String>,
    /// Methods whose new objects are not shared until they return.
    pub(crate) factories: Vec<String>,
}

/// What the Maven and Gradle plugins do.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct BuildSettings {
    pub report: ReportFormat,
    pub allow_unknown: bool,
    /// The tests that the plugins' `explore` runs, as `CLASS` or `CLASS#METHOD`.
    pub explore: Vec<String>,
    pub explore_seconds: Option<NonZero<u32>>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(try_from = "String")]
pub enum ReportFormat {
    #[default]
    Html,
    Json,
    Junit,
    Sarif,
}

impl TryFrom<String> for ReportFormat {
    type Error = String;

    fn try_from(written: String) -> Result<Self, String> {
        match &*written.trim().to_ascii_lowercase() {
            "html" => Ok(Self::Html),
            "json" => Ok(Self::Json),
            "junit" => Ok(Self::Junit),
            "sarif" => Ok(Self::Sarif),
            _ => Err(format!("`{written}` is no format: write html, json, junit or sarif")),
        }
    }
}

impl ReportFormat {
    /// That of a file's name.
    pub fn ending(self) -> &'static str {
        match self {
            Self::Html => "html",
            Self::Json => "json",
            Self::Junit => "xml",
            Self::Sarif => "sarif",
        }
    }
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct AnnotationMapping {
    pub(crate) r#type: String,
    pub(crate) means: Means,
    #[serde(default)]
    pub(crate) values: BTreeMap<String, toml::Value>,
    /// A member of strings, each of which becomes the `value` of one contract.
    pub(crate) each: Option<String>,
    #[serde(default)]
    pub(crate) when: BTreeMap<String, toml::Value>,
    #[serde(default)]
    pub(crate) unless: BTreeMap<String, toml::Value>,
    pub(crate) family: Option<String>,
}

/// What a mapped annotation stands for.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(from = "String")]
pub(crate) enum Means {
    Nothing,
    /// It states a rule that threadcheck cannot check.
    Unknown,
    /// It describes code, and states nothing that could be tested at one place.
    Claim,
    GuardedBy,
    /// The checker annotation of this name.
    Checker(String),
}

impl From<String> for Means {
    fn from(written: String) -> Self {
        let name = written.trim().trim_start_matches('@');
        match name.to_ascii_lowercase().as_str() {
            "nothing" => Self::Nothing,
            "unknown" => Self::Unknown,
            "claim" => Self::Claim,
            "guarded-by" => Self::GuardedBy,
            _ => Self::Checker(name.into()),
        }
    }
}

/// Annotations that follow the same rules of inheritance and placement.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Family {
    pub name: String,
    pub(crate) combine: String,
    #[serde(default)]
    pub(crate) nearest_wins: bool,
    /// Whether a method may run wherever its own, its class's or an inherited rule allows.
    #[serde(default)]
    pub(crate) unites: bool,
    /// Whether overrides and lambdas have the rule. If not, calls of an abstract method have.
    #[serde(default = "yes")]
    pub(crate) inherited: bool,
    #[serde(default = "methods_and_constructors")]
    pub(crate) class_covers: Vec<Covered>,
    pub(crate) on_fields: Option<OnFields>,
}

/// What a rule on a class is passed to.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Covered {
    Methods,
    Overrides,
    Constructors,
    Fields,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum OnFields {
    Accesses,
    Writes,
}

fn yes() -> bool {
    true
}

fn methods_and_constructors() -> Vec<Covered> {
    vec![Covered::Methods, Covered::Constructors]
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct LockType {
    pub(crate) r#type: String,
    /// Without it, the lock cannot be asked.
    pub(crate) is_held: Option<String>,
    /// Whether the answer is about the current thread, as opposed to any.
    #[serde(default = "yes")]
    pub(crate) has_owner: bool,
}

impl Config {
    /// Paths in the file are relative to its folder.
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        let mut config = Self::parse(&read_text(path)?, &path.display().to_string())?;
        for file in config.classpath.iter_mut().chain(&mut config.contracts) {
            *file = path.with_file_name("").join(&file);
        }
        Ok(config)
    }

    pub(crate) fn parse(text: &str, place: &str) -> Result<Self, Diagnostic> {
        let config: Self = parse_toml(text, place)?;
        match config.version {
            None | Some(VERSION) => Ok(Self { place: place.into(), ..config }),
            Some(other) => Err(Diagnostic::error(format!(
                "this is version {other} of the configuration format"
            ))
            .at(place)
            .help(format!("this threadcheck reads version {VERSION}"))),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_meaning_may_have_spaces_and_a_word_any_case() {
        for (written, meant) in [
            (" Nothing ", Means::Nothing),
            ("Guarded-By", Means::GuardedBy),
            (" @a.Nothing", Means::Checker("a.Nothing".into())),
        ] {
            let text = format!("[[annotation]]\ntype = 'a.B'\nmeans = '{written}'");
            let config = Config::parse(&text, "test").ok().unwrap();
            assert_eq!(config.annotation[0].means, meant);
        }
    }
}
