//! One matrix or vector in a file: its header, and where its arrays lie.

use core::{fmt, num::NonZeroU64};

use super::array::Cursor;
use super::order::Trust;
use super::{Cause, Entries, Error, Medium, NumberType, Span, rocalution, rocsparseio};
use crate::Value;
use crate::descriptor::{Direction, IndexBase};

/// Which of the binary formats a file has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum FileKind {
    /// rocALUTION's CSR matrix.
    Rocalution,
    /// rocALUTION's vector.
    RocalutionVector,
    /// `rocSPARSEIO`'s records.
    Rocsparseio,
}

impl FileKind {
    /// The kind of file that starts with `start`, of which 32 bytes are enough.
    pub fn recognise(start: &[u8]) -> Option<Self> {
        let all = [Self::Rocalution, Self::RocalutionVector, Self::Rocsparseio];
        all.into_iter().find(|kind| start.starts_with(kind.magic()))
    }

    pub(super) const fn magic(self) -> &'static [u8] {
        match self {
            Self::Rocalution => b"#rocALUTION binary csr file\n",
            Self::RocalutionVector => b"#rocALUTION binary vector file\n",
            Self::Rocsparseio => b"ROCSPARSEIO.1\0\0\0",
        }
    }
}

/// How a [`Record`] stores its matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum RecordKind {
    /// A dense vector, which reads as one column.
    Vector,
    /// A dense matrix.
    Dense,
    /// Compressed rows.
    Csr,
    /// Compressed columns.
    Csc,
    /// Compressed rows or columns of dense blocks.
    Blocks,
    /// Coordinates.
    Coo,
    /// Whole diagonals.
    Diagonals,
    /// The same number of slots for every row.
    Ell,
    /// ELL, and coordinates for what does not fit.
    Hyb,
    /// The main diagonal, and then compressed rows or columns of the rest.
    DiagonalFirst,
}

impl fmt::Display for RecordKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Vector => "vector",
            Self::Dense => "dense",
            Self::Csr => "csr",
            Self::Csc => "csc",
            Self::Blocks => "gebsx",
            Self::Coo => "coo",
            Self::Diagonals => "dia",
            Self::Ell => "ell",
            Self::Hyb => "hyb",
            Self::DiagonalFirst => "mcsx",
        })
    }
}

