//! A sparse matrix whose index widths are chosen at run time.
//!
//! Only the calls that touch the indices are compiled for each width. The rest of a command is
//! compiled once for each value type, which makes the program much quicker to build.

use sparsely_std::mtx::Header;
use sparsely_std::{AnyPattern, Conversion, CooVec, CsrVec, Entry, Error, Index, Matrix, Pattern};
use sparsely_std::{Save, Scalar, SparseFormat, SparseVec, Symmetry};

use super::arrays::are_finite;
use crate::failure::Failure;
use crate::input::Operand;

/// The narrowest offsets and indices that hold a matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Widths {
    Narrow,
    WideOffsets,
    Wide,
}

impl Widths {
    pub fn of(header: &Header) -> Self {
        let (rows, cols) = header.shape();
        let mirrors = u64::from(header.symmetry() != Symmetry::General);
        if rows.max(cols) > u32::MAX.into() {
            Self::Wide
        } else if header.entries().saturating_mul(1 + mirrors) > u32::MAX.into() {
            Self::WideOffsets
        } else {
            Self::Narrow
        }
    }
}

pub enum Stored<T> {
    Narrow(SparseVec<T, u32, u32>),
    WideOffsets(SparseVec<T, u32, u64>),
    Wide(SparseVec<T, u64, u64>),
}

/// Evaluates `$body` with `$matrix` as a view of the matrix in `$stored`, whatever its widths.
///
/// All callers see the same types, so that they share one copy of each library function.
macro_rules! any_width {
    ($stored:expr, $matrix:ident => $body:expr) => {
        match $stored {
            Stored::Narrow(owned) => {
                let $matrix = &owned.as_any();
                $body
            }
            Stored::WideOffsets(owned) => {
                let $matrix = &owned.as_any();
                $body
            }
            Stored::Wide(owned) => {
                let $matrix = &owned.as_any();
                $body
            }
        }
    };
}

/// Evaluates `$make`, which is generic over the widths of the matrix it gives, in `$widths`.
macro_rules! in_widths {
    ($widths:expr, $make:expr) => {
        match $widths {
            Widths::Narrow => $make.map(Stored::Narrow),
            Widths::WideOffsets => $make.map(Stored::WideOffsets),
            Widths::Wide => $make.map(Stored::Wide),
        }
    };
}

pub(crate) use {any_width, in_widths};

impl<T: Scalar> Stored<T> {
    pub fn load_csr(operand: Operand<'_>, widths: Widths) -> Result<Self, Failure> {
        Ok(in_widths!(widths, from_csr(operand.load()?))?)
    }

    pub fn load_coo(operand: Operand<'_>, widths: Widths) -> Result<Self, Failure> {
        Ok(in_widths!(widths, from_coo(operand.load()?))?)
    }

    /// This matrix in `format`, with the same widths.
    pub fn convert(&self, conversion: Conversion, format: SparseFormat) -> Result<Self, Error> {
        match self {
            Self::Narrow(a) => conversion.convert_to(format, &a.as_any()).map(Self::Narrow),
            Self::WideOffsets(a) => {
                conversion.convert_to(format, &a.as_any()).map(Self::WideOffsets)
            }
            Self::Wide(a) => conversion.convert_to(format, &a.as_any()).map(Self::Wide),
        }
    }

    pub fn as_save(&self) -> &dyn Save {
        match self {
            Self::Narrow(a) => a,
            Self::WideOffsets(a) => a,
            Self::Wide(a) => a,
        }
    }

    pub fn shape(&self) -> (usize, usize) {
        any_width!(self, a => a.shape())
    }

    pub fn values(&self) -> &[T] {
        any_width!(self, a => a.into_parts().1)
    }

    pub fn into_values(self) -> Vec<T> {
        match self {
            Self::Narrow(a) => a.into_parts().1,
            Self::WideOffsets(a) => a.into_parts().1,
            Self::Wide(a) => a.into_parts().1,
        }
    }

    /// Calls `visit` with the position and the slot of each entry.
    pub fn for_each_position(&self, visit: &mut dyn FnMut(Entry<usize>)) {
        any_width!(self, a => walk(a.pattern(), visit));
    }

    /// Calls `visit` with each entry that is infinite or NaN.
    pub fn for_each_non_finite(&self, visit: &mut dyn FnMut(Entry<T>)) {
        let values = self.values();
        if !are_finite(values) {
            self.for_each_position(&mut |Entry { row, col, value: slot }| {
                if !values[slot].is_finite() {
                    visit(Entry { row, col, value: values[slot] });
                }
            });
        }
    }

    /// The number of entries, without padding.
    pub fn nnz(&self) -> usize {
        let mut count = 0;
        self.for_each_position(&mut |_| count += 1);
        count
    }

    /// The position and the slot of each entry, by row and then by column.
    pub fn sorted_positions(&self) -> Vec<(usize, usize, usize)> {
        let mut all = Vec::new();
        self.for_each_position(&mut |at| all.push((at.row, at.col, at.value)));
        all.sort_unstable();
        all
    }
}

pub fn from_csr<T: Scalar, I: Index, O: Index>(
    a: CsrVec<T, I, O>,
) -> Result<SparseVec<T, I, O>, Error> {
    let (pattern, values) = a.into_parts();
    Matrix::new(AnyPattern::Csr(pattern), values)
}

fn from_coo<T: Scalar, I: Index, O: Index>(a: CooVec<T, I>) -> Result<SparseVec<T, I, O>, Error> {
    let (pattern, values) = a.into_parts();
    Matrix::new(AnyPattern::Coo(pattern), values)
}

fn walk<O: Index, I: Index>(pattern: &AnyPattern<&[O], &[I]>, visit: &mut dyn FnMut(Entry<usize>)) {
    pattern.positions().for_each(visit);
}
