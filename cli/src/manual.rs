//! `sparsely completions` and `sparsely man`.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::{Args, CommandFactory};
use sparsely_std::FileError;

use crate::Command;
use crate::failure::Failure;

/// Prints the completions for a shell
#[derive(Args)]
#[command(after_help = "Example:\n  source <(sparsely completions bash)")]
pub struct Completions {
    /// The shell
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(self) -> Result<(), Failure> {
        // The generator panics if its output fails, so it does not get the real one.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Command::command(), "sparsely", &mut script);
        Ok(io::stdout().write_all(&script)?)
    }
}

/// Prints the manual page, or writes one for every command
#[derive(Args)]
#[command(
    after_help = "Examples:\n  sparsely man | man -l -\n  sparsely man ~/.local/share/man/man1"
)]
pub struct Man {
    /// The folder for the pages
    folder: Option<PathBuf>,
}

impl Man {
    pub fn run(self) -> Result<(), Failure> {
        let Some(folder) = self.folder else {
            return Ok(clap_mangen::Man::new(Command::command()).render(&mut io::stdout().lock())?);
        };
        let written = std::fs::create_dir_all(&folder)
            .and_then(|()| clap_mangen::generate_to(Command::command(), &folder));
        Ok(written.map_err(|error| FileError::from(error).in_file(folder))?)
    }
}
