//! A nondeterministic state machine. A set of states or symbols is its bits.

use crate::{bits, members};

pub(crate) struct Machine {
    pub(crate) initial: u64,
    pub(crate) violating: u64,
    /// By symbol and state.
    pub(crate) targets: Vec<Vec<u64>>,
}

impl Machine {
    pub(crate) fn after(&self, states: u64, symbol: usize) -> u64 {
        let targets = self.targets[symbol].iter().enumerate();
        targets
            .filter(|(state, _)| states & 1 << state != 0)
            .fold(0, |all, (_, targets)| all | targets)
    }

    /// The states from which the symbol leads into these.
    pub(crate) fn before(&self, states: u64, symbol: usize) -> u64 {
        let targets = self.targets[symbol].iter().enumerate();
        bits(targets.filter(|(_, targets)| *targets & states != 0).map(|(state, _)| state))
    }

    /// The states at the end of any word of these symbols that is not empty.
    pub(crate) fn reached(&self, from: u64, symbols: u64) -> u64 {
        let mut reached = 0;
        loop {
            let next = members(symbols)
                .fold(reached, |all, symbol| all | self.after(from | reached, symbol));
            if std::mem::replace(&mut reached, next) == next {
                return reached;
            }
        }
    }
}
