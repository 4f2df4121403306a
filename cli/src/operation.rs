//! What `spmv`, `multiply` and `solve` share.

use std::path::{Path, PathBuf};

use clap::Args;
use sparsely_std::WriteOptions;
use sparsely_std::descriptor::{DataType, Order};
use sparsely_std::{Dense, DensePattern, DenseVec, Error, Matrix, Pattern, Save, Scalar, Settings};

use crate::context::{Context, Operand};
use crate::failure::Failure;
use crate::flags::ComputeFlags;
use crate::reading::ReadFlags;
use crate::reading::open_operands;
use crate::storage::StorageFlags;

#[derive(Args)]
pub struct OperationFlags {
    /// Where the result goes
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    output: PathBuf,
    #[command(flatten)]
    pub compute: ComputeFlags,
    #[command(flatten)]
    pub storage: StorageFlags,
    #[command(flatten)]
    pub read: ReadFlags,
}

impl OperationFlags {
    /// Reads the headers of A and B.
    pub fn open<'a>(
        &self,
        a: &'a Path,
        b: &'a Path,
    ) -> Result<(Context, [Operand<'a>; 2]), Failure> {
        let (context, operands) = self.open_all(&[("A", a), ("B", b)])?;
        Ok((context, operands.try_into().ok().expect("each operand is opened")))
    }

    /// Reads the header of each operand, given by its name, once the output is known to be usable.
    pub fn open_all<'a>(
        &self,
        operands: &[(&'static str, &'a Path)],
    ) -> Result<(Context, Vec<Operand<'a>>), Failure> {
        WriteOptions::new().check_path(&self.output)?;
        open_operands(&self.read, operands)
    }

    /// Writes `result`, unless it has overflowed although its `operands` are finite.
    pub fn save<T: Scalar, P: Pattern>(
        &self,
        context: &Context,
        result: &Matrix<P, Vec<T>>,
        operands: &[&[T]],
    ) -> Result<(), Failure>
    where
        Matrix<P, Vec<T>>: Save,
    {
        if !are_finite(result.values()) && operands.iter().all(|values| are_finite(values)) {
            let rows = result.entries().filter(|at| !at.value.is_finite()).map(|at| at.row);
            return Err(overflow(rows.min().unwrap_or(0), T::DATA_TYPE));
        }
        Ok(context.save(&self.output, result, WriteOptions::new())?)
    }
}

fn are_finite<T: Scalar>(values: &[T]) -> bool {
    values.iter().fold(true, |all, &value| all & value.is_finite())
}

fn overflow(row: usize, data_type: DataType) -> Failure {
    let help = match data_type {
        DataType::F32 => "\nhelp: -r d computes in a wider range",
        DataType::ComplexF32 => "\nhelp: -r z computes in a wider range",
        _ => "",
    };
    Failure::Operation(format!("{}{help}", Error::NotFinite { row }))
}

pub fn zeros<T: Scalar>(
    shape: (usize, usize),
    order: Order,
    settings: &Settings,
) -> Result<DenseVec<T>, Error> {
    let pattern = DensePattern::new(shape, order)?;
    Dense::new(pattern, settings.zeros(pattern.slots())?)
}
