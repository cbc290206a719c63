//! A cache with one value for each name. Reading it takes no lock and no hashing.

use crate::NameId;
use std::sync::OnceLock;

/// The length of the first segment. Each further one is twice as long as the one before.
const FIRST_LENGTH: usize = 256;
/// Enough for every number that a name can have.
const SEGMENTS: usize = 25;

/// A value never moves, so a reference to it stays valid while others are added.
pub struct ByName<T> {
    segments: [OnceLock<Box<[OnceLock<T>]>>; SEGMENTS],
}

impl<T> Default for ByName<T> {
    fn default() -> Self {
        Self { segments: Default::default() }
    }
}

impl<T> ByName<T> {
    fn slot(&self, name: NameId) -> &OnceLock<T> {
        let position = name.index() + FIRST_LENGTH;
        let length = 1 << position.ilog2();
        let segment = &self.segments[(position / FIRST_LENGTH).ilog2() as usize];
        &segment.get_or_init(|| (0..length).map(|_| OnceLock::new()).collect())[position - length]
    }

    pub fn get(&self, name: NameId) -> Option<&T> {
        self.slot(name).get()
    }

    /// Returns the value that the name has now. If two threads give it one, the first stays.
    pub fn insert(&self, name: NameId, value: T) -> &T {
        self.slot(name).get_or_init(|| value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::names::Names;

    #[test]
    fn each_name_keeps_its_first_value_across_segments() {
        let (names, cache) = (Names::new(), ByName::default());
        let all = Vec::from_iter((0..5000).map(|number| (names.id(&number.to_string()), number)));
        for &(name, number) in &all {
            assert_eq!(cache.get(name), None);
            cache.insert(name, number);
        }
        assert!(all.iter().all(|(name, number)| cache.insert(*name, -1) == number));
    }
}
