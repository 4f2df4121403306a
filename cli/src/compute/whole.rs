//! A matrix in the one form that the simple commands are compiled for.

use sparsely_std::mtx::Field;
use sparsely_std::{Complex, CsrVec, Number, Value, WriteOptions};

use crate::failure::Failure;
use crate::input::{Context, Operand};

/// CSR with the widest indices. Reading and writing take most of the time, whatever their width.
pub type Whole<T> = CsrVec<T, u64>;

/// Work that moves values and computes none, so that it keeps the field and rounds no integer.
pub trait Rearrangement {
    /// Writes its result with `options`.
    fn rearrange<T: Value>(
        &self,
        context: &Context,
        a: Whole<T>,
        options: WriteOptions<'_>,
    ) -> Result<(), Failure>;

    fn run_on(&self, context: &Context, a: Operand<'_>) -> Result<(), Failure> {
        let field = a.header().field();
        let options = WriteOptions::new().field(field);
        match field {
            Field::Complex => self.rearrange::<Complex<f64>>(context, a.load()?, options),
            Field::Real | Field::Pattern => self.rearrange::<f64>(context, a.load()?, options),
            _ => self.rearrange::<Number>(context, a.load()?, options),
        }
    }
}
