//! One advice, as its monitor declares it.

use crate::pointcut::Pointcut;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use threadcheck_reader::descriptor::{self};
use threadcheck_synthesizer::Advice;

pub(crate) struct Declared {
    pub(crate) advice: Arc<Advice>,
    /// Its method's number in the monitor's class.
    pub(crate) index: usize,
    pub(crate) pointcut: Pointcut,
    pub(crate) parameters: Vec<String>,
    /// The parameter that takes the result or exception.
    pub(crate) outcome: Option<usize>,
    pub(crate) is_dependent: bool,
    /// For a ready-made protocol, the exceptions with which the JDK answers this event, and which
    /// a program may expect.
    pub(crate) exceptions: Vec<String>,
    /// Whether a type in its pointcut, or above a member that it may match, was not found.
    pub(crate) may_lack_shadows: AtomicBool,
}

impl Declared {
    pub(crate) fn name(&self) -> &str {
        &self.advice.method.name
    }

    pub(crate) fn parameter_type(&self, index: usize) -> &str {
        descriptor::parameters(&self.advice.method.descriptor).nth(index).unwrap_or_default()
    }
}
