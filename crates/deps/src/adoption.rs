//! Today's graph as rules, as a drawing, and as a list.

use crate::rules::as_written;
use crate::rules::shown;
use crate::{Graph, Rules};
use std::collections::BTreeSet;
use threadcheck_reader::Diagnostic;
use threadcheck_reader::text::printable;

impl Graph {
    /// TOML to append to the configuration, with which the classes pass as they are.
    pub fn as_rules(&self, rules: &Rules) -> Result<String, Diagnostic> {
        if !rules.check.is_empty() {
            return Err(Diagnostic::error("the configuration has [[deps.check]] entries already")
                .help("remove them first, or write another file with --config"));
        }
        let quoted = |package: &str| toml::Value::from(as_written(package)).to_string();
        let mut text = String::from(if rules.are_stated {
            ""
        } else {
            "[deps]\nfor-packages = [\"*\"]\nalways-allowed = [\"java.*\"]\n"
        });
        for (package, targets) in &self.packages {
            let needed = targets.keys().filter(|target| rules.needs_permission(package, target));
            let lines: String = needed.map(|target| format!("  {},\n", quoted(target))).collect();
            if !lines.is_empty() {
                let package = quoted(package);
                text += &format!(
                    "\n[[deps.check]]\npackage = {package}\nmay-depend-on = [\n{lines}]\n"
                );
            }
        }
        Ok(text)
    }

    /// Graphviz's DOT, without what is always allowed.
    pub fn dot(&self, rules: &Rules) -> String {
        let quoted = |package: &str| {
            format!("\"{}\"", printable(shown(package)).replace('\\', "\\\\").replace('"', "\\\""))
        };
        let mut text =
            String::from("digraph packages {\n  rankdir=LR;\n  node [shape=box, style=dashed];\n");
        text.extend(
            self.judged_packages(rules)
                .map(|package| format!("  {} [style=solid];\n", quoted(package))),
        );
        let needed = self.pairs().filter(|(from, to, _)| rules.needs_permission(from, to));
        let forbidden =
            BTreeSet::from_iter(self.forbidden.iter().map(|(from, to)| (&**from, &**to)));
        let needed = BTreeSet::from_iter(needed.map(|(from, to, _)| (from, to)));
        for &(from, to) in needed.union(&forbidden) {
            let mark = if forbidden.contains(&(from, to)) {
                " [color=red, fontcolor=red, penwidth=2, label=forbidden]"
            } else {
                ""
            };
            text += &format!("  {} -> {}{mark};\n", quoted(from), quoted(to));
        }
        text + "}\n"
    }

    pub fn list(&self) -> String {
        self.edges.iter().map(|edge| printable(&edge.describe()) + "\n").collect()
    }
}
