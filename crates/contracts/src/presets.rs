//! Reads the rules of the presets and contract files that a configuration names.

use crate::rules::Rules;
use crate::{Config, Planner, suggest, xml};
use threadcheck_reader::Diagnostic;
use threadcheck_reader::input::read_text;

const NO_BLOCKING_UI: &str = "no-blocking-ui";

/// The part of that preset which the blocking detector does not replace: a test's database may be in memory.
const NO_JDBC_UI: &str = include_str!("../data/no-jdbc-ui.xml");

/// Each preset's name and contract file.
pub const PRESETS: [(&str, &str); 3] = [
    ("swing", include_str!("../data/swing.xml")),
    (NO_BLOCKING_UI, include_str!("../data/no-blocking-ui.xml")),
    // It has monitors, and no contracts.
    ("jdk-protocols", "<threadcheck/>"),
];

impl Config {
    pub fn forbids_blocking_ui(&self) -> bool {
        self.presets.iter().any(|name| name.trim().eq_ignore_ascii_case(NO_BLOCKING_UI))
    }
}

impl Planner<'_> {
    pub(crate) fn read_rules(&self) -> Rules {
        let mut rules = Vec::new();
        for name in &self.config.presets {
            let Some((name, text)) =
                PRESETS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name.trim()))
            else {
                let help = suggest(name, PRESETS.map(|(name, _)| name));
                self.report(Diagnostic::error(format!("there is no preset `{name}`")).help(help));
                continue;
            };
            let texts: &[&str] = match *name {
                NO_BLOCKING_UI if self.config.sees_blocking => &[NO_JDBC_UI],
                NO_BLOCKING_UI => &[text, NO_JDBC_UI],
                _ => &[text],
            };
            let place = format!("preset {name}");
            let mut preset =
                Vec::from_iter(texts.iter().flat_map(|text| xml::read(self, text, &place)));
            preset.iter_mut().for_each(|rule| rule.is_preset = true);
            rules.extend(preset);
        }
        for path in &self.config.contracts {
            match read_text(path) {
                Ok(text) => rules.extend(xml::read(self, &text, &path.display().to_string())),
                Err(error) => self.report(error),
            }
        }
        Rules::new(rules)
    }
}
