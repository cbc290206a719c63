//! Temporary files, new folders and child processes, which Ctrl-C and SIGTERM do not leave behind.
//!
//! A signal ends the process without running destructors, so everything is listed in one place, and
//! a thread that waits for the signal removes what is listed.
//!
//! Internal to threadcheck: the supported interfaces are the command line and the Java API.
#![doc(hidden)]

#[cfg(unix)]
mod signals;

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::ops::{Deref, DerefMut};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus};
use std::sync::{Mutex, MutexGuard, PoisonError, RwLock, RwLockReadGuard};

struct Listed {
    files: BTreeSet<PathBuf>,
    folders: BTreeSet<PathBuf>,
    /// Folders that are removed with all that they hold.
    trees: BTreeSet<PathBuf>,
    processes: BTreeSet<u32>,
    /// The user's own command, which gets the signals while it runs.
    foreground: Option<u32>,
}

static LISTED: Mutex<Listed> = Mutex::new(Listed {
    files: BTreeSet::new(),
    folders: BTreeSet::new(),
    trees: BTreeSet::new(),
    processes: BTreeSet::new(),
    foreground: None,
});

/// The clean-up takes the write side and never gives it back.
static SIGNAL: RwLock<()> = RwLock::new(());

fn listed() -> MutexGuard<'static, Listed> {
    LISTED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// While the result lives, a signal waits. The holder must not create anything through this crate.
pub fn delay_signals() -> RwLockReadGuard<'static, ()> {
    #[cfg(unix)]
    signals::watch();
    SIGNAL.read().unwrap_or_else(PoisonError::into_inner)
}

/// The path of a file that is removed when this is dropped, unless it was renamed.
pub struct TemporaryFile(PathBuf);

impl TemporaryFile {
    /// `create` makes the file at a path that the builder chooses, and fails if it exists.
    pub fn create(
        builder: &tempfile::Builder<'_, '_>,
        folder: &Path,
        create: impl FnMut(&Path) -> io::Result<File>,
    ) -> io::Result<(File, Self)> {
        let _delayed = delay_signals();
        let (file, path) = builder.make_in(folder, create)?.keep()?;
        listed().files.insert(path.clone());
        Ok((file, Self(path)))
    }

    /// A file in the system's temporary folder that only this user can read.
    pub fn private(suffix: &str) -> io::Result<(File, Self)> {
        let _delayed = delay_signals();
        let (file, path) =
            tempfile::Builder::new().prefix("threadcheck-").suffix(suffix).tempfile()?.keep()?;
        listed().files.insert(path.clone());
        Ok((file, Self(path)))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn rename(self, target: &Path) -> io::Result<()> {
        fs::rename(&self.0, target)?;
        listed().files.remove(&self.0);
        Ok(())
    }
}

impl Drop for TemporaryFile {
    fn drop(&mut self) {
        let mut listed = listed();
        if listed.files.remove(&self.0) {
            _ = fs::remove_file(&self.0);
        }
    }
}

/// Folders that are removed again when this is dropped, if they are empty and were not kept.
#[derive(Default)]
pub struct NewFolders(Mutex<BTreeSet<PathBuf>>);

impl NewFolders {
    /// Creates the folder and any that are missing above it.
    pub fn create(&self, folder: &Path) -> io::Result<()> {
        let is_missing = |folder: &&Path| !folder.as_os_str().is_empty() && !folder.exists();
        let missing: Vec<_> =
            folder.ancestors().take_while(is_missing).map(PathBuf::from).collect();
        if missing.is_empty() {
            return Ok(());
        }
        let _delayed = delay_signals();
        listed().folders.extend(missing.iter().cloned());
        self.own().extend(missing);
        fs::create_dir_all(folder)
    }

    pub fn keep(&self) {
        for folder in std::mem::take(&mut *self.own()) {
            listed().folders.remove(&folder);
        }
    }

    fn own(&self) -> MutexGuard<'_, BTreeSet<PathBuf>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for NewFolders {
    fn drop(&mut self) {
        remove_empty(&self.own());
        self.keep();
    }
}

/// In reverse order, a folder comes before the one that holds it.
fn remove_empty(folders: &BTreeSet<PathBuf>) {
    for folder in folders.iter().rev() {
        _ = fs::remove_dir(folder);
    }
}

/// A child process that is killed when this is dropped.
pub struct Process(Child);

impl Process {
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        let _delayed = delay_signals();
        let child = command.spawn()?;
        listed().processes.insert(child.id());
        Ok(Self(child))
    }
}

impl Deref for Process {
    type Target = Child;

    fn deref(&self) -> &Child {
        &self.0
    }
}

impl DerefMut for Process {
    fn deref_mut(&mut self) -> &mut Child {
        &mut self.0
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        listed().processes.remove(&self.0.id());
        _ = self.0.wait();
    }
}

/// Runs a user's command on our own streams and terminal. Until it ends, a signal goes to it and does
/// not end this process.
pub fn run_in_foreground(command: &mut Command) -> io::Result<ExitStatus> {
    let mut child = {
        let _delayed = delay_signals();
        #[cfg(unix)]
        signals::watch_further();
        let child = command.spawn()?;
        listed().foreground = Some(child.id());
        child
    };
    let status = child.wait();
    listed().foreground = None;
    status
}

/// A new folder in the system's temporary folder that only this user can enter. It is removed with all
/// that it holds when this is dropped.
pub struct PrivateFolder(tempfile::TempDir);

impl PrivateFolder {
    pub fn create() -> io::Result<Self> {
        let _delayed = delay_signals();
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = builder.prefix("threadcheck-").tempdir()?;
        listed().trees.insert(folder.path().into());
        Ok(Self(folder))
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }
}

impl Drop for PrivateFolder {
    fn drop(&mut self) {
        listed().trees.remove(self.path());
    }
}

/// For a child that ends when its input is closed. Its parent may still need it after a key at the
/// terminal has signalled them both.
pub fn outlast_terminal_signals() {
    #[cfg(unix)]
    signals::ignore_terminal();
}
