//! A sparse pattern whose format is chosen at run time.

#[cfg(feature = "alloc")]
use alloc::vec::Vec;

use super::positions::{Batched, Positions, compressed};
use super::{Axis, BlockedEllPattern, CompressedPattern, CooAosPattern, CooPattern, CscPattern};
use super::{
    CsrPattern, DensePattern, EllPattern, Entry, HybPattern, Matrix, Pattern, SparseFormat,
};
use crate::descriptor::{IndexBase, StorageMode};
use crate::{Error, Index, Storage, sealed::Sealed};

/// A sparse matrix in any format.
pub type Sparse<O, I, V> = Matrix<AnyPattern<O, I>, V>;
/// A [`Sparse`] that borrows its arrays.
pub type SparseRef<'a, T, I = u32, O = I> = Sparse<&'a [O], &'a [I], &'a [T]>;
/// A [`Sparse`] on the heap.
#[cfg(feature = "alloc")]
pub type SparseVec<T, I = u32, O = I> = Sparse<Vec<O>, Vec<I>, Vec<T>>;

/// The [`Pattern`] of a sparse format, which is what the operations take.
pub trait SparsePattern: Pattern {
    /// The type of an offset. In a format without offsets, that of an index.
    type Offset: Index;
    /// The type of an index.
    type Index: Index;

    /// Borrows the arrays, and turns the format into a value.
    fn as_any(&self) -> AnyPattern<&[Self::Offset], &[Self::Index]>;

    /// The format.
    #[inline]
    fn format(&self) -> SparseFormat {
        match self.as_any() {
            AnyPattern::Coo(_) => SparseFormat::Coo,
            AnyPattern::CooAos(_) => SparseFormat::CooAos,
            AnyPattern::Csr(_) => SparseFormat::Csr,
            AnyPattern::Csc(_) => SparseFormat::Csc,
            AnyPattern::Ell(_) => SparseFormat::Ell,
            AnyPattern::BlockedEll(_) => SparseFormat::BlockedEll,
            AnyPattern::Hyb(_) => SparseFormat::Hyb,
        }
    }
}

/// Any pattern, dense or sparse, over borrowed arrays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Structure<'a, O, I> {
    /// Every position is stored, and a zero stands for no entry.
    Dense(DensePattern),
    /// The entries are listed.
    Sparse(AnyPattern<&'a [O], &'a [I]>),
}

/// Lets code that takes any [`Pattern`] find out which one it has.
pub trait Structured: Sealed {
    /// Borrows the arrays, and turns the kind of pattern into a value.
    fn structure(&self) -> Structure<'_, impl Index, impl Index>;
}

impl Structured for DensePattern {
    #[inline]
    fn structure(&self) -> Structure<'_, impl Index, impl Index> {
        Structure::<u32, u32>::Dense(*self)
    }
}

/// The positions of a [`Sparse`], with offsets in storage `O` and indices in storage `I`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AnyPattern<O, I> {
    /// COO.
    Coo(CooPattern<I>),
    /// COO AoS.
    CooAos(CooAosPattern<I>),
    /// CSR.
    Csr(CsrPattern<O, I>),
    /// CSC.
    Csc(CscPattern<O, I>),
    /// ELL.
    Ell(EllPattern<I>),
    /// Blocked-ELL.
    BlockedEll(BlockedEllPattern<I>),
    /// HYB.
    Hyb(HybPattern<I>),
}

/// Evaluates `$body` on whichever variant of `$from` is there, perhaps into the same one of `$to`.
macro_rules! each_format {
    ($value:expr, $from:ident($inner:ident) => $to:ident($body:expr)) => {
        match $value {
            $from::Coo($inner) => $to::Coo($body),
            $from::CooAos($inner) => $to::CooAos($body),
            $from::Csr($inner) => $to::Csr($body),
            $from::Csc($inner) => $to::Csc($body),
            $from::Ell($inner) => $to::Ell($body),
            $from::BlockedEll($inner) => $to::BlockedEll($body),
            $from::Hyb($inner) => $to::Hyb($body),
        }
    };
    ($value:expr, $from:ident($inner:ident) => $body:expr) => {
        match $value {
            $from::Coo($inner) => $body,
            $from::CooAos($inner) => $body,
            $from::Csr($inner) => $body,
            $from::Csc($inner) => $body,
            $from::Ell($inner) => $body,
            $from::BlockedEll($inner) => $body,
            $from::Hyb($inner) => $body,
        }
    };
}

impl<O: Storage<Item: Index>, I: Storage<Item: Index>> AnyPattern<O, I> {
    /// The index of the first row and column.
    pub fn base(&self) -> IndexBase {
        each_format!(self, Self(pattern) => pattern.base())
    }

    /// Whether positions ascend by row and then by column, or in CSC the other way round, without
    /// repeats. Each part of HYB is judged alone. This looks at every entry.
    pub fn storage_mode(&self) -> StorageMode {
        let ascend = |a: &Entry<usize>, b: &Entry<usize>| (a.row, a.col) < (b.row, b.col);
        let sorted = match self {
            Self::Csc(csc) => return csc.storage_mode(),
            Self::Hyb(hyb) => {
                hyb.ell().positions().is_sorted_by(ascend)
                    && hyb.coo().positions().is_sorted_by(ascend)
            }
            _ => self.positions().is_sorted_by(ascend),
        };
        if sorted { StorageMode::Sorted } else { StorageMode::Unsorted }
    }

