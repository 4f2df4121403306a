//! `sparsely extract`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use sparsely_std::descriptor::{Direction, Order};
use sparsely_std::{
    Complex, Dense, DensePattern, DenseVec, Error, Scalar, Value, WriteOptions, algebra,
};

use crate::compute::{Rearrangement, Whole, check_overflow};
use crate::failure::Failure;
use crate::input::{Context, Operand, ReadFlags};

/// Takes the diagonal, a triangle, or the sums of the rows or columns of a matrix
///
/// The diagonal and the sums are arrays of one column. The triangles are sparse, and include the
/// diagonal. Only the sums can round an integer.
#[derive(Args)]
#[command(after_help = "Examples:\n  sparsely extract A.mtx diagonal\n  \
    sparsely extract counts.mtx.gz col-sums -o totals.mtx")]
pub struct Extract {
    /// The matrix
    a: PathBuf,
    /// What to take
    #[arg(value_enum)]
    part: Part,
    /// Where the result goes
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    output: PathBuf,
    #[command(flatten)]
    read: ReadFlags,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Part {
    Diagonal,
    Lower,
    Upper,
    RowSums,
    ColSums,
}

impl Extract {
    pub fn run(self) -> Result<(), Failure> {
        WriteOptions::new().check_path(&self.output)?;
        let context = &Context::new(&self.read)?;
        let a = context.open(&self.a, self.read.options())?;
        match self.part {
            Part::RowSums | Part::ColSums if a.is_complex() => {
                self.sums::<Complex<f64>>(context, a)
            }
            Part::RowSums | Part::ColSums => self.sums::<f64>(context, a),
            _ => self.run_on(context, a),
        }
    }

    fn sums<T: Scalar>(&self, context: &Context, a: Operand<'_>) -> Result<(), Failure> {
        let a: Whole<T> = a.load()?;
        let direction = if self.part == Part::RowSums { Direction::Row } else { Direction::Column };
        let sums = column(context.settings.sums(&a, direction)?)?;
        check_overflow(&sums, &[a.values()])?;
        Ok(context.save(&self.output, &sums, WriteOptions::new())?)
    }
}

impl Rearrangement for Extract {
    fn rearrange<T: Value>(
        &self,
        context: &Context,
        a: Whole<T>,
        options: WriteOptions<'_>,
    ) -> Result<(), Failure> {
        let settings = &context.settings;
        let triangle: Whole<T> = match self.part {
            Part::Lower => settings.evaluate(&algebra::tril(&a, 0))?,
            Part::Upper => settings.evaluate(&algebra::triu(&a, 0))?,
            _ => {
                return Ok(context.save(
                    &self.output,
                    &column(settings.diagonal(&a, 0)?)?,
                    options,
                )?);
            }
        };
        Ok(context.save(&self.output, &triangle, options)?)
    }
}

fn column<T: Value>(values: Vec<T>) -> Result<DenseVec<T>, Error> {
    Dense::new(DensePattern::new((values.len(), 1), Order::Column)?, values)
}
