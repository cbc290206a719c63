//! Puts one confirmed failure into words.

use crate::reply::{Frame, Kind, Step, Words};
use threadcheck_report::{Finding, count};

/// Text shows the end of an interleaving, unless it is asked for all.
const STEPS_SHOWN: usize = 40;

impl Frame {
    fn short(&self) -> String {
        match self.source.as_ref().zip(self.line) {
            Some((source, line)) => format!("{source}:{line}"),
            None => format!("{}.{}", self.class, self.method),
        }
    }
}

impl Step {
    fn deed(&self) -> String {
        match &self.at {
            Some(frame) => format!("{} ({})", self.action, frame.short()),
            None => self.action.clone(),
        }
    }
}

impl Words {
    fn interleaving(&self, in_full: bool) -> Vec<String> {
        let hidden = if in_full { 0 } else { self.trace.len().saturating_sub(STEPS_SHOWN) };
        let mut lines =
            Vec::from_iter((!self.trace.is_empty()).then(|| "after these steps:".into()));
        if hidden > 0 {
            lines.push(format!("  ... {}; --verbose shows all", count(hidden, "earlier step")));
        }
        let shown = &self.trace[hidden..];
        let width = shown.iter().map(|step| step.thread.chars().count()).max().unwrap_or(0);
        lines.extend(shown.iter().map(|step| format!("  {:width$}  {}", step.thread, step.deed())));
        lines
    }

    /// `class` is the one that the program starts in.
    pub(crate) fn finding(&self, kind: Kind, class: &str, in_full: bool) -> Finding {
        let Self { subject, thread, text, frames, steps, .. } = self;
        let told =
            Vec::from_iter(steps.iter().map(|step| format!("\"{}\" {}", step.thread, step.deed())));
        let first = text.first().cloned().unwrap_or_default();
        let rest = text.iter().skip(1).map(|line| line.trim_start().into()).collect();
        let (rule, message, mut details) = match kind {
            Kind::Exception => {
                ("uncaught-exception", format!("uncaught {first} on thread \"{thread}\""), rest)
            }
            Kind::Contract => ("contract", first, rest),
            Kind::Race => (
                "data-race",
                format!("data race on {subject}: {}", told.join(", and ")),
                Vec::new(),
            ),
            Kind::Exit => {
                ("exit-status", format!("{} with status {subject}", told.concat()), Vec::new())
            }
            Kind::Deadlock => ("deadlock", "deadlock: no thread can go on".into(), told),
        };
        details.extend(
            frames
                .iter()
                .map(|frame| format!("at {}.{}({})", frame.class, frame.method, frame.short())),
        );
        details.extend(self.interleaving(in_full));
        if self.needs_delay && kind != Kind::Race {
            details.push("in this schedule a thread is slower than a sleep or a timeout, as on a busy machine".into());
        }

        // A thread that only joins another is not where a deadlock is.
        let causes = steps.iter().filter(|step| !step.action.starts_with("joins"));
        let of_steps = causes.chain(steps).find_map(|step| step.at.as_ref());
        let at = frames.first().or(of_steps).cloned();
        let at = at.unwrap_or_else(|| Frame { class: class.into(), ..Frame::default() });
        let about = if kind == Kind::Race {
            let field = subject
                .rsplit_once('#')
                .map_or("", |(_, rest)| rest.trim_start_matches(char::is_numeric));
            format!("{}{field}", subject.split(['#', '[']).next().unwrap_or_default())
        } else {
            let origin = self.origin.as_ref().unwrap_or(&at);
            format!("{subject} in {}.{}", origin.class, origin.method)
        };
        Finding {
            rule: rule.into(),
            message,
            fingerprint: format!("{rule} {}", about.trim_start()),
            class: at.class,
            member: Some(at.method).filter(|method| !method.is_empty()),
            source: at.source,
            line: at.line,
            details,
            data: serde_json::json!({ "stack": frames, "steps": steps, "interleaving": self.trace }),
            ..Finding::default()
        }
    }
}
