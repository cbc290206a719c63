//! Whether a method expects an exception of one of its calls.

use crate::join_points::Code;
use rustc_hash::FxHashSet;
use threadcheck_flow::ir::{Handler, Op, Var};

impl Code<'_> {
    /// Whether the statement has a handler for one of these classes that takes the exception for an
    /// answer. One that prints or wraps the exception does not, unless it is part of a test.
    pub(crate) fn expects(&self, statement: usize, exceptions: &[String]) -> bool {
        self.body.handlers.iter().any(|handler| {
            let caught = handler.class.map(|class| self.program.name(class));
            handler.covered.contains(&statement)
                && exceptions.iter().any(|exception| caught == Some(exception))
                && (self.fails_a_test(handler, statement) || !self.looks_at_exception(handler))
        })
    }

    /// Whether the code goes on to fail a test if the statement does not throw.
    fn fails_a_test(&self, handler: &Handler, statement: usize) -> bool {
        self.body.statements[statement..handler.covered.end].iter().any(|later| match &later.op {
            Op::Call(call) => self.program.name(call.method.name) == "fail",
            Op::New { class, .. } => self.program.name(*class) == "java/lang/AssertionError",
            _ => false,
        })
    }

    fn looks_at_exception(&self, handler: &Handler) -> bool {
        let mut holders: FxHashSet<Var> =
            handler.exception.and_then(|value| value.object()).into_iter().collect();
        loop {
            let known = holders.len();
            for &(from, to) in &self.body.copies {
                if holders.contains(&from) {
                    holders.insert(to);
                }
            }
            if holders.len() == known {
                break;
            }
        }
        let ops = self.body.statements.iter().map(|statement| &statement.op);
        ops.filter(|op| !matches!(op, Op::Throw(_)))
            .any(|op| op.uses().any(|used| holders.contains(&used)))
    }
}
