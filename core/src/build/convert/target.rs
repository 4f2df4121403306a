//! How each format writes a stream of entries into its arrays.

use super::sizes::Sizes;
use super::stream::{Step, Stream};
use super::values::{Placement, Values};
use crate::{Axis, BlockedEllPattern, CompressedPattern, CooAosPattern, CooPattern, EllPattern};
use crate::{Error, HybPattern, Index, SparseFormat, SparsePattern, StorageMut};

/// A pattern that a [`Conversion`](crate::Conversion) can write: any format, in writable storage.
pub trait ConvertTarget: SparsePattern + Fill<<Self as ConvertTarget>::Arrays> {
    /// The storage of the index arrays, as the pattern's `into_arrays` gives it back.
    type Arrays;
    /// The format.
    const FORMAT: SparseFormat;
}

/// The steps that make a pattern of the `Arrays` it is given.
pub trait Fill<Arrays>: Sized {
    /// Gives the arrays their lengths.
    fn reserve(arrays: &mut Arrays, sizes: &Sizes) -> Result<(), Error>;

    /// Writes the indices, and tells `values` where each value goes.
    fn write(stream: &Stream<'_>, sizes: &Sizes, arrays: Arrays, values: &mut dyn Values) -> Self;
}

impl Step {
    fn placed(self, to: usize) -> Placement {
        Placement { row: self.row, col: self.col, from: self.slot, to, repeat: self.repeat }
    }
}

impl Stream<'_> {
    /// Stores `index`, counted from the output's base.
    fn put<I: Index>(&self, array: &mut [I], at: usize, index: usize) {
        if let Some(stored) = array.get_mut(at) {
            *stored = I::truncate(index + self.conversion.base as usize);
        }
    }
}

fn resize(array: &mut impl StorageMut<Item: Index>, len: usize) -> Result<(), Error> {
    array.try_resize(len, Default::default())
}

/// Moves `next` on, unless `step` is a repeat, and returns the slot before it.
fn claim(next: &mut usize, step: Step) -> usize {
    *next += usize::from(!step.repeat);
    next.wrapping_sub(1)
}

impl<I: StorageMut<Item: Index>> ConvertTarget for CooPattern<I> {
    type Arrays = (I, I);
    const FORMAT: SparseFormat = SparseFormat::Coo;
}

impl<I: StorageMut<Item: Index>> Fill<(I, I)> for CooPattern<I> {
    fn reserve((rows, cols): &mut (I, I), sizes: &Sizes) -> Result<(), Error> {
        resize(rows, sizes.coordinates())?;
        resize(cols, sizes.coordinates())
    }

    fn write(
        stream: &Stream<'_>,
        _: &Sizes,
        (mut rows, mut cols): (I, I),
        values: &mut dyn Values,
    ) -> Self {
        let mut next = 0;
        stream.for_each(&mut |step| {
            let slot = claim(&mut next, step);
            stream.put(rows.as_mut_slice(), slot, step.row);
            stream.put(cols.as_mut_slice(), slot, step.col);
            values.place(step.placed(slot));
        });
        Self::assume_valid(stream.shape(), stream.conversion.base, rows, cols)
    }
}

impl<I: StorageMut<Item: Index>> ConvertTarget for CooAosPattern<I> {
    type Arrays = I;
    const FORMAT: SparseFormat = SparseFormat::CooAos;
}

impl<I: StorageMut<Item: Index>> Fill<I> for CooAosPattern<I> {
    fn reserve(indices: &mut I, sizes: &Sizes) -> Result<(), Error> {
        resize(indices, sizes.indices())
    }

    fn write(stream: &Stream<'_>, _: &Sizes, mut indices: I, values: &mut dyn Values) -> Self {
        let mut next = 0;
        stream.for_each(&mut |step| {
            let slot = claim(&mut next, step);
            stream.put(indices.as_mut_slice(), 2 * slot, step.row);
            stream.put(indices.as_mut_slice(), 2 * slot + 1, step.col);
            values.place(step.placed(slot));
        });
        Self::assume_valid(stream.shape(), stream.conversion.base, indices)
    }
}

impl<A: Axis, O: StorageMut<Item: Index>, I: StorageMut<Item: Index>> ConvertTarget
    for CompressedPattern<A, O, I>
{
    type Arrays = (O, I);
    const FORMAT: SparseFormat = A::FORMAT;
}

