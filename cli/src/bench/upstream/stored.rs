//! A sparse matrix in the widths that `--indextype` names.
//!
//! Only what touches the indices is compiled for each width. The rest of a case is compiled once
//! for each value type, which makes the program much quicker to build.

use sparsely_std::{AnyPattern, Entry, Index, Pattern, Scalar, SparsePattern, SparseVec};

pub enum Stored<T> {
    Narrow(SparseVec<T, u32, u32>),
    WideOffsets(SparseVec<T, u32, u64>),
    Wide(SparseVec<T, u64, u64>),
}

/// Evaluates `$body` with `$matrix` as the matrix in `$stored`, whatever its widths.
macro_rules! any_width {
    ($stored:expr, $matrix:ident => $body:expr) => {
        match $stored {
            Stored::Narrow($matrix) => $body,
            Stored::WideOffsets($matrix) => $body,
            Stored::Wide($matrix) => $body,
        }
    };
}

/// Calls a method that makes a matrix with indices `I` and offsets `O`, in the case's widths.
macro_rules! in_widths {
    ($case:ident.$method:ident($($argument:expr),*)) => {
        match $case.widths {
            Widths::Narrow => $case.$method($($argument),*).map(Stored::Narrow),
            Widths::WideOffsets => $case.$method($($argument),*).map(Stored::WideOffsets),
            Widths::Wide => $case.$method($($argument),*).map(Stored::Wide),
        }
    };
}

pub(super) use {any_width, in_widths};

impl<T: Scalar> Stored<T> {
    pub fn shape(&self) -> (usize, usize) {
        any_width!(self, a => a.shape())
    }

    pub fn values(&self) -> &[T] {
        any_width!(self, a => a.values())
    }

    /// Calls `visit` with the position and the slot of each entry.
    pub fn for_each_position(&self, visit: &mut dyn FnMut(Entry<usize>)) {
        any_width!(self, a => walk(a.pattern().as_any(), visit));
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

fn walk<O: Index, I: Index>(pattern: AnyPattern<&[O], &[I]>, visit: &mut dyn FnMut(Entry<usize>)) {
    pattern.positions().for_each(visit);
}
