//! From entries in any order to sorted CSR or CSC with one value for each position.

use crate::descriptor::IndexBase;
use crate::matrix::index::check_fits;
use crate::matrix::pairs::pairs;
use crate::matrix::symmetry::has_both_sides;
use crate::scalar::value::Element;
use crate::{Axis, CompressedPattern, Entry, Error, Growable, Index, Matrix, Pattern};
use crate::{Storage, StorageMut, Symmetry, Value, matrix::sort::sort_pairs};

/// How entries become a sorted CSR or CSC matrix.
///
/// ```
/// use sparsely_core::{Assembly, CooFixed, CsrFixed};
///
/// let mut coo = CooFixed::<f32, u16, 8>::empty((2, 2));
/// coo.push(1, 1, 4.0)?;
/// coo.push(0, 1, 0.5)?;
/// coo.push(0, 1, 0.25)?;
/// let csr: CsrFixed<f32, u16, 3, 8> = Assembly::new().assemble(&coo)?;
/// assert_eq!(csr.values(), [0.75, 4.0]);
/// # Ok::<(), sparsely_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct Assembly {
    symmetry: Symmetry,
    base: IndexBase,
    refuse_duplicates: bool,
    sum_both_sides: bool,
}

impl Assembly {
    /// Zero-based output, no symmetry, and duplicates summed in the order of the input.
    pub const fn new() -> Self {
        Self {
            symmetry: Symmetry::General,
            base: IndexBase::Zero,
            refuse_duplicates: false,
            sum_both_sides: false,
        }
    }

    /// Adds the mirror image of each entry off the diagonal, on whichever side it stands.
    pub const fn symmetry(self, symmetry: Symmetry) -> Self {
        Self { symmetry, ..self }
    }

    /// With a symmetry, adds up entries that stand on both sides of the diagonal, as those of element
    /// matrices do that are each given by one triangle. Otherwise such a pair is an error.
    pub const fn sum_both_sides(self, sum_both_sides: bool) -> Self {
        Self { sum_both_sides, ..self }
    }

    /// The index base of the output.
    pub const fn base(self, base: IndexBase) -> Self {
        Self { base, ..self }
    }

    /// Makes a position that is stored twice an error.
    pub const fn refuse_duplicates(self, refuse_duplicates: bool) -> Self {
        Self { refuse_duplicates, ..self }
    }

    /// How many indices and values the output needs room for, before duplicates are summed.
    pub fn capacity(&self, source: &impl Pattern) -> usize {
        let mirrors = self.symmetry != Symmetry::General;
        source.positions().map(|at| 1 + usize::from(mirrors && at.row != at.col)).sum()
    }

    /// Assembles `source`, in any format, into new storage.
    ///
    /// # Errors
    /// As [`assemble_in`](Self::assemble_in).
    pub fn assemble<A, O, I, V>(
        &self,
        source: &Matrix<impl Pattern, impl Storage<Item = V::Item>>,
    ) -> Result<Matrix<CompressedPattern<A, O, I>, V>, Error>
    where
        A: Axis,
        O: Growable<Item: Index>,
        I: Growable<Item: Index>,
        V: Growable<Item: Value>,
    {
        self.assemble_in(source, O::default(), I::default(), V::default())
    }

    /// Assembles `source`, in any format, into the storage given. It needs no other memory.
    ///
    /// # Errors
    /// - The storage is short of [`capacity`](Self::capacity), or an index type is too narrow.
    /// - A sum or a mirror image does not fit the value type, or a duplicate is refused.
    /// - With symmetry: `source` is not square, or stores a pair on both sides of the diagonal
    ///   that is not to be [summed](Self::sum_both_sides).
    /// - With skew symmetry: an entry on the diagonal is not zero.
    pub fn assemble_in<A, O, I, V>(
        &self,
        source: &Matrix<impl Pattern, impl Storage<Item = V::Item>>,
        mut offsets: O,
        mut indices: I,
        mut values: V,
    ) -> Result<Matrix<CompressedPattern<A, O, I>, V>, Error>
    where
        A: Axis,
        O: StorageMut<Item: Index>,
        I: StorageMut<Item: Index>,
        V: StorageMut<Item: Value>,
    {
        let shape = source.shape();
        if self.symmetry != Symmetry::General && shape.0 != shape.1 {
            return Err(Error::NotSquare);
        }
        let (lanes, width) = A::orient(shape);
        let capacity = self.capacity(source.pattern());
        check_fits::<O::Item>(capacity, self.base)?;
        check_fits::<I::Item>(width.saturating_sub(1), self.base)?;
        offsets.try_resize(lanes.saturating_add(1), Default::default())?;
        indices.try_resize(capacity, Default::default())?;
        values.try_resize(capacity, Value::ZERO)?;

        let mut output = Output {
            offsets: offsets.as_mut_slice(),
            indices: indices.as_mut_slice(),
            values: values.as_mut_slice(),
            base: self.base,
        };
        let refuses_pairs = self.symmetry != Symmetry::General && !self.sum_both_sides;
        if refuses_pairs && has_both_sides(source.pattern().positions()) {
            output.scatter::<A>(source.entries(), Symmetry::General)?;
            output.refuse_both_sides()?;
        }
        output.scatter::<A>(source.entries(), self.symmetry)?;
        let len = output.merge_duplicates::<A>(self.refuse_duplicates)?;

        indices.try_resize(len, Default::default())?;
        values.try_resize(len, Value::ZERO)?;
        Matrix::new(CompressedPattern::assume_valid(shape, self.base, offsets, indices), values)
    }
}

