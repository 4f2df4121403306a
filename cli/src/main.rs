//! The `sparsely` command.

mod bench;
mod check;
mod context;
mod convert;
mod failure;
mod flags;
mod info;
mod progress;
mod spmv;
mod types;

use std::process::ExitCode;

use clap::Parser;

use crate::failure::Failure;

/// Reads, checks, converts and multiplies sparse matrices.
///
/// Files are recognised by content, and `-` is standard input or output. The exit status is 0 when
/// done, 1 for bad data or a failed operation, and 2 for bad usage.
#[derive(Parser)]
#[command(name = "sparsely", version)]
enum Command {
    Info(info::Info),
    Check(check::Check),
    Spmv(spmv::Spmv),
    Convert(convert::Convert),
    Bench(bench::Bench),
}

impl Command {
    fn run(self) -> Result<(), Failure> {
        match self {
            Self::Info(info) => info.run(),
            Self::Check(check) => check.run(),
            Self::Spmv(spmv) => spmv.run(),
            Self::Convert(convert) => convert.run(),
            Self::Bench(bench) => bench.run(),
        }
    }
}

fn main() -> ExitCode {
    Command::parse().run().map_or_else(|failure| failure.report(), |()| ExitCode::SUCCESS)
}
