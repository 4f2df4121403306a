//! What `spmv`, `multiply` and `solve` share.

use std::path::{Path, PathBuf};

use clap::Args;
use sparsely_std::WriteOptions;
use sparsely_std::descriptor::Order;
use sparsely_std::{Dense, DensePattern, DenseVec, Error, Pattern, Save, Scalar, Settings};

use crate::context::{Context, Operand, check_one_stdin};
use crate::failure::Failure;
use crate::flags::{ComputeFlags, ReadFlags};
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
        check_one_stdin([a, b])?;
        let context = Context::new(&self.read)?;
        let a = context.open(a, self.read.options())?;
        let b = context.open(b, self.read.operand_options())?;
        Ok((context, [a, b]))
    }

    pub fn save(&self, context: &Context, result: &impl Save) -> Result<(), Failure> {
        Ok(context.save(&self.output, result, WriteOptions::new())?)
    }
}

pub fn zeros<T: Scalar>(
    shape: (usize, usize),
    order: Order,
    settings: &Settings,
) -> Result<DenseVec<T>, Error> {
    let pattern = DensePattern::new(shape, order)?;
    Dense::new(pattern, settings.zeros(pattern.slots())?)
}
