//! The product of two sparse matrices, in stages.

use super::scale::scaled;
use crate::descriptor::IndexBase;
use crate::matrix::index::check_fits;
use crate::matrix::pairs::pairs;
use crate::matrix::sort::sort_pairs;
use crate::{Array, CsrPattern, Error, Index, Pattern, Scalar, Storage, StorageMut};

type Rows<'a, O, I> = CsrPattern<&'a [O], &'a [I]>;

/// The patterns of `C = alpha A B + beta D`, all CSR, each sorted or not and in its own base.
///
/// [`count`](Self::count) gives the offsets of `C`, [`symbolic`](SpgemmCounted::symbolic) its
/// columns, sorted, and [`numeric`](SpgemmSymbolic::numeric) its values, as often as those of the
/// operands change. `C` has an entry wherever a product or `D` has one, even if it sums to zero.
///
/// ```
/// use sparsely_core::descriptor::IndexBase;
/// use sparsely_core::{CsrPattern, Spgemm, SpgemmValues};
///
/// let a = CsrPattern::new((2, 2), IndexBase::Zero, [0u16, 2, 3], [0u16, 1, 1])?;
/// let (mut offsets, mut cols, mut workspace) = ([0u16; 3], [0u16; 8], [0; 2]);
/// let counted = Spgemm::new(&a, &a)?.count(&mut offsets[..], &mut workspace)?;
/// assert_eq!(counted.entries(), 3);
/// let square = counted.symbolic(&mut cols[..], &mut workspace)?;
///
/// let (values, mut c) = ([1.0f32, 2.0, 3.0], [0.0; 3]);
/// square.numeric(SpgemmValues::new(1.0, &values, &values), &mut c, &mut workspace)?;
/// assert_eq!(c, [1.0, 8.0, 9.0]);
/// # Ok::<(), sparsely_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Spgemm<'a, I, O> {
    a: Rows<'a, O, I>,
    b: Rows<'a, O, I>,
    d: Option<Rows<'a, O, I>>,
    base: IndexBase,
}

/// The scalars and the value arrays of `C = alpha A B + beta D`.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct SpgemmValues<'a, T> {
    alpha: T,
    a: &'a [T],
    b: &'a [T],
    beta: T,
    d: &'a [T],
}

impl<'a, T: Scalar> SpgemmValues<'a, T> {
    /// The values of `alpha A B`.
    pub fn new(alpha: T, a: &'a [T], b: &'a [T]) -> Self {
        Self { alpha, a, b, beta: T::ZERO, d: &[] }
    }

    /// Adds those of `beta D`. With `beta` zero, `d` is not read.
    pub fn plus(self, beta: T, d: &'a [T]) -> Self {
        Self { beta, d, ..self }
    }

    /// `alpha` and the values of `A` and of `B`.
    pub fn product(&self) -> (T, &'a [T], &'a [T]) {
        (self.alpha, self.a, self.b)
    }

    /// `beta` and the values of `D`.
    pub fn addend(&self) -> (T, &'a [T]) {
        (self.beta, self.d)
    }
}

impl<'a, O: Index, I: Index> Spgemm<'a, I, O> {
    /// The product `A B`, with a zero-based result.
    ///
    /// # Errors
    /// `b` does not have a row for each column of `a`.
    pub fn new(
        a: &'a CsrPattern<impl Storage<Item = O>, impl Storage<Item = I>>,
        b: &'a CsrPattern<impl Storage<Item = O>, impl Storage<Item = I>>,
    ) -> Result<Self, Error> {
        Array::B.check_shape((a.shape().1, b.shape().1), b.shape())?;
        Ok(Self { a: a.view(), b: b.view(), d: None, base: IndexBase::Zero })
    }