impl<A: Axis, O: StorageMut<Item: Index>, I: StorageMut<Item: Index>> Fill<(O, I)>
    for CompressedPattern<A, O, I>
{
    fn reserve((offsets, indices): &mut (O, I), sizes: &Sizes) -> Result<(), Error> {
        resize(offsets, sizes.offsets())?;
        resize(indices, sizes.indices())
    }

    // A counting sort, which keeps the stream's order within each lane.
    fn write(stream: &Stream<'_>, _: &Sizes, arrays: (O, I), values: &mut dyn Values) -> Self {
        let (base, (mut offsets, mut indices)) = (stream.conversion.base, arrays);
        let ends = offsets.as_mut_slice();
        let claim_in = |ends: &mut [O::Item], step: Step| {
            let Some(end) = ends.get_mut(A::orient((step.row, step.col)).0 + 1) else { return 0 };
            let mut next = end.to_usize();
            let slot = claim(&mut next, step);
            *end = O::Item::truncate(next);
            slot
        };
        ends.fill(Default::default());
        stream.for_each(&mut |step| {
            claim_in(ends, step);
        });
        // Each count becomes its lane's start, and placing the entries moves that to its end.
        let mut start = base as usize;
        for end in ends.iter_mut() {
            start += core::mem::replace(end, O::Item::truncate(start)).to_usize();
        }
        stream.for_each(&mut |step| {
            let slot = claim_in(ends, step).wrapping_sub(base as usize);
            stream.put(indices.as_mut_slice(), slot, A::orient((step.row, step.col)).1);
            values.place(step.placed(slot));
        });
        Self::assume_valid(stream.shape(), base, offsets, indices)
    }
}

impl<I: StorageMut<Item: Index>> ConvertTarget for EllPattern<I> {
    type Arrays = I;
    const FORMAT: SparseFormat = SparseFormat::Ell;
}

impl<I: StorageMut<Item: Index>> Fill<I> for EllPattern<I> {
    fn reserve(cols: &mut I, sizes: &Sizes) -> Result<(), Error> {
        resize(cols, sizes.indices())
    }

    fn write(stream: &Stream<'_>, sizes: &Sizes, mut cols: I, values: &mut dyn Values) -> Self {
        cols.as_mut_slice().fill(Index::PADDING);
        stream.for_each_ranked(&mut |step, rank| {
            if rank < sizes.width() {
                let slot = rank * stream.lanes() + step.row;
                stream.put(cols.as_mut_slice(), slot, step.col);
                values.place(step.placed(slot));
            }
        });
        Self::assume_valid(stream.shape(), stream.conversion.base, sizes.width(), cols)
    }
}

impl<I: StorageMut<Item: Index>> ConvertTarget for BlockedEllPattern<I> {
    type Arrays = I;
    const FORMAT: SparseFormat = SparseFormat::BlockedEll;
}

impl<I: StorageMut<Item: Index>> Fill<I> for BlockedEllPattern<I> {
    fn reserve(cols: &mut I, sizes: &Sizes) -> Result<(), Error> {
        resize(cols, sizes.indices())
    }

    fn write(stream: &Stream<'_>, sizes: &Sizes, mut cols: I, values: &mut dyn Values) -> Self {
        let (block, block_rows) = (stream.conversion.block, stream.lanes());
        cols.as_mut_slice().fill(Index::PADDING);
        stream.for_each_ranked(&mut |step, rank| {
            let ((block_row, row), (block_col, col)) =
                (block.split(step.row), block.split(step.col));
            let number = rank * block_rows + block_row;
            stream.put(cols.as_mut_slice(), number, block_col);
            values.place(step.placed(number * block.area() + block.slot(row, col)));
        });
        Self::assume_valid(stream.shape(), stream.conversion.base, block, sizes.width(), cols)
    }
}

impl<I: StorageMut<Item: Index>> ConvertTarget for HybPattern<I> {
    type Arrays = (I, I, I);
    const FORMAT: SparseFormat = SparseFormat::Hyb;
}

impl<I: StorageMut<Item: Index>> Fill<(I, I, I)> for HybPattern<I> {
    fn reserve((ell, rows, cols): &mut (I, I, I), sizes: &Sizes) -> Result<(), Error> {
        resize(ell, sizes.indices())?;
        resize(rows, sizes.coordinates())?;
        resize(cols, sizes.coordinates())
    }

    fn write(
        stream: &Stream<'_>,
        sizes: &Sizes,
        arrays: (I, I, I),
        values: &mut dyn Values,
    ) -> Self {
        let (ell, mut rows, mut cols) = arrays;
        let ell = EllPattern::write(stream, sizes, ell, values);
        let mut next = 0;
        stream.for_each_ranked(&mut |step, rank| {
            if rank >= sizes.width() {
                let slot = claim(&mut next, step);
                stream.put(rows.as_mut_slice(), slot, step.row);
                stream.put(cols.as_mut_slice(), slot, step.col);
                values.place(step.placed(sizes.indices() + slot));
            }
        });
        let coo = CooPattern::assume_valid(stream.shape(), stream.conversion.base, rows, cols);
        Self::assume_valid(ell, coo)
    }
}
