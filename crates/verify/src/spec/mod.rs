//! What modules state, and what that means in a heap.

pub(crate) mod catalog;
pub(crate) mod formula;
pub(crate) mod heap;
pub(crate) mod meaning;
mod names;
pub(crate) mod obligations;
pub(crate) mod read;
