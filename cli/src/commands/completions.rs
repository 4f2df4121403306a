//! `sparsely completions`.

use std::io::{self, Write};

use clap::{Args, Command};

use crate::failure::Failure;

/// Prints the completions for a shell
#[derive(Args)]
#[command(after_help = "Example:\n  source <(sparsely completions bash)")]
pub struct Completions {
    /// The shell
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(self, mut program: Command) -> Result<(), Failure> {
        // The generator panics if its output fails, so it does not get the real one.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut program, "sparsely", &mut script);
        Ok(io::stdout().write_all(&script)?)
    }
}
