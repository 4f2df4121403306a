//! The `sparsely` command.

mod backend;
mod bench;
mod check;
mod context;
mod convert;
mod embed;
mod env;
mod failure;
mod flags;
mod generate;
mod gpu;
mod gpu_offload;
mod info;
mod manual;
mod memory;
mod multiply;
mod operation;
mod output;
mod progress;
mod reading;
#[cfg(unix)]
mod signals;
mod solve;
mod spmv;
mod spy;
mod storage;
mod types;

use std::process::ExitCode;

use clap::Parser;
use sparsely_std::env::{Environment, ProcessEnvironment, Variable};

use crate::failure::Failure;

/// Reads, checks, converts and multiplies sparse matrices.
///
/// Files are recognised by content, and `-` is standard input or output. The exit status is 0 when
/// done, 1 for bad data or a failed operation, and 2 for bad usage.
#[derive(Parser)]
#[command(name = "sparsely", version)]
#[command(after_help = "Examples:\n  sparsely info matrix.mtx.gz\n  \
    sparsely spmv matrix.mtx.gz -o y.mtx\n  sparsely spmv --help")]
enum Command {
    Info(info::Info),
    Check(check::Check),
    Spmv(spmv::Spmv),
    Multiply(multiply::Multiply),
    Solve(solve::Solve),
    Convert(convert::Convert),
    Generate(generate::Generate),
    Spy(spy::Spy),
    Embed(embed::Embed),
    Bench(bench::Bench),
    Env(env::Env),
    #[command(subcommand)]
    Gpu(gpu::Gpu),
    Completions(manual::Completions),
    Man(manual::Man),
}

impl Command {
    fn run(self) -> Result<(), Failure> {
        match self {
            Self::Info(info) => info.run(),
            Self::Check(check) => check.run(),
            Self::Spmv(spmv) => spmv.run(),
            Self::Multiply(multiply) => multiply.run(),
            Self::Solve(solve) => solve.run(),
            Self::Convert(convert) => convert.run(),
            Self::Generate(generate) => generate.run(),
            Self::Spy(spy) => spy.run(),
            Self::Embed(embed) => embed.run(),
            Self::Bench(bench) => bench.run(),
            Self::Env(env) => env.run(),
            Self::Gpu(gpu) => gpu.run(),
            Self::Completions(completions) => completions.run(),
            Self::Man(man) => man.run(),
        }
    }
}

/// Makes a write past the limit on file sizes an error, like any other full disk.
fn ignore_file_size_signal() {
    #[cfg(unix)]
    // SAFETY: ignoring a signal installs no handler.
    unsafe {
        libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
    }
}

fn main() -> ExitCode {
    ignore_file_size_signal();
    // A process that can start no thread still does its work.
    #[cfg(unix)]
    let _ = signals::clean_up_on_interruption();
    if ProcessEnvironment::capture().boolean(Variable::TritonEnablePythonStacktrace) {
        std::panic::set_hook(Box::new(|panic| {
            failure::say(&format_args!("{panic}\n{}", std::backtrace::Backtrace::force_capture()));
        }));
    }
    let arguments: Vec<_> = std::env::args_os().collect();
    let outcome = match bench::Bench::upstream_words(&arguments) {
        Some(words) => bench::upstream::run(words),
        None => Command::parse_from(arguments).run(),
    };
    outcome.map_or_else(|failure| failure.report(), |()| ExitCode::SUCCESS)
}
