//! What a JVM is asked to do, in the order in which `Main.java` reads it.

use crate::discovery::Test;
use crate::message::Message;
use crate::search::Search;
use std::time::Duration;

pub(crate) enum Work {
    /// The subtree below these choices. See [`crate::tree`].
    Tree(Vec<Vec<i32>>),
    /// Random schedules, from this seed on.
    Sample(u64),
    /// Tries at a schedule of version 1, from this seed on.
    Retrace(Vec<i32>, u64),
    /// Its turns and its wakes.
    Replay(Vec<i32>, Vec<i32>),
}

pub(crate) struct Job<'j> {
    pub(crate) work: Work,
    pub(crate) facts: &'j [String],
    /// See [`crate::schedule::Turns::steps`].
    pub(crate) steps: &'j [String],
    pub(crate) variant: u8,
    /// Which of how many, from 1.
    pub(crate) shard: (u16, u16),
    /// No further schedule starts after so many, or after so long.
    pub(crate) most_schedules: u64,
    pub(crate) slice: Duration,
    /// A schedule that is still running then is given up.
    pub(crate) limit: Duration,
}

/// The JVM reads an `int`.
fn small(number: impl TryInto<i32>) -> i32 {
    number.try_into().unwrap_or(i32::MAX)
}

impl Job<'_> {
    pub(crate) fn encode(&self, search: &Search<'_>, test: &Test) -> Vec<u8> {
        let (mut message, subject) = (Message::default(), search.subject);
        message.text(test.runner.name()).text(&test.class).text(&test.method).text(&test.id);
        message.texts(&subject.arguments);
        let is_replay = matches!(self.work, Work::Replay(..));
        let switches = [
            ("sleep", search.reductions.sleep),
            ("dynamic", search.reductions.dynamic),
            ("outputs", subject.outputs),
            ("races", subject.races),
            ("explain", is_replay),
            ("debug", search.launch.is_debugged()),
        ];
        let switches = switches.iter().filter(|(_, is_on)| *is_on).map(|(name, _)| *name);
        message.texts(switches.chain(self.steps.iter().map(String::as_str))).texts(self.facts);
        message.text(self.variant).text(search.most_steps).text(small(subject.long_timeout_millis));
        message.text(self.shard.0 - 1).text(self.shard.1).text(small(self.most_schedules));
        message.text(small(self.slice.as_millis())).text(small(self.limit.as_millis()));
        match &self.work {
            Work::Tree(prefix) => {
                message.text("tree").text(prefix.len());
                prefix.iter().fold(&mut message, |message, node| message.numbers(node))
            }
            Work::Sample(seed) => message.text("sample").text(seed % (1 << 30)),
            Work::Retrace(threads, seed) => {
                message.text("retrace").numbers(threads).text(small(*seed))
            }
            Work::Replay(turns, wakes) => message.text("replay").numbers(turns).numbers(wakes),
        }
        .encode()
    }
}
