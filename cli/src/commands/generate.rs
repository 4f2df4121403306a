//! `sparsely generate`.

use std::path::PathBuf;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use sparsely_std::descriptor::{FillMode, MatrixInit, MatrixInitKind};
use sparsely_std::generate::{Generator, RandomOptions, RandomValues};
use sparsely_std::mtx::Field;
use sparsely_std::{Complex, MatrixFactory, ReadOptions, Reader, Value};

use crate::compute::{Precision, parse_fill_mode};
use crate::failure::Failure;
use crate::input::{Context, ReadFlags};
use crate::output::OutputFlags;

/// Writes one of rocSPARSE's test matrices
///
/// Text in f64 or complex f64 is written as it is generated, in memory that does not grow. Other
/// commands take a generator in place of a file: rand:MxN, zero:MxN, L2D:XxY or L3D:XxYxZ.
#[derive(Args)]
#[command(
    after_help = "Examples:\n  sparsely generate L3D --dimx 50 --dimy 50 --dimz 50 -o a.bin\n  \
    sparsely generate rand -m 1000 -n 1000 --kind tunedavg --seed 7"
)]
pub struct Generate {
    /// Random, the 9-point stencil, the 27-point stencil, or no entries
    #[arg(value_parser = generators())]
    generator: MatrixInit,
    /// The number of rows of rand and zero [default: 128]
    #[arg(short = 'm', long, value_name = "N")]
    sizem: Option<usize>,
    /// Their number of columns [default: 128]
    #[arg(short = 'n', long, value_name = "N")]
    sizen: Option<usize>,
    /// The grid points along x, for L2D and L3D
    #[arg(long, value_name = "N", required_if_eq_any = [("generator", "L2D"), ("generator", "L3D")])]
    dimx: Option<usize>,
    /// Those along y
    #[arg(long, value_name = "N", required_if_eq_any = [("generator", "L2D"), ("generator", "L3D")])]
    dimy: Option<usize>,
    /// Those along z, for L3D
    #[arg(long, value_name = "N", required_if_eq("generator", "L3D"))]
    dimz: Option<usize>,
    /// The seed of rand; each gives the same matrix on every platform [default: 69069]
    #[arg(long)]
    seed: Option<u64>,
    /// The rule for the number of entries of rand [default: default]
    #[arg(long = "kind", value_name = "default|tunedavg")]
    rule: Option<MatrixInitKind>,
    /// Make this many entries instead
    #[arg(long, value_name = "N", conflicts_with = "rule")]
    entries: Option<u64>,
    /// Give rand a whole diagonal, which without --integers is also large
    #[arg(long)]
    full_rank: bool,
    /// Give rand whole numbers from 1 to 10
    #[arg(long)]
    integers: bool,
    /// Keep only the lower or the upper triangle
    #[arg(long, value_name = "L|U", value_parser = parse_fill_mode)]
    uplo: Option<FillMode>,
    /// The type of the values
    #[arg(short = 'r', long, value_enum, default_value = "d")]
    precision: Precision,
    /// Where the matrix goes
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    output: PathBuf,
    #[command(flatten)]
    write: OutputFlags,
}

fn generators() -> impl TypedValueParser<Value = MatrixInit> {
    PossibleValuesParser::new(["rand", "L2D", "L3D", "zero"]).try_map(|name| name.parse())
}

impl Generate {
    pub fn run(self) -> Result<(), Failure> {
        let context = Context::new(&ReadFlags::default())?;
        self.check_flags()?;
        self.write.format(&self.output)?;
        let generator = self.factory().generator(self.generator)?;
        let generator = generator.ok_or_else(|| Failure::Usage("that is no generator".into()))?;
        let stream =
            |field| context.save(&self.output, &generator, self.write.options().field(field));
        match (self.precision, self.write.kind) {
            (Precision::D, None) => Ok(stream(Field::Real)?),
            (Precision::Z, None) => Ok(stream(Field::Complex)?),
            (Precision::S, _) => self.store::<f32>(&context, generator),
            (Precision::D, _) => self.store::<f64>(&context, generator),
            (Precision::C, _) => self.store::<Complex<f32>>(&context, generator),
            (Precision::Z, _) => self.store::<Complex<f64>>(&context, generator),
        }
    }

    fn check_flags(&self) -> Result<(), Failure> {
        use MatrixInit::{Laplace2d, Laplace3d, Random, Zero};

        let random: (&[_], _) = (&[Random], "rand");
        let shaped: (&[_], _) = (&[Random, Zero], "rand and zero");
        let grid: (&[_], _) = (&[Laplace2d, Laplace3d], "L2D and L3D");
        let flags = [
            ("-m", self.sizem.is_some(), shaped),
            ("-n", self.sizen.is_some(), shaped),
            ("--dimx", self.dimx.is_some(), grid),
            ("--dimy", self.dimy.is_some(), grid),
            ("--dimz", self.dimz.is_some(), (&[Laplace3d], "L3D")),
            ("--seed", self.seed.is_some(), random),
            ("--kind", self.rule.is_some(), random),
            ("--entries", self.entries.is_some(), random),
            ("--full-rank", self.full_rank, random),
            ("--integers", self.integers, random),
        ];
        for (flag, is_given, (generators, names)) in flags {
            if is_given && !generators.contains(&self.generator) {
                return Err(Failure::Usage(format!("{flag} is for {names}")));
            }
        }
        let (rows, cols) = (self.shape().0 as u64, self.shape().1 as u64);
        let (least, most) = (u64::from(self.full_rank) * rows.min(cols), rows.saturating_mul(cols));
        if self.entries.is_some_and(|count| !(least..=most).contains(&count)) {
            return Err(Failure::Usage(format!("--entries must be from {least} to {most} here")));
        }
        Ok(())
    }

    fn shape(&self) -> (usize, usize) {
        (self.sizem.unwrap_or(128), self.sizen.unwrap_or(128))
    }

    fn factory(&self) -> MatrixFactory<'static> {
        let values = if self.integers { RandomValues::Integers } else { RandomValues::Uniform };
        let random = RandomOptions::new().seed(self.seed.unwrap_or(69069));
        let random = random.kind(self.rule.unwrap_or(MatrixInitKind::Default));
        let random = random.full_rank(self.full_rank).values(values);
        let factory = (MatrixFactory::new().shape(self.shape()))
            .grid([self.dimx, self.dimy, self.dimz].map(Option::unwrap_or_default))
            .random(self.entries.map_or(random, |count| random.count(count)));
        self.uplo.map_or(factory, |fill| factory.triangle(fill))
    }

    fn store<T: Value>(&self, context: &Context, generator: Generator) -> Result<(), Failure> {
        let a = Reader::generate(generator, ReadOptions::new(), &context.settings)?.load()?;
        self.write.save_record::<T>(context, &self.output, a, Field::of::<T>())
    }
}
