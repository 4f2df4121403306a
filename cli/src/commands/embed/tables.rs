//! The index arrays of each format, and the types that hold them.

use sparsely_std::{AnyPattern, Block, Pattern as _};

use super::values::ValueType;

pub type Pattern = AnyPattern<Vec<u64>, Vec<u64>>;

/// A pattern, taken apart in the order of its constructor's arguments.
pub struct Tables<'a> {
    /// What the format's Rust types start with.
    pub family: &'static str,
    pub block: Option<Block>,
    /// The slots in each row, or the blocks in each block row.
    pub width: Option<usize>,
    pub offsets: Option<&'a [u64]>,
    /// Each array of indices with its name. All ones is padding.
    pub indices: Vec<(&'static str, &'a [u64])>,
    /// The largest number that the type of the indices must hold.
    pub largest_index: usize,
}

impl<'a> Tables<'a> {
    pub fn of(pattern: &'a Pattern) -> Self {
        let (rows, cols) = pattern.shape();
        let [last_row, last_col] = [rows, cols].map(|len| len.saturating_sub(1));
        let plain = |family, indices, largest_index| Self {
            family,
            block: None,
            width: None,
            offsets: None,
            indices,
            largest_index,
        };
        // Formats with padding need one number beyond their last column.
        match pattern {
            AnyPattern::Coo(coo) => {
                let indices = vec![("row_indices", coo.rows()), ("col_indices", coo.cols())];
                plain("Coo", indices, last_row.max(last_col))
            }
            AnyPattern::CooAos(coo) => {
                plain("CooAos", vec![("indices", coo.indices())], last_row.max(last_col))
            }
            AnyPattern::Csr(csr) => Self {
                offsets: Some(csr.offsets()),
                ..plain("Csr", vec![("col_indices", csr.indices())], last_col)
            },
            AnyPattern::Csc(csc) => Self {
                offsets: Some(csc.offsets()),
                ..plain("Csc", vec![("row_indices", csc.indices())], last_row)
            },
            AnyPattern::Ell(ell) => Self {
                width: Some(ell.width()),
                ..plain("Ell", vec![("col_indices", ell.cols())], cols)
            },
            AnyPattern::BlockedEll(ell) => Self {
                block: Some(ell.block()),
                width: Some(ell.width()),
                ..plain("BlockedEll", vec![("col_indices", ell.cols())], ell.block().covering(cols))
            },
            AnyPattern::Hyb(hyb) => {
                let indices = vec![
                    ("ell_col_indices", hyb.ell().cols()),
                    ("coo_row_indices", hyb.coo().rows()),
                    ("coo_col_indices", hyb.coo().cols()),
                ];
                Self { width: Some(hyb.ell().width()), ..plain("Hyb", indices, last_row.max(cols)) }
            }
            _ => unreachable!("the library and the command are of one version"),
        }
    }
}

/// The first of `types` that holds `largest`, or else the last.
pub fn narrowest(types: [ValueType; 3], largest: usize) -> ValueType {
    let holds = |kind: &ValueType| kind.integers().is_some_and(|all| all.contains(&(largest as _)));
    types.into_iter().find(holds).unwrap_or(types[2])
}

/// Each index as a literal of `kind`, whose padding is all ones too.
pub fn literals(indices: &[u64], kind: ValueType) -> impl ExactSizeIterator<Item = String> {
    let padding = kind.integers().map_or(0, |all| all.start() | all.end());
    indices
        .iter()
        .map(move |&index| if index == u64::MAX { padding } else { index.into() }.to_string())
}
