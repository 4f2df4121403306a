//! `sparsely check`.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;
use sparsely_std::Reader;

use crate::failure::Failure;
use crate::input::{Context, ReadFlags, SourceKind, check_one_stdin, display_name, open_reader};
use crate::terminal::Printable;

/// Reads each file to its end, and reports its first fault
#[derive(Args)]
#[command(after_help = "Example:\n  sparsely check data/*.mtx.gz")]
pub struct Check {
    /// The files
    #[arg(required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    read: ReadFlags,
}

impl Check {
    pub fn run(self) -> Result<(), Failure> {
        check_one_stdin(self.files.iter().map(PathBuf::as_path))?;
        let context = Context::new(&self.read)?;
        let (mut verdict, mut printed, mut kinds) = (Ok(()), Ok(()), Vec::new());
        for path in &self.files {
            let name = display_name(path);
            let reader = open_reader(path, self.read.options(), &context.settings_for(path));
            kinds.extend(reader.as_ref().ok().map(SourceKind::of));
            match reader.and_then(Reader::check) {
                // A closed pipe must not hide a fault in a later file.
                Ok(()) => {
                    printed = printed.and(writeln!(io::stdout(), "{}: ok", Printable::path(name)));
                }
                Err(error) => {
                    Failure::from(error.in_file(name)).report();
                    verdict = Err(Failure::Reported);
                }
            }
        }
        verdict.and_then(|()| self.read.check_effect(&kinds)).and(printed.map_err(Failure::from))
    }
}
