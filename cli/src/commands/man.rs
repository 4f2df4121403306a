//! `sparsely man`.

use std::io;
use std::path::PathBuf;

use clap::{Args, Command};
use sparsely_std::FileError;

use crate::failure::Failure;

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
    pub fn run(self, program: Command) -> Result<(), Failure> {
        let Some(folder) = self.folder else {
            return Ok(clap_mangen::Man::new(program).render(&mut io::stdout().lock())?);
        };
        let written = std::fs::create_dir_all(&folder)
            .and_then(|()| clap_mangen::generate_to(program, &folder));
        Ok(written.map_err(|error| FileError::from(error).in_file(folder))?)
    }
}
