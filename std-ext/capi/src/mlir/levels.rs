//! From the dimensions of a tensor to the levels that store it.

use super::Fatal;

/// How one level's coordinate follows from that in a dimension.
#[derive(Clone, Copy)]
pub enum Level {
    Same(usize),
    Quotient(usize, u64),
    Remainder(usize, u64),
}

impl Level {
    /// Decodes a word of `dim2lvl`: the kind is in its top 4 bits, a constant in bits 20 to 39,
    /// and the dimension in the 20 below.
    pub fn decode(word: u64, rank: usize) -> Fatal<Self> {
        let (dimension, constant) = ((word & 0xF_FFFF) as usize, (word >> 20) & 0xFF_FFFF_FFFF);
        match (word >> 60, constant) {
            (0, 0) if dimension < rank => Ok(Self::Same(dimension)),
            (1, 1..) if dimension < rank => Ok(Self::Quotient(dimension, constant)),
            (2, 1..) if dimension < rank => Ok(Self::Remainder(dimension, constant)),
            _ => Err(format!("{word:#x} names no level of a tensor of rank {rank}")),
        }
    }

    #[inline]
    pub fn of(self, position: &[u64]) -> u64 {
        match self {
            Self::Same(dimension) => position[dimension],
            Self::Quotient(dimension, size) => position[dimension] / size,
            Self::Remainder(dimension, size) => position[dimension] % size,
        }
    }
}
