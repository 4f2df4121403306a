//! From the dimensions of a tensor to the levels that store it.

use std::slice::ChunksExact;

use super::{OrExit, collected};

/// How one level's coordinate follows from that in a dimension.
#[derive(Clone, Copy)]
pub enum Level {
    Same(usize),
    Quotient(usize, u64),
    Remainder(usize, u64),
}

impl Level {
    /// The levels of a tensor of this shape.
    pub fn decode_all(dim2lvl: &[u64], shape: &[u64]) -> OrExit<Vec<Self>> {
        let decode = |&word| match Self::decode(word, shape.len())? {
            // Generated code rounds the number of blocks down, and has no room for the last.
            Self::Quotient(dimension, block) if !shape[dimension].is_multiple_of(block) => Err(
                format!("its size {} is no multiple of the block size {block}", shape[dimension]),
            ),
            level => Ok(level),
        };
        dim2lvl.iter().map(decode).collect()
    }

    /// Decodes a word of `dim2lvl`: the kind is in its top 4 bits, a constant in bits 20 to 39,
    /// and the dimension in the 20 below.
    fn decode(word: u64, rank: usize) -> OrExit<Self> {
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

/// The entries of a tensor in the order of its levels.
pub struct Entries {
    levels: usize,
    /// The level coordinates of each entry, in the order of the file.
    coordinates: Vec<u64>,
    order: Vec<usize>,
}

impl Entries {
    pub fn sorted(levels: &[Level], positions: ChunksExact<'_, u64>) -> OrExit<Self> {
        let len = positions.len();
        let all = positions.flat_map(|position| levels.iter().map(|level| level.of(position)));
        let coordinates = collected(len * levels.len(), all)?;
        let mut entries = Self { levels: levels.len(), coordinates, order: Vec::new() };
        let mut order = collected(len, 0..len)?;
        order.sort_unstable_by_key(|&entry| entries.at(entry));
        entries.order = order;
        Ok(entries)
    }

    /// The level coordinates of each entry, and its number in the file.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&[u64], usize)> {
        self.order.iter().map(|&entry| (self.at(entry), entry))
    }

    /// How many entries differ in the levels up to `level`.
    pub fn distinct(&self, level: usize) -> usize {
        self.order.chunk_by(|&a, &b| self.at(a).get(..=level) == self.at(b).get(..=level)).count()
    }

    fn at(&self, entry: usize) -> &[u64] {
        &self.coordinates[entry * self.levels..][..self.levels]
    }
}