    /// Adds `D`.
    ///
    /// # Errors
    /// `d` does not have the shape of the product.
    pub fn plus(
        self,
        d: &'a CsrPattern<impl Storage<Item = O>, impl Storage<Item = I>>,
    ) -> Result<Self, Error> {
        Array::D.check_shape(self.shape(), d.shape())?;
        Ok(Self { d: Some(d.view()), ..self })
    }

    /// Sets the index base of `C`.
    pub fn base(self, base: IndexBase) -> Self {
        Self { base, ..self }
    }

    /// The index base of `C`.
    pub fn get_base(&self) -> IndexBase {
        self.base
    }

    /// The patterns of `A` and of `B`.
    pub fn factors(&self) -> [Rows<'a, O, I>; 2] {
        [self.a, self.b]
    }

    /// The pattern of `D`, if there is one.
    pub fn addend(&self) -> Option<Rows<'a, O, I>> {
        self.d
    }

    /// The shape of `C`.
    pub fn shape(&self) -> (usize, usize) {
        (self.a.shape().0, self.b.shape().1)
    }

    /// The length of the workspace of each stage: one for each column of `C`.
    pub fn workspace(&self) -> usize {
        self.shape().1
    }

    /// Counts the entries of each row of `C` into `offsets`, which takes one more than the rows.
    ///
    /// # Errors
    /// `offsets` or `workspace` is too short, or the offset type cannot hold the count.
    pub fn count<S: StorageMut<Item: Index>>(
        self,
        mut offsets: S,
        workspace: &mut [usize],
    ) -> Result<SpgemmCounted<'a, I, O, S>, Error> {
        let last_row = self.marks(workspace)?;
        let first = S::Item::truncate(self.base as usize);
        offsets.try_resize(self.shape().0.saturating_add(1), first)?;
        offsets.as_mut_slice().fill(first);
        let mut entries = 0_usize;
        for (row, end) in offsets.as_mut_slice().iter_mut().skip(1).enumerate() {
            self.for_each_new_col(row, last_row, |_| entries = entries.saturating_add(1));
            check_fits::<S::Item>(entries, self.base)?;
            *end = S::Item::truncate(entries + self.base as usize);
        }
        Ok(SpgemmCounted { product: self, offsets, entries })
    }

    /// Checks the lengths of the operands' values.
    ///
    /// # Errors
    /// [`Error::Length`] names the operand whose values do not match its pattern.
    pub fn check_values(&self, a: usize, b: usize, d: usize) -> Result<(), Error> {
        Array::A.check_length(self.a.slots(), a)?;
        Array::B.check_length(self.b.slots(), b)?;
        Array::D.check_length(self.d.map_or(0, |d| d.slots()), d)
    }

    /// The workspace, with no column marked.
    fn marks<'w>(&self, workspace: &'w mut [usize]) -> Result<&'w mut [usize], Error> {
        Array::Workspace.check_room(self.workspace(), workspace.len())?;
        let marks = workspace.get_mut(..self.workspace()).unwrap_or_default();
        marks.fill(usize::MAX);
        Ok(marks)
    }

    /// Calls `visit` once with each column of a row of `C`. `last_row` has the last row in which
    /// each column was met.
    fn for_each_new_col(&self, row: usize, last_row: &mut [usize], mut visit: impl FnMut(usize)) {
        let products = self.a.lane(row).flat_map(|(_, inner)| self.b.lane(inner));
        products.chain(self.d.iter().flat_map(|d| d.lane(row))).for_each(|(_, col)| {
            if last_row.get_mut(col).is_some_and(|last| core::mem::replace(last, row) != row) {
                visit(col);
            }
        });
    }
}

/// A [`Spgemm`] whose result has its offsets, in storage `S`.
#[derive(Clone, Debug)]
pub struct SpgemmCounted<'a, I, O, S> {
    product: Spgemm<'a, I, O>,
    offsets: S,
    entries: usize,
}

impl<'a, O: Index, I: Index, S: Storage<Item: Index>> SpgemmCounted<'a, I, O, S> {
    /// The number of entries of `C`.
    pub fn entries(&self) -> usize {
        self.entries
    }

