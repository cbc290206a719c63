//! Every limit on input. `docs/reference.md` lists the same figures, and a test compares them.

/// Bytes in one class file.
pub const CLASS_SIZE: u64 = 64 << 20;
/// Bytes in one compressed archive inside another, which has to be inflated into memory.
pub const NESTED_ARCHIVE_SIZE: u64 = 1 << 30;
/// Bytes that the classes and archives in one input archive inflate to.
pub const INFLATED_SIZE: u64 = 8 << 30;
/// How many times larger than its compressed form a nested archive may be.
pub const NESTED_ARCHIVE_RATIO: u64 = 100;
/// Archives inside archives.
pub const ARCHIVE_DEPTH: usize = 8;
/// Annotations and arrays inside an annotation, defaults included.
pub const ANNOTATION_DEPTH: usize = 256;
/// Operands in one compound, at all depths, once defaults are filled in.
pub const COMPOUND_SIZE: usize = 2000;
/// Bytes in one contract, configuration or baseline file.
pub const TEXT_FILE_SIZE: u64 = 128 << 20;
/// Bytes in one line of a violation log.
pub const LOG_LINE_SIZE: u64 = 16 << 20;
/// Supertypes above one another.
pub const HIERARCHY_DEPTH: usize = 512;
/// Parentheses and operators inside one another, in a pointcut or formula.
pub const EXPRESSION_DEPTH: usize = 200;
/// States in one state machine, and symbols in one dependency.
pub const MACHINE_SIZE: usize = 64;
/// Variables in one dependency.
pub const MACHINE_VARIABLES: usize = 8;
/// The number with which `card` is compared.
pub const CARDINALITY: usize = 16;
