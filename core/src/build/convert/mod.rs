//! Conversions between all formats, to and from dense, and transposition.
//!
//! Each walks the source's positions in the order that its target needs ([`stream`]), once to
//! measure the result ([`sizes`]) and once to write it ([`target`]).

#[cfg(feature = "alloc")]
mod heap;
mod sizes;
mod stream;
mod target;
mod values;

pub use sizes::Sizes;
pub use target::ConvertTarget;

use crate::descriptor::{Action, HybPartition, IndexBase, Operation, StorageMode};
use crate::{Array, Block, Dense, Entry, Error, Matrix, Pattern, SparseFormat};
use crate::{Storage, StorageMut, Structure, Value};
use stream::{Source, Stream};
use values::{Placement, Transfer, Values, move_value};

/// How a matrix in any format, or a dense one, becomes one in another.
///
/// Stored zeros are kept, but for those of a dense source; padding is dropped. Time and memory
/// are linear in the rows, the columns and the slots, apart from sorting a row that is not sorted.
///
/// ```
/// use sparsely_core::descriptor::Order;
/// use sparsely_core::{Conversion, Dense, DensePattern, Ell, SparseFormat};
///
/// let dense = Dense::new(DensePattern::new((2, 2), Order::Row)?, [1.0f32, 2.0, 0.0, 3.0])?;
/// let conversion = Conversion::new();
/// assert_eq!(conversion.workspace(SparseFormat::Ell, &dense), 0);
/// assert_eq!(conversion.sizes(SparseFormat::Ell, &dense, &mut [])?.values(), 4);
/// let ell: Ell<_, _> = conversion.convert_in(&dense, [0u16; 4], [0.0; 4], &mut [])?;
/// assert_eq!(ell.pattern().cols(), [0, 1, 1, u16::MAX]);
/// assert_eq!(ell.values(), [1.0, 3.0, 2.0, 0.0]);
/// # Ok::<(), sparsely_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct Conversion {
    operation: Operation,
    base: IndexBase,
    storage_mode: StorageMode,
    action: Action,
    block: Block,
    hyb_partition: HybPartition,
    hyb_width: usize,
    drop_zeros: bool,
    max_memory: u64,
    memory_in_use: u64,
}

impl Default for Conversion {
    fn default() -> Self {
        Self::new()
    }
}

impl Conversion {
    /// Zero-based, sorted output with values; 2 x 2 blocks by rows; the `auto` partition for HYB.
    pub const fn new() -> Self {
        Self {
            operation: Operation::None,
            base: IndexBase::Zero,
            storage_mode: StorageMode::Sorted,
            action: Action::Numeric,
            block: Block::DEFAULT,
            hyb_partition: HybPartition::Auto,
            hyb_width: 0,
            drop_zeros: false,
            max_memory: u64::MAX,
            memory_in_use: 0,
        }
    }

    /// Converts `op(source)`: this is how a matrix is transposed.
    pub const fn operation(self, operation: Operation) -> Self {
        Self { operation, ..self }
    }

    /// The index base of the output.
    pub const fn base(self, base: IndexBase) -> Self {
        Self { base, ..self }
    }

    /// Sorted output has its repeats summed. Unsorted output keeps them, and the source's order
    /// within each row or column. Blocked-ELL is always sorted.
    pub const fn storage_mode(self, storage_mode: StorageMode) -> Self {
        Self { storage_mode, ..self }
    }

    /// With [`Action::Symbolic`] no value is moved, and those of the output are zero.
    pub const fn action(self, action: Action) -> Self {
        Self { action, ..self }
    }

    /// The blocks of Blocked-ELL output.
    pub const fn block(self, block: Block) -> Self {
        Self { block, ..self }
    }

    /// How the ELL part of HYB output gets its width.
    pub const fn hyb_partition(self, hyb_partition: HybPartition) -> Self {
        Self { hyb_partition, ..self }
    }

    /// Chooses [`HybPartition::User`], with this width. Zero leaves every entry to the COO part.
    pub const fn hyb_width(self, hyb_width: usize) -> Self {
        Self { hyb_partition: HybPartition::User, hyb_width, ..self }
    }

    /// Leaves out the source's stored zeros, such as those that fill the blocks of Blocked-ELL.
    pub const fn drop_zeros(self, drop_zeros: bool) -> Self {
        Self { drop_zeros, ..self }
    }

    /// Refuses output of more than `bytes`, before any of it is allocated.
    pub const fn max_memory(self, bytes: u64) -> Self {
        Self { max_memory: bytes, ..self }
    }

    /// Counts `bytes` that the caller holds, such as the source, against that budget.
    pub const fn memory_in_use(self, bytes: u64) -> Self {
        Self { memory_in_use: bytes, ..self }
    }

    /// The length of the workspace that converting `source` to `format` needs. It is zero where
    /// the source's order already suits, as from sorted CSR to anything but Blocked-ELL.
    pub fn workspace(
        &self,
        format: SparseFormat,
        source: &Matrix<impl Pattern, impl Storage<Item: Value>>,
    ) -> usize {
        let (shape, walk) = (self.operation.orient(source.shape()), &self.walker_of(source));
        Stream::workspace(self, format, Source { shape, walk })
    }

    /// The lengths of the arrays that `source` takes in `format`.
    ///
    /// # Errors
    /// The workspace is too short, or a length does not fit `usize`.
    pub fn sizes(
        &self,
        format: SparseFormat,
        source: &Matrix<impl Pattern, impl Storage<Item: Value>>,
        workspace: &mut [usize],
    ) -> Result<Sizes, Error> {
        let (shape, walk) = (self.operation.orient(source.shape()), &self.walker_of(source));
        Stream::new(self, format, Source { shape, walk }, workspace)?.measure()
    }

