//! Delays INT, TERM and HUP while files are being written, so that no lock or draft is left behind.

use std::ffi::c_int;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, LazyLock, Mutex};
use std::{fs, io, thread};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

#[cfg(unix)]
const SIGNALS: &[c_int] = &[SIGINT, SIGTERM, signal_hook::consts::SIGHUP];
#[cfg(not(unix))]
const SIGNALS: &[c_int] = &[SIGINT, SIGTERM];

/// The first write installs the handlers, so a run that writes nothing does not pay for them.
static STATE: LazyLock<io::Result<SignalState>> = LazyLock::new(SignalState::install);

struct SignalState {
    active_writes: Mutex<usize>,
    /// While this is set, a signal ends the process at once.
    is_idle: Arc<AtomicBool>,
    /// The number of the signal that arrived, or 0.
    received: Arc<AtomicUsize>,
}

impl SignalState {
    fn install() -> io::Result<Self> {
        let state =
            Self { active_writes: Mutex::new(0), is_idle: Arc::new(AtomicBool::new(true)), received: Arc::default() };
        for &signal in SIGNALS.iter().filter(|&&signal| !is_ignored(signal)) {
            // A handler sets `received` before it reads `is_idle`, and a writer does the reverse, so one sees the other.
            flag::register_usize(signal, state.received.clone(), signal as usize)?;
            flag::register_conditional_default(signal, state.is_idle.clone())?;
        }
        Ok(state)
    }
}

/// While any of these exists, a signal waits. Dropping the last one ends the process as that signal would have.
pub struct DeferredSignals(&'static SignalState);

impl DeferredSignals {
    /// Never returns once a signal has arrived, so that no further write starts.
    pub fn new() -> io::Result<Self> {
        let state = STATE.as_ref().map_err(|error| io::Error::new(error.kind(), error.to_string()))?;
        let mut active_writes = state.active_writes.lock().expect("no holder panics");
        *active_writes += 1;
        state.is_idle.store(false, SeqCst);
        drop(active_writes);

        let deferred = Self(state);
        if state.received.load(SeqCst) == 0 {
            return Ok(deferred);
        }
        drop(deferred);
        loop {
            thread::park();
        }
    }
}

impl Drop for DeferredSignals {
    fn drop(&mut self) {
        let mut active_writes = self.0.active_writes.lock().expect("no holder panics");
        *active_writes -= 1;
        if *active_writes > 0 {
            return;
        }
        self.0.is_idle.store(true, SeqCst);
        let signal = self.0.received.load(SeqCst);
        if signal != 0 {
            // This fails only for an unknown signal.
            _ = low_level::emulate_default_handler(signal as c_int);
        }
    }
}

/// Whether the parent process, such as `nohup`, asked us to ignore a signal. A handler would undo that.
fn is_ignored(signal: c_int) -> bool {
    match ignored_signals() {
        Some(mask) => mask & (1 << (signal - 1)) != 0,
        // Only Linux tells safe code. Elsewhere, we know that `nohup` never leaves the output on a terminal.
        None => ![SIGINT, SIGTERM].contains(&signal) && !io::IsTerminal::is_terminal(&io::stdout()),
    }
}

fn ignored_signals() -> Option<u128> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?;
    u128::from_str_radix(mask.trim(), 16).ok()
}
