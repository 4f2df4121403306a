//! One module for each command. They share the folders beside this one, and never each other.

mod add;
mod bench;
mod check;
mod completions;
mod convert;
mod embed;
mod env;
mod extract;
mod generate;
mod gpu;
mod info;
mod man;
mod multiply;
mod reorder;
mod solve;
mod spmv;
mod spy;

use std::ffi::OsString;

use clap::{CommandFactory, Parser};

use crate::failure::Failure;

/// Runs a whole command line, which starts with the program's name.
pub fn run(arguments: Vec<OsString>) -> Result<(), Failure> {
    match bench::Bench::upstream_words(&arguments) {
        Some(words) => bench::upstream::run(words),
        None => Command::parse_from(arguments).run(),
    }
}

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
    Add(add::Add),
    Extract(extract::Extract),
    Reorder(reorder::Reorder),
    Convert(convert::Convert),
    Generate(generate::Generate),
    Spy(spy::Spy),
    Embed(embed::Embed),
    Bench(bench::Bench),
    Env(env::Env),
    #[command(subcommand)]
    Gpu(gpu::Gpu),
    Completions(completions::Completions),
    Man(man::Man),
}

impl Command {
    fn run(self) -> Result<(), Failure> {
        match self {
            Self::Info(info) => info.run(),
            Self::Check(check) => check.run(),
            Self::Spmv(spmv) => spmv.run(),
            Self::Multiply(multiply) => multiply.run(),
            Self::Solve(solve) => solve.run(),
            Self::Add(add) => add.run(),
            Self::Extract(extract) => extract.run(),
            Self::Reorder(reorder) => reorder.run(),
            Self::Convert(convert) => convert.run(),
            Self::Generate(generate) => generate.run(),
            Self::Spy(spy) => spy.run(),
            Self::Embed(embed) => embed.run(),
            Self::Bench(bench) => bench.run(),
            Self::Env(env) => env.run(),
            Self::Gpu(gpu) => gpu.run(),
            Self::Completions(completions) => completions.run(Self::command()),
            Self::Man(man) => man.run(Self::command()),
        }
    }
}
