//! What signals do to a command that is writing a file.

use std::ffi::c_int;
use std::{io, mem, ptr, thread};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;
use signal_hook::low_level::emulate_default_handler;

/// Sets what each signal does.
pub fn install() {
    // A write past the limit on file sizes becomes an error, like any other full disk.
    // SAFETY: ignoring a signal installs no handler.
    unsafe {
        libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
    }
    // A process that can start no thread still does its work.
    _ = clean_up_on_interruption();
}

/// Has an interruption remove the temporary files before it ends the process.
fn clean_up_on_interruption() -> io::Result<()> {
    let mut signals = Signals::new([0; 0])?;
    let handle = signals.handle();
    thread::Builder::new().stack_size(64 << 10).spawn(move || {
        for signal in &mut signals {
            let _abandoned = sparsely_std::abandon_saves();
            _ = emulate_default_handler(signal);
        }
    })?;
    let mut handled = [SIGHUP, SIGINT, SIGTERM].into_iter().filter(|&signal| !is_ignored(signal));
    handled.try_for_each(|signal| handle.add_signal(signal))
}

/// Whether the parent, such as `nohup`, has asked for `signal` to be ignored.
fn is_ignored(signal: c_int) -> bool {
    // SAFETY: zeros are a valid `sigaction`, and without a new action the call only reports.
    unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        libc::sigaction(signal, ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}
