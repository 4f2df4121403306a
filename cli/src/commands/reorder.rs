//! `sparsely reorder`.

use std::path::{Path, PathBuf, absolute};

use clap::{Args, ValueEnum};
use sparsely_std::mtx::Field;
use sparsely_std::{Pattern, PermutationVec, Value, WriteOptions, algebra, ordering};

use crate::compute::{Rearrangement, Whole};
use crate::failure::Failure;
use crate::input::{Context, ReadFlags};
use crate::output::check_derived;

/// Renumbers the rows and the columns of a square matrix alike: P A Pᵀ
#[derive(Args)]
#[command(
    after_help = "Example:\n  sparsely reorder mesh.mtx banded.mtx --by rcm --permutation p.mtx"
)]
pub struct Reorder {
    /// The file to read
    input: PathBuf,
    /// The file to write
    output: PathBuf,
    /// The ordering, which is found from the pattern of A + Aᵀ
    #[arg(long, value_enum)]
    by: Ordering,
    /// Also write an array whose element k is the old number of the new row k, counted from 1
    #[arg(long, value_name = "FILE")]
    permutation: Option<PathBuf>,
    #[command(flatten)]
    read: ReadFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum Ordering {
    /// Reverse Cuthill-McKee, which brings the entries close to the diagonal
    Rcm,
    /// Approximate minimum degree, which keeps the factors sparse
    Amd,
}

impl Reorder {
    pub fn run(self) -> Result<(), Failure> {
        WriteOptions::new().check_path(&self.output)?;
        if let Some(path) = &self.permutation {
            check_derived(path, &["mtx", "mm", "txt", "gz", "zst", "bz2"], &self.input)?;
            if place(path) == place(&self.output) {
                return Err(Failure::Usage(
                    "--permutation names the same file as the output".into(),
                ));
            }
        }
        let context = &Context::new(&self.read)?;
        self.run_on(context, context.open(&self.input, self.read.options())?)
    }

    /// The permutation is written first: the output may replace the input, which it alone can restore.
    fn save_permutation(&self, context: &Context, p: &PermutationVec) -> Result<(), Failure> {
        let Some(path) = &self.permutation else { return Ok(()) };
        let mut numbers = context.settings.room(p.len())?;
        numbers.extend(p.order().iter().map(|&old| f64::from(old) + 1.0));
        Ok(context.save(path, &numbers, WriteOptions::new().field(Field::Integer))?)
    }
}

impl Rearrangement for Reorder {
    fn rearrange<T: Value>(
        &self,
        context: &Context,
        a: Whole<T>,
        options: WriteOptions<'_>,
    ) -> Result<(), Failure> {
        let (pattern, settings) = (&a.pattern().view(), &context.settings);
        let p = &match self.by {
            Ordering::Rcm => ordering::rcm(pattern, settings),
            Ordering::Amd => ordering::amd(pattern, settings),
        }?;
        let reordered: Whole<T> = settings.evaluate(&algebra::permute(&a, p, p)?)?;
        self.save_permutation(context, p)?;
        Ok(context.save(&self.output, &reordered, options)?)
    }
}

/// One spelling for all the names of a file, which need not exist yet.
fn place(path: &Path) -> PathBuf {
    let in_folder =
        || Some(absolute(path).ok()?.parent()?.canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(in_folder).unwrap_or_else(|| path.into())
}
