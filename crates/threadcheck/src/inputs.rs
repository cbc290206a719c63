//! The arguments that say which classes to read and which contracts apply.

use clap::Args;
use std::ffi::OsString;
use std::path::PathBuf;
use threadcheck_engine as engine;
use threadcheck_reader::Diagnostic;

#[derive(Args)]
#[command(next_help_heading = "Contracts")]
pub(crate) struct Sources {
    /// Classes that are read and never written, as for `java -cp`, or @FILE with such a list
    #[arg(long, visible_alias = "cp", alias = "class-path", value_name = "PATH")]
    classpath: Vec<OsString>,
    /// An XML file of contracts, for code without annotations
    #[arg(long, value_name = "FILE")]
    contracts: Vec<PathBuf>,
    #[arg(long, value_name = "NAME", value_delimiter = ',', help = preset_help())]
    preset: Vec<String>,
    /// Apply rules only in these: CLASS or CLASS#METHOD, with * and **
    #[arg(long, value_name = "PATTERN")]
    include: Vec<String>,
    /// Apply no rules in these
    #[arg(long, value_name = "PATTERN")]
    exclude: Vec<String>,
    /// The configuration [default: the nearest threadcheck.toml, from the current folder up]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    #[arg(long, hide = true)]
    also_at_calls: bool,
}

/// Where a program starts.
#[derive(Args)]
#[group(multiple = false)]
pub(crate) struct Start {
    /// The class whose `main` method starts the program
    #[arg(long, value_name = "CLASS")]
    main: Option<String>,
    /// A method without parameters that starts it instead; `explore` also takes a JUnit test or class
    #[arg(long, value_name = "CLASS#METHOD")]
    test: Option<String>,
}

impl Start {
    pub(crate) fn is_given(&self) -> bool {
        self.main.is_some() || self.test.is_some()
    }

    /// As [`Self::parse`], with "" for the method if `--test` names only a class.
    pub(crate) fn parse_with_whole_classes(&self) -> Result<(String, Option<String>), Diagnostic> {
        match self.test.as_ref().filter(|test| !test.contains('#')) {
            Some(class) => Ok((class.trim().into(), Some(String::new()))),
            None => self.parse(),
        }
    }

    /// The class, and the method if it is not `main`.
    pub(crate) fn parse(&self) -> Result<(String, Option<String>), Diagnostic> {
        match (&self.main, self.test.as_ref().map(|test| test.split_once('#'))) {
            (Some(class), _) => Ok((class.trim().into(), None)),
            (_, Some(Some((class, method)))) => {
                Ok((class.trim().into(), Some(method.trim().trim_end_matches("()").into())))
            }
            _ => Err(Diagnostic::error("the program's start is not named")
                .help("pass --main CLASS, or --test CLASS#METHOD")),
        }
    }
}

impl Sources {
    pub(crate) fn to_engine(&self) -> engine::Sources {
        engine::Sources {
            detect: None,
            config: self.config.clone(),
            classpath: self.classpath.clone(),
            contracts: self.contracts.clone(),
            presets: self.preset.clone(),
            monitors: Vec::new(),
            include: self.include.clone(),
            exclude: self.exclude.clone(),
            own: Vec::new(),
            also_at_calls: self.also_at_calls,
        }
    }
}

fn preset_help() -> String {
    format!("Ready-made rules: {}", threadcheck_contracts::PRESETS.map(|(name, _)| name).join(", "))
}
