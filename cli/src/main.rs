//! The `sparsely` command.
//!
//! Each module imports only from those before it: `process`, `terminal`, `failure`, `input`,
//! `compute`, `output`, `commands`.

mod commands;
mod compute;
mod failure;
mod input;
mod output;
mod process;
mod terminal;

use std::backtrace::Backtrace;
use std::process::ExitCode;

use sparsely_std::env::{Environment, ProcessEnvironment, Variable};

fn main() -> ExitCode {
    #[cfg(unix)]
    process::signals::install();
    let wants_trace = ProcessEnvironment::capture().boolean(Variable::TritonEnablePythonStacktrace);
    // A release build does not unwind, so nothing else would delete an unfinished output.
    std::panic::set_hook(Box::new(move |panic| {
        let trace = if wants_trace { Backtrace::force_capture() } else { Backtrace::capture() };
        terminal::say(&format_args!("{panic}\n{trace}"));
        let _abandoned = sparsely_std::abandon_saves();
        std::process::exit(101);
    }));
    let outcome = commands::run(std::env::args_os().collect());
    outcome.map_or_else(|failure| failure.report(), |()| ExitCode::SUCCESS)
}
