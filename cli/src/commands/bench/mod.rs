//! `sparsely bench`.

mod kernels;
mod solves;
mod timing;
pub mod upstream;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{Args, ValueEnum};
use sparsely_std::{FileError, ReadOptions, Reader, Save, Scalar, Settings, WriteOptions};
use tempfile::TempDir;

use self::kernels::{KernelFlags, Kernels};
use self::timing::{Measurement, Times, checksum, repeat};
use crate::compute::{Computation, ComputeFlags, SolverFlags, Stored, Widths};
use crate::failure::Failure;
use crate::input::{Context, Operand, ReadFlags, is_stdio};

/// The file that the job `write` makes.
const WRITTEN_NAME: &str = "a.mtx";

/// Times a job, through the same functions that the commands call
///
/// With one of rocsparse-bench's functions, it takes that program's flags instead, which
/// `sparsely bench -f csrmv --help` lists.
#[derive(Args)]
#[command(
    after_help = "Examples:\n  sparsely bench -f load --mtx matrix.mtx --threads 1 --json\n  \
    sparsely bench -f csrmv --dimx 500 --dimy 500 -r d -v 1"
)]
pub struct Bench {
    /// The job
    #[arg(short = 'f', long = "function", value_enum)]
    job: Job,
    /// A file of any kind, or a generator such as L3D:50x50x50 [default: a random matrix]
    #[arg(long, visible_aliases = ["mtx", "rocalution", "rocsparseio"])]
    file: Option<PathBuf>,
    /// The size of the random matrix, which is square
    #[arg(short = 'm', long, value_name = "N", default_value_t = 128, conflicts_with_all = ["file", "dimx"])]
    sizem: usize,
    /// The grid of a Laplacian along x
    #[arg(long, value_name = "N", requires = "dimy", conflicts_with = "file")]
    dimx: Option<usize>,
    /// The grid along y
    #[arg(long, value_name = "N", requires = "dimx")]
    dimy: Option<usize>,
    /// The grid along z, for L3D
    #[arg(long, value_name = "N", requires = "dimx")]
    dimz: Option<usize>,
    /// The right-hand sides of solve and refactor [default: row j is 1 + (j mod 7) / 8]
    #[arg(long, value_name = "FILE")]
    rhs: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    compute: ComputeFlags,
    #[command(flatten)]
    kernel: KernelFlags,
    #[command(flatten)]
    solver: SolverFlags,
    #[command(flatten)]
    read: ReadFlags,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum Job {
    /// File to triplets, with the symmetry expanded
    Read,
    /// File to CSR
    Load,
    /// Triplets to a new file
    Write,
    /// y = op(A) x
    Spmv,
    /// C = op(A) B, for a dense B
    Spmm,
    /// The solution of op(A) y = x, for a triangle of A: the lower, unless A is upper triangular
    Spsv,
    /// C = op(A) A
    Spgemm,
    /// The solution of op(A) x = b, with all its set-up
    Solve,
    /// The same from new values, with the analysis done
    Refactor,
}

impl Bench {
    /// The words after `bench`, if the command line is one for rocsparse-bench.
    pub fn upstream_words(arguments: &[OsString]) -> Option<&[OsString]> {
        let words = arguments.get(1..)?.split_first().filter(|(first, _)| *first == "bench")?.1;
        let texts: Vec<_> = words.iter().map(|word| word.to_string_lossy()).collect();
        let function = texts.iter().enumerate().find_map(|(at, word)| {
            match word.strip_prefix("--function").or(word.strip_prefix("-f"))? {
                "" => texts.get(at + 1).map(|next| &**next),
                attached => Some(attached.trim_start_matches('=')),
            }
        });
        let is_ours = match function {
            Some(name) => Job::from_str(name, false).is_ok(),
            None => texts.iter().all(|word| matches!(&**word, "-h" | "--help")),
        };
        (!is_ours).then_some(words)
    }

    fn source(&self) -> PathBuf {
        let generator = match (self.dimx, self.dimy, self.dimz) {
            (Some(x), Some(y), Some(z)) => format!("L3D:{x}x{y}x{z}"),
            (Some(x), Some(y), None) => format!("L2D:{x}x{y}"),
            _ => format!("rand:{0}x{0}", self.sizem),
        };
        self.file.clone().unwrap_or(generator.into())
    }

