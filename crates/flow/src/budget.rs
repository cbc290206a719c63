//! How much an analysis may take before it gives way to a cheaper one.
//!
//! Time is counted in steps, so that one input always gives one result.

use std::fmt;

const STEPS_OF_A_MEGABYTE: u64 = 10_000_000;

#[derive(Clone, Copy, Debug)]
pub struct Budget {
    pub megabytes: u32,
}

impl Default for Budget {
    fn default() -> Self {
        Self { megabytes: 1024 }
    }
}

impl Budget {
    pub fn bytes(self) -> u64 {
        u64::from(self.megabytes) << 20
    }

    /// A step takes a few nanoseconds.
    pub fn steps(self) -> u64 {
        u64::from(self.megabytes) * STEPS_OF_A_MEGABYTE
    }
}

/// It completes "is past".
impl fmt::Display for Budget {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            out,
            "its budget of {} MB and {} million steps",
            self.megabytes,
            self.steps() / 1_000_000
        )
    }
}