    /// The offsets of `C`.
    pub fn offsets(&self) -> &[S::Item] {
        self.offsets.as_slice()
    }

    /// Writes the sorted columns of `C` to `cols`, which takes [`entries`](Self::entries).
    ///
    /// # Errors
    /// `cols` or `workspace` is too short, or the index type cannot hold the columns.
    pub fn symbolic<J: StorageMut<Item: Index>>(
        self,
        mut cols: J,
        workspace: &mut [usize],
    ) -> Result<SpgemmSymbolic<'a, I, O, S, J>, Error> {
        let Self { product, offsets, entries } = self;
        let (shape, base) = (product.shape(), product.base);
        let last_row = product.marks(workspace)?;
        check_fits::<J::Item>(shape.1.saturating_sub(1), base)?;
        cols.try_resize(entries, Default::default())?;
        for (row, [&from, &to]) in pairs(offsets.as_slice()).enumerate() {
            let lane = from.to_zero_based(base)..to.to_zero_based(base);
            let lane = cols.as_mut_slice().get_mut(lane).unwrap_or_default();
            let mut free = lane.iter_mut();
            product.for_each_new_col(row, last_row, |col| {
                if let Some(slot) = free.next() {
                    *slot = J::Item::truncate(col + base as usize);
                }
            });
            sort_pairs(lane, &mut [(); usize::MAX]);
        }
        Ok(SpgemmSymbolic { product, c: CsrPattern::assume_valid(shape, base, offsets, cols) })
    }
}

/// A [`Spgemm`] whose result has its whole pattern, in storages `S` and `J`.
#[derive(Clone, Debug)]
pub struct SpgemmSymbolic<'a, I, O, S, J> {
    product: Spgemm<'a, I, O>,
    c: CsrPattern<S, J>,
}

impl<O: Index, I: Index, S, J> SpgemmSymbolic<'_, I, O, S, J>
where
    S: Storage<Item: Index>,
    J: Storage<Item: Index>,
{
    /// The pattern of `C`.
    pub fn pattern(&self) -> &CsrPattern<S, J> {
        &self.c
    }

    /// Gives up the pattern of `C`.
    pub fn into_pattern(self) -> CsrPattern<S, J> {
        self.c
    }

    /// Writes the values of `C` to `c`.
    ///
    /// # Errors
    /// An array has the wrong length. `c` is then untouched.
    pub fn numeric<T: Scalar>(
        &self,
        values: SpgemmValues<'_, T>,
        c: &mut [T],
        workspace: &mut [usize],
    ) -> Result<(), Error> {
        let (product, SpgemmValues { alpha, a, b, beta, d }) = (&self.product, values);
        product.check_values(a.len(), b.len(), d.len())?;
        Array::C.check_length(self.c.slots(), c.len())?;
        let slot_of = product.marks(workspace)?;
        let at = |values: &[T], slot: usize| values.get(slot).copied().unwrap_or(T::ZERO);
        c.fill(T::ZERO);
        for row in 0..product.shape().0 {
            for (slot, col) in self.c.lane(row) {
                if let Some(mark) = slot_of.get_mut(col) {
                    *mark = slot;
                }
            }
            let mut add = |col: usize, value| {
                if let Some(sum) = slot_of.get(col).and_then(|&slot| c.get_mut(slot)) {
                    *sum += value;
                }
            };
            for (slot, inner) in product.a.lane(row) {
                let factor = scaled(alpha, at(a, slot));
                product.b.lane(inner).for_each(|(slot, col)| add(col, factor * at(b, slot)));
            }
            if let Some(addend) = product.d.as_ref().filter(|_| beta != T::ZERO) {
                addend.lane(row).for_each(|(slot, col)| add(col, scaled(beta, at(d, slot))));
            }
        }
        Ok(())
    }
}
