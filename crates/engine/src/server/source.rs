//! The classes that one class loader of a running JVM finds.

use super::connection::Connection;
use rustc_hash::FxHashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use threadcheck_contracts::Selection;
use threadcheck_reader::class::ClassFile;
use threadcheck_reader::{ClassSource, Classpath, Diagnostics, Loader, Supplied, undo};

pub(super) struct Source {
    pub(super) connection: &'static Connection,
    /// For the loader of the class path, whose files are read here faster than the JVM can send them.
    pub(super) class_path: Option<Classpath>,
    /// Without this, only own code gets checks.
    pub(super) checks_libraries: bool,
    pub(super) own: Option<&'static Selection>,
    /// The classes that the JVM has sent. It has no file for one that was made at run time.
    pub(super) known: Mutex<FxHashMap<String, Supplied>>,
}

/// The class as it was before any earlier run rewrote it.
fn restored(bytes: Vec<u8>) -> Vec<u8> {
    let original = ClassFile::parse(&bytes).and_then(|file| undo::original(&file));
    original.ok().flatten().unwrap_or(bytes)
}

impl Source {
    fn known(&self) -> MutexGuard<'_, FxHashMap<String, Supplied>> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn remember(&self, name: &str, class: &Supplied) {
        if !self.known().contains_key(name) {
            self.known().insert(name.into(), class.clone());
        }
    }

    fn supplied(&self, name: &str, place: String, bytes: Vec<u8>) -> Supplied {
        let is_in_folder = !place.contains("!/");
        let is_rewritten = self.checks_libraries
            || is_in_folder
            || self.own.is_some_and(|own| own.has_class(name));
        // A library that gets no checks here keeps those that it has.
        let bytes = if is_rewritten { restored(bytes) } else { bytes };
        Supplied { bytes, place, loader: Loader::Numbered(0), is_rewritten }
    }
}

impl ClassSource for Source {
    fn find(&self, name: &str) -> Option<Supplied> {
        if let Some(known) = self.known().get(name) {
            return Some(known.clone());
        }
        // The JVM ignores an entry of its class path that it cannot read.
        let ignored = Diagnostics::default();
        if let Some((place, Ok(bytes))) =
            self.class_path.as_ref().and_then(|path| path.load(name, &ignored))
        {
            return Some(self.supplied(name, place, bytes));
        }
        let (place, bytes) =
            self.connection.find(name).ok().filter(|(_, bytes)| !bytes.is_empty())?;
        let class = self.supplied(name, place, bytes);
        self.remember(name, &class);
        Some(class)
    }
}
