//! What `spmv`, `multiply` and `solve` share.

use std::path::{Path, PathBuf};

use clap::Args;
use sparsely_std::descriptor::DataType;
use sparsely_std::{DenseVec, Error, Matrix, Pattern, Save, Scalar, WriteOptions};

use super::arrays::are_finite;
use super::flags::ComputeFlags;
use super::storage::StorageFlags;
use super::stored::Stored;
use crate::failure::Failure;
use crate::input::{Context, Operand, ReadFlags, open_operands};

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

    /// Reads the headers of the operands that have a path.
    pub fn open_given<'a, const N: usize>(
        &self,
        paths: [(&'static str, Option<&'a Path>); N],
    ) -> Result<(Context, [Option<Operand<'a>>; N]), Failure> {
        let given: Vec<_> = paths.iter().filter_map(|&(name, path)| Some((name, path?))).collect();
        let (context, operands) = self.open_all(&given)?;
        let mut operands = operands.into_iter();
        Ok((context, paths.map(|(_, path)| path.and_then(|_| operands.next()))))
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
    pub fn save_dense<T: Scalar>(
        &self,
        context: &Context,
        result: &DenseVec<T>,
        operands: &[&[T]],
    ) -> Result<(), Failure> {
        check_overflow(result, operands)?;
        self.save(context, result)
    }

    /// As [`save_dense`](Self::save_dense).
    pub fn save_sparse<T: Scalar>(
        &self,
        context: &Context,
        result: &Stored<T>,
        operands: &[&[T]],
    ) -> Result<(), Failure> {
        if has_overflowed(result.values(), operands) {
            let mut first_row = usize::MAX;
            result.for_each_non_finite(&mut |at| first_row = first_row.min(at.row));
            return Err(overflow(first_row, T::DATA_TYPE));
        }
        self.save(context, result.as_save())
    }

    fn save(&self, context: &Context, result: &dyn Save) -> Result<(), Failure> {
        Ok(context.save(&self.output, result, WriteOptions::new())?)
    }
}

/// Fails if `result` has overflowed although its `operands` are finite.
pub fn check_overflow<T: Scalar>(
    result: &Matrix<impl Pattern, Vec<T>>,
    operands: &[&[T]],
) -> Result<(), Failure> {
    if has_overflowed(result.values(), operands) {
        let rows = result.entries().filter(|at| !at.value.is_finite()).map(|at| at.row);
        return Err(overflow(rows.min().unwrap_or(0), T::DATA_TYPE));
    }
    Ok(())
}

fn has_overflowed<T: Scalar>(result: &[T], operands: &[&[T]]) -> bool {
    !are_finite(result) && operands.iter().all(|values| are_finite(values))
}

fn overflow(row: usize, data_type: DataType) -> Failure {
    let help = match data_type {
        DataType::F32 => "\nhelp: -r d computes in a wider range",
        DataType::ComplexF32 => "\nhelp: -r z computes in a wider range",
        _ => "",
    };
    Failure::Operation(format!("{}{help}", Error::NotFinite { row }))
}
