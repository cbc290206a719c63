//! The names of one program, each held once and known by a number.

use crate::ByName;
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

/// Threads seldom wait for one another with this many locks.
const SHARDS: usize = 64;

/// A class name, held once for the whole program. Its number depends on timing: never sort by it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NameId(u32);

impl NameId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// It gives a number's text without a lock or a hash.
pub(crate) struct Names {
    /// Each name's hash and number.
    shards: [Mutex<HashTable<(u64, NameId)>>; SHARDS],
    texts: ByName<Box<str>>,
    count: AtomicU32,
}

impl Names {
    pub(crate) fn new() -> Self {
        let shards = std::array::from_fn(|_| Mutex::default());
        Self { shards, texts: ByName::default(), count: AtomicU32::new(0) }
    }

    pub(crate) fn id(&self, name: &str) -> NameId {
        let hash = FxBuildHasher.hash_one(name);
        // The table itself uses the highest and the lowest bits.
        let shard = &self.shards[usize::from(hash.to_be_bytes()[2]) % SHARDS];
        let mut shard = shard.lock().unwrap_or_else(PoisonError::into_inner);
        let is_it = |&(known, id): &(u64, NameId)| known == hash && self.get(id) == name;
        let add = || {
            let id = NameId(self.count.fetch_add(1, Relaxed));
            self.texts.insert(id, name.into());
            (hash, id)
        };
        shard.entry(hash, is_it, |&(known, _)| known).or_insert_with(add).get().1
    }

    pub(crate) fn get(&self, id: NameId) -> &str {
        self.texts.get(id).expect("a name's number comes from the same program")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rayon::prelude::*;

    #[test]
    fn threads_that_add_the_same_names_get_the_same_numbers() {
        let names = Names::new();
        let text = |number: usize| format!("a/B{}", number % 3000);
        let ids: Vec<_> = (0..12_000).into_par_iter().map(|n| names.id(&text(n))).collect();
        for (number, &id) in ids.iter().enumerate() {
            assert_eq!(names.get(id), text(number));
            assert_eq!(id, ids[number % 3000]);
        }
    }
}
