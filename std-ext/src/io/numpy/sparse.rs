//! The five formats that `scipy.sparse.save_npz` writes.

use std::rc::Rc;

use super::array::Array;
use super::matrix_shape;
use crate::internal::Wide;
use crate::io::container::Zip;
use crate::io::import::{Compressed, Cursor, Imported, Naturals, Stored};
use crate::io::source::plain_file::PlainFile;
use crate::io::source::stored_arrays::StoredArrays;
use crate::mtx::{Cause, Header};
use crate::runtime::memory::grow;
use crate::{Entry, FileError, FileErrorKind, FileFormat, Settings, Symmetry};

pub(crate) fn open(file: PlainFile, settings: &Settings) -> Result<Imported, FileError> {
    let arrays =
        Arrays { zip: Zip::open(file)?, settings, quiet: settings.clone().report_to(|_| ()) };
    let mut sizes = arrays.get("shape")?;
    let rank = sizes.len;
    let sizes: Vec<_> = (0..rank.min(64)).map(|_| sizes.next()).collect::<Result<_, _>>()?;
    let (shape, values) = (matrix_shape(&sizes)?, arrays.get("data")?);
    let (field, mut count) = (values.field()?, values.len);

    let positions = match &arrays.format(shape, rank)?[..] {
        // A vector is stored as one row, and read as one column.
        format @ (b"csr" | b"csc") => {
            let is_by_rows = format == b"csr" && rank == 2;
            let lanes = if is_by_rows { shape } else { (shape.1, shape.0) };
            let walk;
            (walk, count) = arrays.compressed(lanes, values.len)?;
            Positions::Compressed { walk, is_by_rows }
        }
        b"coo" => arrays.coordinates(rank, count)?,
        b"bsr" => arrays.blocks(shape, &values)?,
        b"dia" => arrays.diagonals(&values)?,
        other => {
            return Err(malformed(format!(
                "scipy has no format `{}` to save",
                other.escape_ascii()
            )));
        }
    };
    let first = Entries { positions, values, shape, taken: 0, len: count };
    if first.positions.are_padded() {
        let mut all = first.clone();
        count = std::iter::from_fn(|| all.next().map(|entry| entry.map(drop)).transpose())
            .try_fold(0, |count, entry| entry.map(|()| count + 1))?;
    }
    let header = Header::coordinate(field, Symmetry::General, shape, count)?;
    let stored_arrays = first.stored_arrays().map(Rc::new);
    let mut imported = Imported::new(FileFormat::Npz, header, first);
    imported.stored_arrays = stored_arrays;
    Ok(imported)
}

fn malformed(reason: String) -> FileError {
    FileErrorKind::Malformed(reason).into()
}

struct Arrays<'a> {
    zip: Zip,
    settings: &'a Settings,
    quiet: Settings,
}

impl Arrays<'_> {
    /// Unpacks an array, which verifies it and makes its length a fact.
    fn find(&self, name: &str) -> Result<Option<Array>, FileError> {
        let path = format!("{name}.npy");
        let Some(member) = self.zip.find(&path) else { return Ok(None) };
        let file = self.zip.file(member, self.settings)?;
        Array::open(file, &path, if name == "data" { self.settings } else { &self.quiet }).map(Some)
    }

    fn get(&self, name: &str) -> Result<Array, FileError> {
        self.find(name)?.ok_or_else(|| malformed(format!("the archive lacks {name}.npy")))
    }

    fn get_with_len(&self, name: &str, len: u64) -> Result<Array, FileError> {
        match self.get(name)? {
            array if array.len == len => Ok(array),
            array => Err(array.fault(format!("the array has {} elements, not {len}", array.len))),
        }
    }

    /// Arrays that were saved by `numpy.savez` or pydata's `sparse` do not name their format.
    fn format(&self, (rows, cols): (u64, u64), rank: u64) -> Result<Vec<u8>, FileError> {
        if let Some(mut format) = self.find("format")? {
            return format.next_text();
        } else if let Some(mut fill) = self.find("fill_value")?
            && (fill.field().is_err() || !is_zero(fill.next_value()?))
        {
            return Err(fill.fault("the elements that are not stored must be zero"));
        }
        match self.find("indptr")?.map(|offsets| offsets.len.wrapping_sub(1)) {
            None => Ok(b"coo".into()),
            Some(_) if rows == cols || rank != 2 => Err(malformed(
                "without format.npy this may be CSR or CSC; save it with `scipy.sparse.save_npz`"
                    .into(),
            )),
            Some(lanes) => Ok(if lanes == cols { b"csc" } else { b"csr" }.into()),
        }
    }

    /// scipy allows unused room after the last entry, of the `most` that there are values for.
    fn compressed(
        &self,
        (lanes, across): (u64, u64),
        most: u64,
    ) -> Result<(Compressed<Array>, u64), FileError> {
        let offsets = self.get_with_len("indptr", lanes.saturating_add(1))?;
        let (indices, mut passed) = (self.get_with_len("indices", most)?, offsets.clone());
        match passed.pass_offsets(lanes, 0)? {
            count if count <= most => {
                Ok((Compressed::new(offsets, indices, 0, across, count), count))
            }
            count => {
                Err(passed
                    .fault(format!("the offsets count {count} entries, but there are {most}")))
            }
        }
    }

    fn coordinates(&self, rank: u64, count: u64) -> Result<Positions, FileError> {
        if self.zip.find("coords.npy").is_none() {
            let (rows, cols) = (self.get_with_len("row", count)?, self.get_with_len("col", count)?);
            return Ok(Positions::Coordinates(rows, Some(cols)));
        }
        let rows = self.get_with_len("coords", count.saturating_mul(rank))?;
        if rank == 2 && rows.is_by_columns {
            return Ok(Positions::Pairs(rows));
        }
        let mut cols = rows.clone();
        (0..count).try_for_each(|_| cols.next().map(drop))?;
        Ok(Positions::Coordinates(rows, (rank == 2).then_some(cols)))
    }

    fn blocks(&self, (rows, cols): (u64, u64), values: &Array) -> Result<Positions, FileError> {
        match values.shape[..] {
            [count, height, width]
                if (rows.checked_rem(height), cols.checked_rem(width)) == (Some(0), Some(0))
                    && !values.is_by_columns =>
            {
                let (walk, _) = self.compressed((rows / height, cols / width), count)?;
                Ok(Positions::Blocks { walk, size: (height, width), block: (0, 0) })
            }
            _ => Err(values.fault("the values must be blocks, by rows, that divide the shape")),
        }
    }

    fn diagonals(&self, values: &Array) -> Result<Positions, FileError> {
        let [count, len] = values.shape[..] else {
            return Err(values.fault("the values must have a row for each diagonal"));
        };
        let (mut stored, mut offsets) = (self.get_with_len("offsets", count)?, Vec::new());
        stored.field()?;
        grow(&mut offsets, count as usize, self.settings)?;
        for _ in 0..count {
            let [Wide::Integer(offset), _] = stored.next_value()? else {
                return Err(stored.fault("the array must hold integers"));
            };
            offsets.push(offset);
        }
        Ok(Positions::Diagonals { offsets: offsets.into(), len })
    }
}

