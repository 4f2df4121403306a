//! The operand of every operation here: consecutive rows of a CSR matrix.

use core::ops::Range;

use crate::descriptor::IndexBase;
use crate::matrix::pairs::pairs;
use crate::{Csr, CsrPattern, Error, Index, Pattern, Storage, Value};

/// Consecutive rows of a CSR matrix, borrowed. They are a matrix themselves, numbered from zero.
#[derive(Clone, Copy, Debug)]
pub struct CsrRows<'a, T, I = u32, O = I> {
    pub(super) band: Band<'a, I, O>,
    pub(super) values: &'a [T],
    /// Whether the rows are known to be sorted, which spares operations the check.
    is_sorted: bool,
}

impl<'a, T: Value, I: Index, O: Index, P, J, V> From<&'a Csr<P, J, V>> for CsrRows<'a, T, I, O>
where
    P: Storage<Item = O>,
    J: Storage<Item = I>,
    V: Storage<Item = T>,
{
    fn from(a: &'a Csr<P, J, V>) -> Self {
        Self { band: Band::of(a.pattern()), values: a.values(), is_sorted: false }
    }
}

impl<'a, T: Value, I: Index, O: Index> CsrRows<'a, T, I, O> {
    /// The number of rows and of columns.
    pub fn shape(&self) -> (usize, usize) {
        self.band.shape()
    }

    /// The values of these rows.
    pub fn values(&self) -> &'a [T] {
        self.values
    }

    /// Those of `rows` that exist.
    #[must_use]
    pub fn slice(&self, rows: Range<usize>) -> Self {
        let (band, slots) = self.band.slice(rows);
        Self { band, values: self.values.get(slots).unwrap_or_default(), ..*self }
    }

    /// Checks that the rows are sorted, once for all the operations that take the result.
    ///
    /// # Errors
    /// [`Error::Unsorted`] if the columns of a row do not ascend, or repeat.
    #[inline]
    pub fn sorted(self) -> Result<Self, Error> {
        let ascends = |cols| pairs(cols).fold(true, |all, [a, b]| all & (a < b));
        match (!self.is_sorted).then(|| self.iter().position(|row| !ascends(row.cols))).flatten() {
            Some(row) => Err(Error::Unsorted { row }),
            None => Ok(assume_sorted(self)),
        }
    }

    pub(super) fn is_known_sorted(&self) -> bool {
        self.is_sorted
    }

    /// Whether both store the same positions, which is quicker to see than to merge their rows.
    #[inline(always)]
    pub(super) fn has_pattern_of(&self, other: &Self) -> bool {
        let (this, that) = (self.band, other.band);
        let have_same_ends =
            || this.spans().zip(that.spans()).fold(true, |all, (a, b)| all & (a.end == b.end));
        (this.shape(), this.base, this.cols) == (that.shape(), that.base, that.cols)
            && have_same_ends()
    }

    /// About how many steps a pass over the rows takes.
    pub(super) fn work(&self) -> usize {
        self.shape().0.saturating_add(self.values.len())
    }

    #[inline(always)]
    pub(super) fn iter(&self) -> impl Iterator<Item = Row<'a, T, I>> + use<'a, T, I, O> {
        let all = self.joined();
        self.band.spans().map(move |span| all.part(span))
    }

    /// One row, which is empty if it does not exist.
    #[inline(always)]
    pub(super) fn row(&self, row: usize) -> Row<'a, T, I> {
        self.joined().part(self.band.span(row))
    }

    /// The entries of all the rows, one row after another.
    #[inline(always)]
    pub(super) fn joined(&self) -> Row<'a, T, I> {
        Row { cols: self.band.cols, values: self.values, base: self.band.base }
    }
}

/// Spares `rows` the check that they are sorted. If they are not, results are wrong but harmless.
pub fn assume_sorted<'a, T, I, O>(rows: CsrRows<'a, T, I, O>) -> CsrRows<'a, T, I, O> {
    CsrRows { is_sorted: true, ..rows }
}

/// The pattern of consecutive rows. Its slots count from the first entry of the first row.
#[derive(Clone, Copy, Debug)]
pub(super) struct Band<'a, I, O> {
    width: usize,
    base: IndexBase,
    offsets: &'a [O],
    cols: &'a [I],
}

impl<'a, I: Index, O: Index> Band<'a, I, O> {
    pub(super) fn of(
        pattern: &'a CsrPattern<impl Storage<Item = O>, impl Storage<Item = I>>,
    ) -> Self {
        let (width, base) = (pattern.shape().1, pattern.base());
        Self { width, base, offsets: pattern.offsets(), cols: pattern.indices() }
    }

    pub(super) fn shape(&self) -> (usize, usize) {
        (self.offsets.len().saturating_sub(1), self.width)
    }

