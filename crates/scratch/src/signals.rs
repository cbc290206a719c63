//! The thread that cleans up after Ctrl-C or SIGTERM, and then lets the signal end the process.

use crate::{SIGNAL, listed, remove_empty};
use rustix::process::{Pid, Signal, getpgrp, kill_process};
use rustix::termios::tcgetpgrp;
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use signal_hook::iterator::Signals;
use std::fs::File;
use std::io::IsTerminal;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Once};

/// Until this is first called there is nothing to clean up, and a signal has its usual effect.
pub(crate) fn watch() {
    static STARTED: Once = Once::new();
    STARTED.call_once(|| wait_for([SIGINT, SIGTERM]));
}

/// For a command in the foreground. A JVM prints its threads on SIGQUIT, and goes on.
pub(crate) fn watch_further() {
    // Under `nohup` the command has to go on ignoring SIGHUP, which a handler of ours would undo.
    if std::io::stdout().is_terminal() {
        wait_for([SIGHUP]);
    }
    wait_for([SIGQUIT]);
}

fn wait_for<const N: usize>(numbers: [i32; N]) {
    let Ok(mut signals) = Signals::new(numbers) else { return };
    let wait = move || signals.forever().for_each(end);
    _ = std::thread::Builder::new().stack_size(128 << 10).spawn(wait);
}

/// Returns whether there is a command in the foreground.
fn forward(signal: i32) -> bool {
    let _started = SIGNAL.write();
    let Some(command) = listed().foreground.and_then(|id| Pid::from_raw(id.try_into().ok()?))
    else {
        return false;
    };
    // A terminal sends these to all the processes in its foreground, and so to the command too.
    let is_in_foreground =
        |terminal: File| tcgetpgrp(terminal).is_ok_and(|group| group == getpgrp());
    let has_got_it =
        [SIGINT, SIGQUIT].contains(&signal) && File::open("/dev/tty").is_ok_and(is_in_foreground);
    if let Some(signal) = Signal::from_named_raw(signal).filter(|_| !has_got_it) {
        _ = kill_process(command, signal);
    }
    true
}

fn end(signal: i32) {
    if forward(signal) {
        return;
    }
    let _nothing_more_is_created = SIGNAL.write();
    let listed = listed();
    for process in listed.processes.iter().filter_map(|&id| Pid::from_raw(id.try_into().ok()?)) {
        _ = kill_process(process, Signal::KILL);
    }
    for file in &listed.files {
        _ = std::fs::remove_file(file);
    }
    for tree in &listed.trees {
        _ = std::fs::remove_dir_all(tree);
    }
    remove_empty(&listed.folders);
    _ = signal_hook::low_level::emulate_default_handler(signal);
}

pub(crate) fn ignore_terminal() {
    for signal in [SIGINT, SIGQUIT] {
        _ = signal_hook::flag::register(signal, Arc::new(AtomicBool::new(false)));
    }
}
