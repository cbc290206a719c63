//! Seeded choices for generated programs.

use proptest::prelude::*;
use proptest::test_runner::{RngAlgorithm, TestRng};
use std::ops::Range;

pub(crate) struct Random(TestRng);

impl Random {
    pub(crate) fn new(seed: u32) -> Self {
        Self(TestRng::from_seed(RngAlgorithm::ChaCha, [seed.to_le_bytes(); 8].as_flattened()))
    }

    pub(crate) fn below(&mut self, end: usize) -> usize {
        self.0.random_range(0..end)
    }

    pub(crate) fn pick<T: Copy>(&mut self, all: &[T]) -> T {
        all[self.below(all.len())]
    }
}

/// `THREADCHECK_SEEDS=100..900` tries others.
pub(crate) fn seeds(usual: Range<u32>) -> Range<u32> {
    let given = std::env::var("THREADCHECK_SEEDS").ok();
    let ends = given.as_ref().and_then(|text| text.split_once(".."));
    ends.map_or(usual, |(from, to)| from.parse().unwrap()..to.parse().unwrap())
}