    /// Those of `rows` that exist, and their slots.
    pub(super) fn slice(&self, rows: Range<usize>) -> (Self, Range<usize>) {
        let end = rows.end.min(self.shape().0);
        let offsets = self.offsets.get(rows.start.min(end)..=end).unwrap_or_default();
        let [from, to] = [offsets.first(), offsets.last()].map(|at| at.map_or(0, self.slot_of()));
        (Self { offsets, cols: self.cols.get(from..to).unwrap_or_default(), ..*self }, from..to)
    }

    /// The slots of each row.
    #[inline(always)]
    pub(super) fn spans(&self) -> impl ExactSizeIterator<Item = Range<usize>> + use<'a, I, O> {
        let slot = self.slot_of();
        let ends = self.offsets.get(1..).unwrap_or_default();
        self.offsets.iter().zip(ends).map(move |(from, to)| slot(from)..slot(to))
    }

    /// The columns of `slots`, counted from zero.
    #[inline(always)]
    pub(super) fn cols(&self, slots: Range<usize>) -> impl Iterator<Item = usize> + use<'a, I, O> {
        let base = self.base;
        self.cols.get(slots).unwrap_or_default().iter().map(move |col| col.to_zero_based(base))
    }

    #[inline(always)]
    pub(super) fn span(&self, row: usize) -> Range<usize> {
        let (slot, ends) = (self.slot_of(), self.offsets.get(row..).and_then(<[O]>::first_chunk));
        ends.map_or(0..0, |[from, to]| slot(from)..slot(to))
    }

    /// Turns an offset into a slot.
    #[inline(always)]
    fn slot_of(&self) -> impl Fn(&O) -> usize + use<I, O> {
        let first = self.offsets.first().map_or(0, |first| first.to_usize());
        move |offset| offset.to_usize().wrapping_sub(first)
    }
}

/// The entries of one row.
#[derive(Clone, Copy)]
pub(super) struct Row<'a, T, I> {
    pub(super) cols: &'a [I],
    values: &'a [T],
    base: IndexBase,
}

impl<'a, T: Value, I: Index> Row<'a, T, I> {
    #[inline(always)]
    pub(super) fn len(self) -> usize {
        self.cols.len()
    }

    #[inline(always)]
    pub(super) fn values(self) -> &'a [T] {
        self.values
    }

    /// The column, counted from zero, and the value of each entry.
    #[inline(always)]
    pub(super) fn entries(self) -> impl ExactSizeIterator<Item = (usize, T)> + use<'a, T, I> {
        let Self { cols, values, base } = self;
        cols.iter().zip(values).map(move |(col, &value)| (col.to_zero_based(base), value))
    }

    /// The place of `col` in the row and its value, if the row is sorted and stores one.
    #[inline(always)]
    pub(super) fn find(self, col: usize) -> Option<(usize, T)> {
        let is_before = |at: &I| at.to_zero_based(self.base) < col;
        let place = match self.len() {
            0..=8 => self.cols.iter().take_while(|at| is_before(at)).count(),
            _ => self.cols.partition_point(is_before),
        };
        Some((place, self.value_if(place, col)?))
    }

    /// The value at `place`, if its column is `col`.
    #[inline(always)]
    pub(super) fn value_if(self, place: usize, col: usize) -> Option<T> {
        self.cols.get(place).filter(|at| at.to_zero_based(self.base) == col)?;
        self.values.get(place).copied()
    }

    /// Calls `visit` with each column of either sorted row, and the value that each has there.
    #[inline(always)]
    pub(super) fn merge(self, other: Self, mut visit: impl FnMut(usize, Option<T>, Option<T>)) {
        let (mut i, mut j) = (0, 0);
        while let (Some((left, a)), Some((right, b))) = (self.entry(i), other.entry(j)) {
            if left == right {
                visit(left, Some(a), Some(b));
                (i, j) = (i + 1, j + 1);
            } else if left < right {
                visit(left, Some(a), None);
                i += 1;
            } else {
                visit(right, None, Some(b));
                j += 1;
            }
        }
        while let Some((col, a)) = self.entry(i) {
            visit(col, Some(a), None);
            i += 1;
        }
        while let Some((col, b)) = other.entry(j) {
            visit(col, None, Some(b));
            j += 1;
        }
    }

    #[inline(always)]
    fn entry(self, at: usize) -> Option<(usize, T)> {
        Some((self.cols.get(at)?.to_zero_based(self.base), *self.values.get(at)?))
    }

    #[inline(always)]
    fn part(self, span: Range<usize>) -> Self {
        let both = self.cols.get(span.clone()).zip(self.values.get(span));
        let (cols, values) = both.unwrap_or_default();
        Self { cols, values, ..self }
    }
}