/// An array of values, and what gives each its position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Part {
    pub(super) layout: Layout,
    pub(super) base: IndexBase,
    pub(super) values: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Layout {
    Dense(Direction),
    Compressed(Compressed),
    Coo { rows: Span, cols: Span },
    Diagonals { offsets: Span },
    Ell { cols: Span },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Compressed {
    pub(super) direction: Direction,
    pub(super) offsets: Span,
    pub(super) indices: Span,
    /// How many slots the main diagonal takes before the first lane.
    pub(super) diagonal: u64,
    pub(super) block: Option<Block>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Block {
    pub(super) direction: Direction,
    pub(super) shape: (NonZeroU64, NonZeroU64),
    pub(super) area: NonZeroU64,
}

/// A matrix or a vector in a binary file. Its arrays are known to lie within the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Record {
    pub(super) file: FileKind,
    pub(super) kind: RecordKind,
    pub(super) shape: (u64, u64),
    pub(super) name: Option<u64>,
    pub(super) main: Part,
    /// The coordinates of HYB.
    pub(super) overflow: Option<Part>,
    pub(super) end: u64,
    pub(super) trust: Trust,
}

impl Record {
    /// The size of the buffer that [`name`](Self::name) takes.
    pub const NAME_BYTES: usize = 512;

    /// The first record of a file of any [`FileKind`].
    ///
    /// # Errors
    /// The file is of no such kind, or the record is malformed or longer than the file.
    pub fn first(medium: &mut impl Medium) -> Result<Self, Error> {
        let mut start = [0; 32];
        let start = start.get_mut(..medium.size().min(32) as usize).unwrap_or_default();
        if !medium.read_at(0, start) {
            return Err(Cause::Unreadable.at(0));
        }
        let file = FileKind::recognise(start).ok_or(Cause::UnknownFormat.at(0))?;
        let cursor = Cursor { medium, offset: file.magic().len() as u64 };
        match file {
            FileKind::Rocsparseio => rocsparseio::record(cursor),
            _ => rocalution::record(cursor, file),
        }
    }

    /// The record after this one, if the file goes on.
    ///
    /// # Errors
    /// That record is malformed or longer than the file.
    pub fn next(&self, medium: &mut impl Medium) -> Result<Option<Self>, Error> {
        let cursor = Cursor { medium, offset: self.end };
        (cursor.left() > 0).then(|| rocsparseio::record(cursor)).transpose()
    }

    /// The record's name, by way of `buffer`. rocALUTION's files have none, which gives no bytes.
    ///
    /// # Errors
    /// The medium fails.
    pub fn name<'a>(
        &self,
        medium: &mut impl Medium,
        buffer: &'a mut [u8; Self::NAME_BYTES],
    ) -> Result<&'a [u8], Error> {
        let Some(offset) = self.name else { return Ok(&[]) };
        if !medium.read_at(offset, buffer) {
            return Err(Cause::Unreadable.at(offset));
        }
        Ok(buffer.split(|&byte| byte == 0).next().unwrap_or_default())
    }

    /// The format of the file.
    pub const fn file_kind(&self) -> FileKind {
        self.file
    }

    /// How the matrix is stored.
    pub const fn kind(&self) -> RecordKind {
        self.kind
    }

    /// The number of rows and of columns.
    pub const fn shape(&self) -> (u64, u64) {
        self.shape
    }

    /// The type of the values. If the two parts of HYB differ, it is one that holds both.
    pub fn value_type(&self) -> NumberType {
        let (a, b) = (self.main.values.number, self.overflow.unwrap_or(self.main).values.number);
        match () {
            () if a == b => a,
            () if a.is_integer() && b.is_integer() => NumberType::I64,
            () if a.is_complex() || b.is_complex() => NumberType::ComplexF64,
            () => NumberType::F64,
        }
    }

    /// The number of entries. For a kind that has padding, this reads them all.
    ///
    /// # Errors
    /// As for [`Entries`].
    pub fn count(&self, medium: &mut impl Medium) -> Result<u64, Error> {
        use RecordKind::{Blocks, Diagonals, Ell, Hyb};
        if !matches!(self.kind, Blocks | Diagonals | Ell | Hyb) {
            return Ok(self.main.values.len);
        }
        let entries = self.entries::<crate::Complex<f64>, _>(medium as &mut dyn Medium)?;
        entries.map(|entry| entry.map(|_| 1)).sum()
    }

    /// The entries in the order of the file, counted from zero, with values as `T`.
    ///
    /// Padding is left out, and so are the zeros that fill blocks and diagonals.
    ///
    /// # Errors
    /// The values are complex and `T` is not, or the file does not show in which order they are.
    pub fn entries<T: Value, M: Medium>(&self, mut medium: M) -> Result<Entries<T, M>, Error> {
        if self.value_type().is_complex() && !T::COMPLEX {
            return Err(Cause::Unrepresentable { target: T::NAME }.at(self.main.values.start));
        }
        self.check_order(&mut medium)?;
        Ok(Entries::new(self, medium))
    }

    /// The base, and the offsets, indices and values, of plain CSR or CSC.
    pub const fn compressed_arrays(&self) -> Option<(IndexBase, [Span; 3])> {
        match (self.kind, self.main.layout) {
            (RecordKind::Csr | RecordKind::Csc, Layout::Compressed(lanes)) => {
                Some((self.main.base, [lanes.offsets, lanes.indices, self.main.values]))
            }
            _ => None,
        }
    }
}
