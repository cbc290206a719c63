//! Finds the few patterns among thousands that can match a name, without trying each.

use crate::pattern::Pattern;
use daachorse::DoubleArrayAhoCorasick;
use rustc_hash::FxHashMap;
use std::borrow::Cow;

/// With fewer choices that have a wildcard, it is quicker to try them all.
const FEWEST_SEARCHED: usize = 16;

/// A choice with wildcards matches only names that contain each of its literal parts. So it is
/// filed under its rarest part, and one search of a name finds all the parts that it contains.
#[derive(Default)]
pub(crate) struct PatternIndex {
    by_name: FxHashMap<String, Vec<usize>>,
    parts: Option<DoubleArrayAhoCorasick<usize>>,
    /// For each of `parts`, the patterns that are filed under it.
    by_part: Vec<Vec<usize>>,
    always_tried: Vec<usize>,
}

impl PatternIndex {
    pub(crate) fn new<'p>(patterns: impl IntoIterator<Item = &'p Pattern>) -> Self {
        let mut index = Self::default();
        let mut choices = Vec::new();
        let mut frequency = FxHashMap::<&str, usize>::default();
        for (number, pattern) in patterns.into_iter().enumerate() {
            for name in pattern.exact() {
                index.by_name.entry(name.into()).or_default().push(number);
            }
            for parts in pattern.literal_parts() {
                for part in &parts {
                    *frequency.entry(part).or_default() += 1;
                }
                choices.push((number, parts));
            }
        }
        let mut filed = FxHashMap::<&str, Vec<usize>>::default();
        for (number, parts) in &choices {
            match parts.iter().min_by_key(|part| (frequency[*part], usize::MAX - part.len())) {
                Some(part) if choices.len() >= FEWEST_SEARCHED => {
                    filed.entry(part).or_default().push(*number)
                }
                _ => index.always_tried.push(*number),
            }
        }
        if !filed.is_empty() {
            match DoubleArrayAhoCorasick::new(filed.keys()) {
                Ok(parts) => {
                    index.parts = Some(parts);
                    index.by_part = filed.into_values().collect();
                }
                Err(_) => index.always_tried.extend(filed.into_values().flatten()),
            }
        }
        index.always_tried.sort_unstable();
        index.always_tried.dedup();
        index
    }

    /// The numbers, in order, of the patterns that may match. No other does.
    pub(crate) fn candidates(&self, name: &str) -> impl Iterator<Item = usize> + use<'_> {
        let numbers = self.numbers(name);
        (0..numbers.len()).map(move |position| numbers[position])
    }

    fn numbers(&self, name: &str) -> Cow<'_, [usize]> {
        let named = self.by_name.get(name);
        if named.is_none() && self.parts.is_none() {
            return Cow::Borrowed(&self.always_tried);
        }
        let mut found = self.always_tried.clone();
        found.extend(named.into_iter().flatten());
        for part in self.parts.iter().flat_map(|parts| parts.find_overlapping_iter(name)) {
            found.extend(&self.by_part[part.value()]);
        }
        found.sort_unstable();
        found.dedup();
        found.into()
    }

    /// The names that some pattern gives in full.
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.by_name.keys().map(String::as_str)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::TestRunner;

    #[test]
    fn every_pattern_that_matches_is_a_candidate() {
        let inputs = (prop::collection::vec("[ab.*|]{0,6}", 0..60), "[ab/]{0,7}");
        let check = |(texts, name): (Vec<String>, String)| {
            let patterns: Vec<_> = texts.iter().map(|text| Pattern::new(text)).collect();
            let candidates = Vec::from_iter(PatternIndex::new(&patterns).candidates(&name));
            for (number, pattern) in patterns.iter().enumerate() {
                prop_assert!(!pattern.matches(&name) || candidates.contains(&number));
            }
            Ok(())
        };
        TestRunner::deterministic().run(&inputs, check).unwrap();
    }

    #[test]
    fn a_name_has_few_candidates_among_many_patterns() {
        let patterns: Vec<_> =
            (0..5000).map(|n| Pattern::new(&format!("com.acme.*.Class{n}"))).collect();
        let candidates =
            Vec::from_iter(PatternIndex::new(&patterns).candidates("com/acme/a/Class1234"));
        assert_eq!(candidates, [1, 12, 123, 1234]);
    }
}
