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

use std::process::ExitCode;

use sparsely_std::env::{Environment, ProcessEnvironment, Variable};

fn main() -> ExitCode {
    #[cfg(unix)]
    process::signals::install();
    if ProcessEnvironment::capture().boolean(Variable::TritonEnablePythonStacktrace) {
        std::panic::set_hook(Box::new(|panic| {
            terminal::say(&format_args!("{panic}\n{}", std::backtrace::Backtrace::force_capture()));
        }));
    }
    let outcome = commands::run(std::env::args_os().collect());
    outcome.map_or_else(|failure| failure.report(), |()| ExitCode::SUCCESS)
}
