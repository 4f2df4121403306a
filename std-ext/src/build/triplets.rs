//! Entries as three arrays, the form in which readers hand them on.

use crate::mtx::{Header, Layout};
use crate::runtime::memory::{bytes_of, reserve};
use crate::{Entry, Index, OutOfMemory, Symmetry, Value};

/// Rows and columns count from zero. For an array file they stay empty: its header gives them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Triplets<T, I> {
    pub(crate) rows: Vec<I>,
    pub(crate) cols: Vec<I>,
    pub(crate) values: Vec<T>,
}

impl<T: Value, I: Index> Triplets<T, I> {
    /// The size of `len` entries with their positions.
    pub(crate) fn bytes(len: u64) -> u64 {
        bytes_of::<[I; 2]>(len).saturating_add(bytes_of::<T>(len))
    }

    pub(crate) fn len(&self) -> usize {
        self.values.len()
    }

    /// How many more entries fit without growing.
    pub(crate) fn room(&self) -> usize {
        self.values.capacity() - self.len()
    }

    pub(crate) fn truncate(&mut self, len: usize) {
        self.rows.truncate(len);
        self.cols.truncate(len);
        self.values.truncate(len);
    }

    /// Makes room for `capacity` entries in all.
    pub(crate) fn reserve(&mut self, capacity: usize, layout: Layout) -> Result<(), OutOfMemory> {
        if layout == Layout::Coordinate {
            reserve(&mut self.rows, capacity)?;
            reserve(&mut self.cols, capacity)?;
        }
        reserve(&mut self.values, capacity)
    }

    /// Appends an entry whose position `I` holds.
    #[inline]
    pub(crate) fn push(&mut self, Entry { row, col, value }: Entry<T, u64>) {
        self.rows.push(I::truncate(row as usize));
        self.cols.push(I::truncate(col as usize));
        self.values.push(value);
    }

    /// Appends an entry of the file with this header.
    #[inline]
    pub(crate) fn push_from(&mut self, header: &Header, entry: Entry<T, u64>) {
        match header.layout() {
            Layout::Array => self.values.push(entry.value),
            _ => self.push(entry),
        }
    }

    pub(crate) fn append(&mut self, other: &Self) {
        self.rows.extend_from_slice(&other.rows);
        self.cols.extend_from_slice(&other.cols);
        self.values.extend_from_slice(&other.values);
    }

    /// Appends entries whose positions `I` holds.
    pub(crate) fn append_narrowed(&mut self, other: &Triplets<T, u64>) {
        self.rows.extend(other.rows.iter().map(|&row| I::truncate(row as usize)));
        self.cols.extend(other.cols.iter().map(|&col| I::truncate(col as usize)));
        self.values.extend_from_slice(&other.values);
    }

    pub(crate) fn shrink(&mut self) {
        self.rows.shrink_to_fit();
        self.cols.shrink_to_fit();
        self.values.shrink_to_fit();
    }

    pub(crate) fn entries(&self) -> impl Iterator<Item = Entry<T, I>> {
        let arrays = self.rows.iter().zip(&self.cols).zip(&self.values);
        arrays.map(|((&row, &col), &value)| Entry { row, col, value })
    }

    /// The positions, without those that follow an entry as its mirror image if it `has_mirrors`.
    pub(crate) fn stored_positions(
        &self,
        has_mirrors: bool,
    ) -> impl Iterator<Item = (I, I)> + Clone {
        let mut is_mirror = false;
        self.rows.iter().copied().zip(self.cols.iter().copied()).filter(move |(row, col)| {
            let is_stored = !is_mirror;
            is_mirror = has_mirrors && is_stored && row != col;
            is_stored
        })
    }

    /// Appends the mirror image of each entry off the diagonal that has one.
    pub(crate) fn append_mirrors(&mut self, symmetry: Symmetry) -> Result<(), OutOfMemory> {
        let mirrors = self.rows.iter().zip(&self.cols).filter(|(row, col)| row != col).count();
        self.reserve(self.len() + mirrors, Layout::Coordinate)?;
        for at in 0..self.len() {
            let (row, col) = (self.rows[at], self.cols[at]);
            if let Some(value) = symmetry.mirror(self.values[at]).filter(|_| row != col) {
                self.rows.push(col);
                self.cols.push(row);
                self.values.push(value);
            }
        }
        Ok(())
    }

    /// Puts the mirror image of each of the last `mirrors` entries off the diagonal right after it.
    ///
    /// `None` if `mirror` lacks one of their values, and the entries are then in disarray.
    #[inline(never)]
    pub(crate) fn mirror_last(
        &mut self,
        mirrors: usize,
        mirror: impl Fn(T) -> Option<T>,
    ) -> Option<()> {
        let (mut from, mut to) = (self.len(), self.len() + mirrors);
        self.rows.resize(to, I::default());
        self.cols.resize(to, I::default());
        self.values.resize(to, T::ZERO);
        let (rows, cols, values) =
            (&mut self.rows[..to], &mut self.cols[..to], &mut self.values[..to]);
        while from < to {
            from -= 1;
            let (row, col, value) = (rows[from], cols[from], values[from]);
            // To spare a branch, an entry on the diagonal is stored twice too, and one is kept.
            rows[to - 2..to].copy_from_slice(&[row, col]);
            cols[to - 2..to].copy_from_slice(&[col, row]);
            values[to - 2..to]
                .copy_from_slice(&[value, if row == col { value } else { mirror(value)? }]);
            to -= 1 + usize::from(row != col);
        }
        Some(())
    }
}
