//! Assembling again with new values, without a sort.

use crate::{Array, Axis, CompressedPattern, Entry, Error, Index, Pattern, Scalar, Storage};
use crate::{StorageMut, Symmetry};

/// The slot of an assembled matrix that each triplet is added to, and that of its mirror image.
///
/// ```
/// use sparsely_core::{Assembly, AssemblyMap, CooFixed, CsrFixed, Symmetry};
///
/// // Two springs, each given by one triangle of its element matrix.
/// let mut triplets = CooFixed::<f32, u16, 6>::empty((3, 3));
/// for (i, j) in [(0, 1), (2, 1)] {
///     [(i, i, 1.0), (i, j, -1.0), (j, j, 1.0)].into_iter().try_for_each(|(i, j, k)| triplets.push(i, j, k))?;
/// }
/// let assembly = Assembly::new().symmetry(Symmetry::Symmetric).sum_both_sides(true);
/// let mut k: CsrFixed<f32, u16, 4, 8> = assembly.assemble(&triplets)?;
///
/// let map = AssemblyMap::new(triplets.pattern(), Symmetry::Symmetric, k.pattern(), [0u16; 12])?;
/// map.refill(&[2.0, -2.0, 2.0, 5.0, -5.0, 5.0], k.values_mut())?;
/// assert_eq!(k.values(), [2.0, -2.0, -2.0, 7.0, -5.0, -5.0, 5.0]);
/// # Ok::<(), sparsely_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct AssemblyMap<S> {
    /// For each triplet its slot, and with a symmetry that of its image. Padding stands for none.
    targets: S,
    symmetry: Symmetry,
    slots: usize,
}

impl<S: StorageMut<Item: Index>> AssemblyMap<S> {
    /// Finds each of `triplets` in the sorted pattern `assembled`, and under a `symmetry` its mirror
    /// image too. `storage` takes one element for each triplet, or with a symmetry two.
    ///
    /// # Errors
    /// The symmetry is skew, `assembled` lacks a position, or `storage` is too short or too narrow.
    pub fn new<A: Axis>(
        triplets: &impl Pattern,
        symmetry: Symmetry,
        assembled: &CompressedPattern<A, impl Storage<Item: Index>, impl Storage<Item: Index>>,
        mut storage: S,
    ) -> Result<Self, Error> {
        let each = targets_of_each(symmetry)?;
        Array::A.check_shape(triplets.shape(), assembled.shape())?;
        S::Item::from_usize(assembled.slots()).ok_or(Error::IndexOverflow)?;
        storage.try_resize(triplets.slots().saturating_mul(each), Index::PADDING)?;
        storage.as_mut_slice().fill(Index::PADDING);
        for Entry { row, col, value: position } in triplets.positions() {
            let places =
                [(row, col), (col, row)].into_iter().take(if row == col { 1 } else { each });
            let targets = storage.as_mut_slice().iter_mut().skip(position * each);
            for (target, (row, col)) in targets.zip(places) {
                let missing = Error::BadIndex { array: Array::Indices, position };
                *target = Index::truncate(find_slot(assembled, row, col).ok_or(missing)?);
            }
        }
        Ok(Self { targets: storage, symmetry, slots: assembled.slots() })
    }
}

impl<S: Storage<Item: Index>> AssemblyMap<S> {
    /// Sets the `values` of the assembled matrix to the sums of the `triplets`' values, in their order.
    ///
    /// # Errors
    /// Either array has the wrong length. `values` is then untouched.
    pub fn refill<T: Scalar>(&self, triplets: &[T], values: &mut [T]) -> Result<(), Error> {
        let (targets, each) = (self.targets.as_slice(), targets_of_each(self.symmetry)?);
        Array::X.check_length(targets.len() / each, triplets.len())?;
        Array::Values.check_length(self.slots, values.len())?;
        values.fill(T::ZERO);
        let mut targets = targets.iter();
        for &value in triplets {
            for (term, target) in
                [Some(value), self.symmetry.mirror(value)].into_iter().take(each).zip(&mut targets)
            {
                if let Some((sum, term)) = values.get_mut(target.to_usize()).zip(term) {
                    *sum += term;
                }
            }
        }
        Ok(())
    }
}

/// How many slots a triplet may be added to.
///
/// # Errors
/// The symmetry is skew: new values could not be kept off the diagonal.
#[inline]
pub fn targets_of_each(symmetry: Symmetry) -> Result<usize, Error> {
    match symmetry {
        Symmetry::General => Ok(1),
        Symmetry::SkewSymmetric => {
            Err(Error::Unsupported { what: "skew-symmetric", with: "refill" })
        }
        _ => Ok(2),
    }
}

/// The slot of a position in a sorted pattern, if it is stored.
#[inline]
pub fn find_slot<A: Axis>(
    pattern: &CompressedPattern<A, impl Storage<Item: Index>, impl Storage<Item: Index>>,
    row: usize,
    col: usize,
) -> Option<usize> {
    let ((lane, index), base) = (A::orient((row, col)), pattern.base());
    let [from, to] = pattern.offsets().get(lane..)?.first_chunk()?.map(|at| at.to_zero_based(base));
    let indices = pattern.indices().get(from..to)?;
    Some(from + indices.binary_search_by_key(&index, |at| at.to_zero_based(base)).ok()?)
}