    pub fn run(self) -> Result<(), Failure> {
        let source = &self.source();
        if is_stdio(source) {
            return Err(Failure::Usage(
                "a benchmark reads its file many times, so it needs a path".into(),
            ));
        }
        self.kernel.check_effect(self.job, &self.compute)?;
        if !matches!(self.job, Job::Solve | Job::Refactor)
            && (self.solver.is_chosen() || self.rhs.is_some())
        {
            let text = "--rhs, the method and the tolerances are for solve and refactor";
            return Err(Failure::Usage(text.into()));
        }
        let context = Context::new(&self.read)?;
        let file = context.open(source, self.read.options())?;
        let run =
            Run { command: &self, context: &context, source, widths: Widths::of(&file.header()) };
        let any_complex = file.is_complex() || run.open_rhs()?.is_some_and(|b| b.is_complex());
        run.run_as(self.compute.precision(any_complex))
    }
}

#[derive(Clone, Copy)]
struct Run<'a> {
    command: &'a Bench,
    context: &'a Context,
    source: &'a Path,
    widths: Widths,
}

impl Computation for Run<'_> {
    fn compute<T: Scalar>(self) -> Result<(), Failure> {
        let measurement = match self.command.job {
            Job::Read => self.read(Stored::<T>::load_coo),
            Job::Load => self.read(Stored::<T>::load_csr),
            Job::Write => self.write::<T>(),
            Job::Spmv => self.kernels::<T>()?.spmv(),
            Job::Spmm => self.kernels::<T>()?.spmm(),
            Job::Spsv => self.kernels::<T>()?.spsv(),
            Job::Spgemm => self.kernels::<T>()?.spgemm(),
            job @ (Job::Solve | Job::Refactor) => {
                let b = self.open_rhs()?.map(Operand::load).transpose()?;
                solves::measure(self.kernels::<T>()?, &self.command.solver, b, job == Job::Refactor)
            }
        }?;
        let name = format!("{:?}", self.command.job).to_lowercase();
        Ok(measurement.print(&name, self.context.settings.get_threads(), self.command.json)?)
    }
}

impl<'a> Run<'a> {
    fn open(self) -> Result<Operand<'a>, Failure> {
        self.context.open(self.source, self.command.read.options())
    }

    fn open_rhs(self) -> Result<Option<Operand<'a>>, Failure> {
        let options = ReadOptions::new().plain_vector(true);
        let open =
            |path| Operand::new(Reader::open(path, options, &self.context.settings), path, None);
        self.command.rhs.as_deref().map(open).transpose()
    }

    fn read<T: Scalar>(
        self,
        load: fn(Operand<'_>, Widths) -> Result<Stored<T>, Failure>,
    ) -> Result<Measurement, Failure> {
        let (times, matrix) = repeat(&mut || load(self.open()?, self.widths))?;
        Ok(Measurement { times, setup: Duration::ZERO, checksum: checksum(matrix.values()) })
    }

    fn write<T: Scalar>(self) -> Result<Measurement, Failure> {
        let (file, settings) = (self.open()?, &self.context.settings);
        let field = file.header().field();
        let matrix = Stored::<T>::load_coo(file, self.widths)?;
        // A pattern is written with its ones, so that every line holds a value.
        let options = WriteOptions::new().field(field.max(sparsely_std::mtx::Field::Integer));
        let (times, folder) = time_saving(matrix.as_save(), options, settings)?;
        let path = folder.path().join(WRITTEN_NAME);
        let written = Operand::new(Reader::open(&path, Default::default(), settings), &path, None)?;
        let checksum = checksum(Stored::<T>::load_coo(written, self.widths)?.values());
        Ok(Measurement { times, setup: Duration::ZERO, checksum })
    }

    fn kernels<T: Scalar>(&self) -> Result<Kernels<'_, T>, Failure> {
        let (Bench { kernel: flags, compute, .. }, settings) =
            (self.command, &self.context.settings);
        Ok(Kernels { a: Stored::load_csr(self.open()?, self.widths)?, flags, compute, settings })
    }
}

/// Each run saves into a new folder, of which the last is kept.
fn time_saving(
    matrix: &dyn Save,
    options: WriteOptions<'_>,
    settings: &Settings,
) -> Result<(Times, TempDir), Failure> {
    repeat(&mut || {
        let folder = tempfile::tempdir().map_err(FileError::from)?;
        options.save(folder.path().join(WRITTEN_NAME), matrix, settings)?;
        Ok(folder)
    })
}