/// The arrays under construction. Offsets count from zero until duplicates are merged.
struct Output<'a, O, I, T> {
    offsets: &'a mut [O],
    indices: &'a mut [I],
    values: &'a mut [T],
    base: IndexBase,
}

impl<O: Index, I: Index, T: Value> Output<'_, O, I, T> {
    /// A counting sort into lanes, then a stable sort of each lane.
    #[cfg_attr(target_os = "none", inline(always))]
    fn scatter<A: Axis>(
        &mut self,
        entries: impl Iterator<Item = Entry<T>> + Clone,
        symmetry: Symmetry,
    ) -> Result<(), Error> {
        let mirrors = |entry: &Entry<T>| symmetry != Symmetry::General && entry.row != entry.col;
        self.offsets.fill(O::truncate(0));
        for entry in entries.clone() {
            let (lane, index) = A::orient((entry.row, entry.col));
            self.advance(lane);
            if mirrors(&entry) {
                self.advance(index);
            }
        }
        // Each count becomes its lane's start, and placing the entries moves that to its end.
        let mut start = 0;
        for offset in self.offsets.get_mut(1..).unwrap_or_default() {
            start += core::mem::replace(offset, O::truncate(start)).to_usize();
        }
        for entry in entries {
            let (lane, index) = A::orient((entry.row, entry.col));
            self.place(lane, index, entry.value);
            if mirrors(&entry) {
                let overflow = Error::ValueOverflow { row: entry.col, col: entry.row };
                self.place(index, lane, symmetry.mirror(entry.value).ok_or(overflow)?);
            } else if !symmetry.allows_on_diagonal(entry.value) {
                return Err(Error::SkewDiagonal { row: entry.row });
            }
        }
        for [from, to] in pairs(self.offsets) {
            let lane = from.to_usize()..to.to_usize();
            if let (Some(indices), Some(values)) =
                (self.indices.get_mut(lane.clone()), self.values.get_mut(lane))
            {
                sort_pairs(indices, values);
            }
        }
        Ok(())
    }

    /// Adds one to the offset that ends `lane`, and returns what it was.
    fn advance(&mut self, lane: usize) -> Option<usize> {
        let offset = self.offsets.get_mut(lane.wrapping_add(1))?;
        Some(core::mem::replace(offset, O::truncate(offset.to_usize() + 1)).to_usize())
    }

    fn place(&mut self, lane: usize, index: usize, value: T) -> Option<()> {
        let slot = self.advance(lane)?;
        *self.indices.get_mut(slot)? = I::truncate(index + self.base as usize);
        *self.values.get_mut(slot)? = value;
        Some(())
    }

    fn lane(&self, lane: usize) -> &[I] {
        let [from, to] =
            [lane, lane + 1].map(|at| self.offsets.get(at).map_or(0, |o| o.to_usize()));
        self.indices.get(from..to).unwrap_or_default()
    }

    /// Reports the first position below the diagonal whose mirror image is stored too.
    fn refuse_both_sides(&self) -> Result<(), Error> {
        // The set of such pairs is symmetric, so the axis does not matter.
        for row in 0..self.offsets.len().saturating_sub(1) {
            let stored_row = I::truncate(row + self.base as usize);
            let cols = self.lane(row).iter().map(|&col| col.to_zero_based(self.base));
            let mut below = cols.take_while(|&col| col < row);
            if let Some(col) = below.find(|&col| self.lane(col).binary_search(&stored_row).is_ok())
            {
                return Err(Error::BothSides { row, col });
            }
        }
        Ok(())
    }

    /// Sums equal neighbours, closes the gaps, and returns how many entries are left.
    #[cfg_attr(target_os = "none", inline(always))]
    fn merge_duplicates<A: Axis>(&mut self, refuse: bool) -> Result<usize, Error> {
        let (mut read, mut written) = (0, 0);
        for (position, offset) in self.offsets.iter_mut().enumerate() {
            let mut previous = None;
            while read < offset.to_usize()
                && let (Some(&index), Some(&value)) =
                    (self.indices.get(read), self.values.get(read))
            {
                let value = match previous {
                    Some((same, sum)) if same == index => {
                        let (row, col) = A::orient((position - 1, index.to_zero_based(self.base)));
                        if refuse {
                            return Err(Error::Duplicate { row, col });
                        }
                        written -= 1;
                        Element::checked_sum(sum, value).ok_or(Error::ValueOverflow { row, col })?
                    }
                    _ => value,
                };
                if let (Some(to_index), Some(to_value)) =
                    (self.indices.get_mut(written), self.values.get_mut(written))
                {
                    (*to_index, *to_value) = (index, value);
                }
                previous = Some((index, value));
                (read, written) = (read + 1, written + 1);
            }
            *offset = O::truncate(written + self.base as usize);
        }
        Ok(written)
    }
}