    /// Converts `source` into the storage given. `arrays` are as the target's `into_arrays` has
    /// them, such as the offsets and the indices of CSR.
    ///
    /// # Errors
    /// - The storage is short of [`sizes`](Self::sizes), or the workspace of
    ///   [`workspace`](Self::workspace); an index type is too narrow; the budget is passed. The
    ///   storage is then untouched.
    /// - A sum of repeats does not fit the value type.
    pub fn convert_in<P: ConvertTarget, V: StorageMut<Item: Value>>(
        &self,
        source: &Matrix<impl Pattern, impl Storage<Item = V::Item>>,
        arrays: P::Arrays,
        values: V,
        workspace: &mut [usize],
    ) -> Result<Matrix<P, V>, Error> {
        let (shape, walk) = (self.operation.orient(source.shape()), &self.walker_of(source));
        let mut values = Transfer::new(self, source.values(), values);
        let pattern = self.fill(Source { shape, walk }, arrays, &mut values, workspace)?;
        Matrix::new(pattern, values.finish()?)
    }

    /// The symbolic action with no room for values: [`convert_in`](Self::convert_in) for a
    /// pattern alone. It needs the workspace of a matrix that stores no zero.
    ///
    /// # Errors
    /// As [`convert_in`](Self::convert_in).
    pub fn convert_pattern_in<P: ConvertTarget>(
        &self,
        source: &impl Pattern,
        arrays: P::Arrays,
        workspace: &mut [usize],
    ) -> Result<P, Error> {
        let shape = self.operation.orient(source.shape());
        let walk = &|visit: &mut Visit<'_>| walk(source.view(), self.operation, None, visit);
        self.fill(Source { shape, walk }, arrays, &mut (), workspace)
    }

    /// Writes `source` over the whole of `dense`, with repeats summed. The gaps that a leading
    /// dimension leaves are untouched. It needs no workspace.
    ///
    /// # Errors
    /// `dense` has another shape, and is then untouched, or a sum does not fit the value type.
    pub fn to_dense<T: Value>(
        &self,
        source: &Matrix<impl Pattern, impl Storage<Item = T>>,
        dense: &mut Dense<impl StorageMut<Item = T>>,
    ) -> Result<(), Error> {
        Array::C.check_shape(self.operation.orient(source.shape()), dense.shape())?;
        let (layout, values) = dense.view_mut().into_parts();
        for at in layout.positions() {
            if let Some(value) = values.get_mut(at.value) {
                *value = T::ZERO;
            }
        }
        source.pattern().positions().try_for_each(|at| {
            let (row, col) = self.operation.orient((at.row, at.col));
            let to = layout.slot(row, col).unwrap_or(usize::MAX);
            let repeat = values.get(to).is_some_and(|&old| old != T::ZERO);
            let placed = Placement { row, col, from: at.value, to, repeat };
            move_value(self.operation, source.values(), values, placed)
                .ok_or(Error::ValueOverflow { row, col })
        })
    }

    /// All of a conversion that knows neither the source's types nor that of the values.
    fn fill<P: ConvertTarget>(
        &self,
        source: Source<'_>,
        mut arrays: P::Arrays,
        values: &mut dyn Values,
        workspace: &mut [usize],
    ) -> Result<P, Error> {
        let stream = Stream::new(self, P::FORMAT, source, workspace)?;
        let sizes = stream.measure()?;
        sizes.check_fits::<P::Offset, P::Index>(&stream)?;
        let bytes = [size_of::<P::Offset>(), size_of::<P::Index>(), values.value_bytes()];
        self.check_budget(sizes.bytes(bytes))?;
        P::reserve(&mut arrays, &sizes)?;
        values.reset(sizes.values())?;
        Ok(P::write(&stream, &sizes, arrays, values))
    }

    fn check_budget(&self, bytes: u64) -> Result<(), Error> {
        let (needed, budget) = (bytes.saturating_add(self.memory_in_use), self.max_memory);
        if needed <= budget { Ok(()) } else { Err(Error::Budget { needed, budget }) }
    }

    /// Walks the entries of `op(source)` that are kept.
    fn walker_of(
        &self,
        source: &Matrix<impl Pattern, impl Storage<Item: Value>>,
    ) -> impl Fn(&mut Visit<'_>) {
        let is_dense = matches!(source.pattern().structure(), Structure::Dense(_));
        let (drops_zeros, is_kept) = (is_dense || self.drop_zeros, is_not_zero(source.values()));
        move |visit| {
            let keep: Keep<'_> = if drops_zeros { Some(&is_kept) } else { None };
            walk(source.pattern().view(), self.operation, keep, visit);
        }
    }
}

fn is_not_zero<T: Value>(values: &[T]) -> impl Fn(usize) -> bool {
    |slot| values.get(slot) != Some(&T::ZERO)
}

/// Takes the row, the column and the slot of an entry.
type Visit<'a> = dyn FnMut(usize, usize, usize) + 'a;

/// Which slots to keep, if not all.
type Keep<'a> = Option<&'a dyn Fn(usize) -> bool>;

/// Stands alone so that it is compiled once for each type of pattern, not for each conversion.
#[inline(never)]
fn walk(pattern: impl Pattern, operation: Operation, keep: Keep<'_>, visit: &mut Visit<'_>) {
    pattern.positions().for_each(|Entry { row, col, value: slot }| {
        if keep.is_none_or(|keep| keep(slot)) {
            let (row, col) = operation.orient((row, col));
            visit(row, col, slot);
        }
    });
}
