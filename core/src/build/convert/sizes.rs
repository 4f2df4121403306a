//! How long the arrays of a converted matrix are.

use core::num::NonZeroUsize;

use super::stream::Stream;
use crate::descriptor::HybPartition;
use crate::matrix::index::check_fits;
use crate::{Error, Index, SparseFormat};

/// The lengths of the arrays of a matrix in one format. Those that it lacks are zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Sizes {
    offsets: usize,
    indices: usize,
    coordinates: usize,
    values: usize,
    width: usize,
}

impl Sizes {
    /// The offsets of CSR and CSC.
    pub const fn offsets(&self) -> usize {
        self.offsets
    }

    /// The indices of CSR, CSC and COO AoS, and the columns of ELL, Blocked-ELL and HYB's ELL part.
    pub const fn indices(&self) -> usize {
        self.indices
    }

    /// The rows, and as many columns, of COO and of HYB's COO part.
    pub const fn coordinates(&self) -> usize {
        self.coordinates
    }

    /// The values, padding included.
    pub const fn values(&self) -> usize {
        self.values
    }

    /// The slots in each row of ELL and of HYB's ELL part, or the blocks in each of Blocked-ELL.
    pub const fn width(&self) -> usize {
        self.width
    }

    /// The memory of all arrays, given the bytes of an offset, of an index and of a value.
    pub(super) fn bytes(&self, [offset, index, value]: [usize; 3]) -> u64 {
        let arrays = [
            (self.offsets, offset),
            (self.indices, index),
            (self.coordinates, 2 * index),
            (self.values, value),
        ];
        let bytes = arrays.iter().map(|&(len, each)| (len as u64).saturating_mul(each as u64));
        bytes.fold(0, u64::saturating_add)
    }

    /// Fails unless `O` holds every offset and `I` every index that the format may store.
    pub(super) fn check_fits<O: Index, I: Index>(&self, stream: &Stream<'_>) -> Result<(), Error> {
        let (base, (rows, cols)) = (stream.conversion.base, stream.shape());
        let fits = |len: usize| check_fits::<I>(len.saturating_sub(1), base);
        // In an unsigned type the largest number is the padding.
        let reserved = usize::from(I::truncate(I::LIMIT) == I::PADDING);
        let fits_padded = |len: usize| fits(len.saturating_add(reserved));
        match stream.format {
            SparseFormat::Coo | SparseFormat::CooAos => fits(rows.max(cols)),
            SparseFormat::Csr => fits(cols).and(check_fits::<O>(self.indices, base)),
            SparseFormat::Csc => fits(rows).and(check_fits::<O>(self.indices, base)),
            SparseFormat::Ell => fits_padded(cols),
            SparseFormat::BlockedEll => fits_padded(stream.conversion.block.covering(cols)),
            SparseFormat::Hyb => fits_padded(cols).and(fits(rows)),
        }
    }
}

impl Stream<'_> {
    pub(super) fn measure(&self) -> Result<Sizes, Error> {
        let (mut entries, mut longest) = (0_usize, 0);
        self.for_each_ranked(&mut |step, rank| {
            entries += usize::from(!step.repeat);
            longest = longest.max(rank + 1);
        });
        let (rows, cols) = self.shape();
        let none = Sizes { values: entries, ..Sizes::default() };
        let compressed =
            |lanes: usize| Some(Sizes { offsets: lanes.checked_add(1)?, indices: entries, ..none });
        let padded = |width: usize, area: usize, coordinates: usize| {
            let indices = self.lanes().checked_mul(width)?;
            let values = indices.checked_mul(area)?.checked_add(coordinates)?;
            Some(Sizes { offsets: 0, indices, coordinates, values, width })
        };
        let sizes = match self.format {
            SparseFormat::Coo => Some(Sizes { coordinates: entries, ..none }),
            SparseFormat::CooAos => entries.checked_mul(2).map(|indices| Sizes { indices, ..none }),
            SparseFormat::Csr => compressed(rows),
            SparseFormat::Csc => compressed(cols),
            SparseFormat::Ell => padded(longest, 1, 0),
            SparseFormat::BlockedEll => padded(longest, self.conversion.block.area(), 0),
            SparseFormat::Hyb => {
                let width = match self.conversion.hyb_partition {
                    HybPartition::Auto => {
                        NonZeroUsize::new(rows).map_or(0, |rows| entries.div_ceil(rows.get()))
                    }
                    HybPartition::User => self.conversion.hyb_width,
                    HybPartition::Max => longest,
                };
                let mut rest = 0;
                self.for_each_ranked(&mut |step, rank| {
                    rest += usize::from(!step.repeat && rank >= width);
                });
                padded(width, 1, rest)
            }
        };
        sizes.ok_or(Error::IndexOverflow)
    }
}