    /// Makes the checks of the format's constructor again, for unsafe code that must rely on them.
    ///
    /// # Errors
    /// As that constructor.
    pub fn validate(&self) -> Result<(), Error> {
        let (shape, base) = (self.shape(), self.base());
        let coo = |coo: &CooPattern<I>| {
            CooPattern::new(coo.shape(), coo.base(), coo.rows(), coo.cols()).map(drop)
        };
        let ell =
            |ell: &EllPattern<I>| EllPattern::new(shape, base, ell.width(), ell.cols()).map(drop);
        match self {
            Self::Coo(p) => coo(p),
            Self::CooAos(p) => CooAosPattern::new(shape, base, p.indices()).map(drop),
            Self::Csr(p) => CsrPattern::new(shape, base, p.offsets(), p.indices()).map(drop),
            Self::Csc(p) => CscPattern::new(shape, base, p.offsets(), p.indices()).map(drop),
            Self::Ell(p) => ell(p),
            Self::BlockedEll(p) => {
                BlockedEllPattern::new(shape, base, p.block(), p.width(), p.cols()).map(drop)
            }
            Self::Hyb(p) => {
                HybPattern::new(p.ell().view(), p.coo().view())?;
                ell(p.ell()).and_then(|()| coo(p.coo()))
            }
        }
    }
}

impl<O, I> Sealed for AnyPattern<O, I> {}

impl<O: Storage<Item: Index>, I: Storage<Item: Index>> Pattern for AnyPattern<O, I> {
    type View<'a>
        = AnyPattern<&'a [O::Item], &'a [I::Item]>
    where
        Self: 'a;

    fn view(&self) -> Self::View<'_> {
        each_format!(self, Self(pattern) => AnyPattern(pattern.view()))
    }

    fn shape(&self) -> (usize, usize) {
        each_format!(self, Self(pattern) => pattern.shape())
    }

    fn slots(&self) -> usize {
        each_format!(self, Self(pattern) => pattern.slots())
    }

    fn positions(&self) -> impl Iterator<Item = Entry<usize>> + Clone {
        match self {
            Self::Csr(csr) => Positions::Compressed(compressed(csr.view(), false)),
            Self::Csc(csc) => Positions::Compressed(compressed(csc.view().transposed(), true)),
            Self::Coo(coo) => Positions::Coo(coo.positions()),
            Self::CooAos(coo) => Positions::Batched(Batched::CooAos(coo.positions())),
            Self::Ell(ell) => Positions::Batched(Batched::Ell(ell.positions())),
            Self::BlockedEll(ell) => Positions::Batched(Batched::BlockedEll(ell.positions())),
            Self::Hyb(hyb) => Positions::Batched(Batched::Hyb(hyb.positions())),
        }
    }
}

impl<O: Storage<Item: Index>, I: Storage<Item: Index>> SparsePattern for AnyPattern<O, I> {
    type Offset = O::Item;
    type Index = I::Item;

    fn as_any(&self) -> AnyPattern<&[O::Item], &[I::Item]> {
        self.view()
    }
}

impl<A: Axis, O: Storage<Item: Index>, I: Storage<Item: Index>> SparsePattern
    for CompressedPattern<A, O, I>
{
    type Offset = O::Item;
    type Index = I::Item;

    #[inline]
    fn as_any(&self) -> AnyPattern<&[O::Item], &[I::Item]> {
        let (shape, base) = (self.shape(), self.base());
        let (offsets, indices) = (self.offsets(), self.indices());
        if A::FORMAT == SparseFormat::Csr {
            AnyPattern::Csr(CompressedPattern::assume_valid(shape, base, offsets, indices))
        } else {
            AnyPattern::Csc(CompressedPattern::assume_valid(shape, base, offsets, indices))
        }
    }
}

impl<O: Storage<Item: Index>, I: Storage<Item: Index>> Structured for AnyPattern<O, I> {
    #[inline]
    fn structure(&self) -> Structure<'_, impl Index, impl Index> {
        Structure::Sparse(self.as_any())
    }
}

impl<A: Axis, O: Storage<Item: Index>, I: Storage<Item: Index>> Structured
    for CompressedPattern<A, O, I>
{
    #[inline]
    fn structure(&self) -> Structure<'_, impl Index, impl Index> {
        Structure::Sparse(self.as_any())
    }
}

macro_rules! without_offsets {
    ($($variant:ident: $pattern:ident),+) => {$(
        impl<I: Storage<Item: Index>> SparsePattern for $pattern<I> {
            type Offset = I::Item;
            type Index = I::Item;

            #[inline]
            fn as_any(&self) -> AnyPattern<&[I::Item], &[I::Item]> {
                AnyPattern::$variant(self.view())
            }
        }

        impl<I: Storage<Item: Index>> Structured for $pattern<I> {
            #[inline]
            fn structure(&self) -> Structure<'_, impl Index, impl Index> {
                Structure::Sparse(self.as_any())
            }
        }
    )+};
}

without_offsets!(
    Coo: CooPattern,
    CooAos: CooAosPattern,
    Ell: EllPattern,
    BlockedEll: BlockedEllPattern,
    Hyb: HybPattern
);