fn is_zero(value: [Wide; 2]) -> bool {
    value.iter().all(|&part| part == Wide::Integer(0) || part == Wide::Float(0.0))
}

#[derive(Clone)]
enum Positions {
    Compressed {
        walk: Compressed<Array>,
        is_by_rows: bool,
    },
    /// The rows, and unless it is a vector the columns.
    Coordinates(Array, Option<Array>),
    /// A row and a column in turn.
    Pairs(Array),
    Blocks {
        walk: Compressed<Array>,
        size: (u64, u64),
        block: (u64, u64),
    },
    /// Element j of each diagonal lies in column j.
    Diagonals {
        offsets: Rc<[i128]>,
        len: u64,
    },
}

impl Positions {
    /// Whether zeros only fill the format, and are no entries.
    fn are_padded(&self) -> bool {
        matches!(self, Self::Blocks { .. } | Self::Diagonals { .. })
    }
}

#[derive(Clone)]
struct Entries {
    positions: Positions,
    values: Array,
    shape: (u64, u64),
    taken: u64,
    len: u64,
}

impl Entries {
    fn stored_arrays(&self) -> Option<StoredArrays> {
        let Positions::Compressed { ref walk, is_by_rows } = self.positions else { return None };
        let [offsets, indices] = walk.arrays();
        let arrays = [offsets.stored()?, indices.stored()?, self.values.stored()?];
        Some(StoredArrays { is_by_rows, shape: self.shape, base: 0, arrays })
    }

    /// The position of value number `at`, unless it lies outside the matrix.
    fn position(&mut self, at: u64) -> Result<Option<(u64, u64)>, FileError> {
        let (rows, cols) = self.shape;
        Ok(match &mut self.positions {
            Positions::Compressed { walk, is_by_rows: true } => walk.next()?,
            Positions::Compressed { walk, .. } => walk.next()?.map(|(col, row)| (row, col)),
            Positions::Coordinates(down, None) => Some((down.index(0, rows)?, 0)),
            Positions::Coordinates(down, Some(across)) => {
                Some((down.index(0, rows)?, across.index(0, cols)?))
            }
            Positions::Pairs(both) => Some((both.index(0, rows)?, both.index(0, cols)?)),
            Positions::Blocks { walk, size: (height, width), block } => {
                let within = at % (*height * *width);
                if within == 0 {
                    let Some(next) = walk.next()? else {
                        self.len = self.taken;
                        return Ok(None);
                    };
                    *block = next;
                }
                Some((block.0 * *height + within / *width, block.1 * *width + within % *width))
            }
            Positions::Diagonals { offsets, len } => {
                let count = offsets.len() as u64;
                let (diagonal, col) = if self.values.is_by_columns {
                    (at % count, at / count)
                } else {
                    (at / *len, at % *len)
                };
                let row = u64::try_from(i128::from(col) - offsets[diagonal as usize]).ok();
                row.filter(|&row| row < rows && col < cols).map(|row| (row, col))
            }
        })
    }
}

impl Cursor for Entries {
    fn next(&mut self) -> Result<Option<Entry<Stored<'_>, u64>>, FileError> {
        while self.taken < self.len {
            self.taken += 1;
            let (position, value) = (self.position(self.taken - 1)?, self.values.next_value()?);
            if let Some((row, col)) = position
                && !(self.positions.are_padded() && is_zero(value))
            {
                return Ok(Some(Entry { row, col, value: Stored::Binary(value) }));
            }
        }
        Ok(None)
    }

    fn refuse(&self, _: bool, cause: Cause) -> FileError {
        self.values.refuse(cause)
    }
}
