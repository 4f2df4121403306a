//! `sparsely check`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use sparsely_std::FileError;

use crate::context::{Context, check_one_stdin};
use crate::failure::{Failure, Printable};
use crate::flags::ReadFlags;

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
        let (mut verdict, mut printed) = (Ok(()), Ok(()));
        for path in &self.files {
            match self.check(&context, path) {
                // A closed pipe must not hide a fault in a later file.
                Ok(name) => {
                    printed = printed.and(writeln!(io::stdout(), "{}: ok", Printable::path(name)));
                }
                Err(error) => {
                    Failure::from(error).report();
                    verdict = Err(Failure::Reported);
                }
            }
        }
        verdict.and(printed.map_err(Failure::from))
    }

    fn check<'a>(&self, context: &Context, path: &'a Path) -> Result<&'a Path, FileError> {
        let file = context.open(path, self.read.options())?;
        file.reader.check().map_err(|error| error.in_file(file.name))?;
        Ok(file.name)
    }
}
