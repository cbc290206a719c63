//! First-order terms with reachability, and a search for their small models.

mod circuit;
pub(crate) mod finder;
pub(crate) mod normal;
pub(crate) mod term;
