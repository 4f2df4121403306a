//! rocSPARSE's test matrices, entry by entry and without a heap.
//!
//! ```
//! use sparsely_core::generate::Generator;
//!
//! let laplacian = Generator::laplace_2d(3, 3)?;
//! assert_eq!((laplacian.shape(), laplacian.count()), ((9, 9), 49));
//! assert_eq!(laplacian.entries::<f32>().map(|entry| entry.value).sum::<f32>(), 32.0);
//! # Ok::<(), sparsely_core::Error>(())
//! ```

mod laplace;
mod random;
mod rng;

use core::marker::PhantomData;

use laplace::Stencil;
use random::{Band, Parameters};

use crate::descriptor::{FillMode, IndexBase, MatrixInit, MatrixInitKind};
use crate::matrix::index::check_fits;
use crate::scalar::cast::{Cast, Wide};
use crate::{Csr, CsrPattern, Entry, Error, Growable, Index, Matrix, Scalar, Value};

/// A matrix that is computed, not stored. Its entries ascend by row and then by column.
///
/// The same generator gives the same bits on every platform, and the same pattern for every type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Generator {
    shape: (usize, usize),
    kind: Kind,
    triangle: Option<FillMode>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Zero,
    Laplace { grid: [usize; 3], solid: bool, count: u64 },
    Random(Parameters),
}

/// The values of a random matrix.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum RandomValues {
    /// Uniform between -1 and 1, or on the complex unit circle.
    #[default]
    Uniform,
    /// Whole numbers from 1 to 10 in each part, so that sums are exact in any order.
    Integers,
}

/// What decides a random matrix, apart from its shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct RandomOptions {
    kind: MatrixInitKind,
    seed: u64,
    count: Option<u64>,
    full_rank: bool,
    values: RandomValues,
}

impl RandomOptions {
    /// The `default` kind, uniform values, and rocSPARSE's seed of 69069.
    pub const fn new() -> Self {
        let (kind, values) = (MatrixInitKind::Default, RandomValues::Uniform);
        Self { kind, seed: 69069, count: None, full_rank: false, values }
    }

    /// The rule that gives the number of entries.
    pub const fn kind(self, kind: MatrixInitKind) -> Self {
        Self { kind, ..self }
    }

    /// Makes this many entries instead, or fills the matrix if it has fewer positions.
    pub const fn count(self, count: u64) -> Self {
        Self { count: Some(count), ..self }
    }

    /// The seed.
    pub const fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Stores the whole diagonal, with more entries if that takes them. Uniform values are then
    /// from 4 to 8 in size on the diagonal, and at most 0.5 elsewhere.
    pub const fn full_rank(self, full_rank: bool) -> Self {
        Self { full_rank, ..self }
    }

    /// The kind of values.
    pub const fn values(self, values: RandomValues) -> Self {
        Self { values, ..self }
    }
}

impl Default for RandomOptions {
    fn default() -> Self {
        Self::new()
    }
}

impl Generator {
    /// `zero`: no entries.
    pub const fn zero(shape: (usize, usize)) -> Self {
        Self { shape, kind: Kind::Zero, triangle: None }
    }

    /// `L2D`: the 9-point stencil on a grid of `x` by `y` points.
    ///
    /// # Errors
    /// [`Error::IndexOverflow`] if the rows or the entries cannot be counted.
    pub fn laplace_2d(x: usize, y: usize) -> Result<Self, Error> {
        Self::laplace([x, y, 1], false).ok_or(Error::IndexOverflow)
    }

    /// `L3D`: the 27-point stencil on a grid of `x` by `y` by `z` points.
    ///
    /// # Errors
    /// [`Error::IndexOverflow`] if the rows or the entries cannot be counted.
    pub fn laplace_3d(x: usize, y: usize, z: usize) -> Result<Self, Error> {
        Self::laplace([x, y, z], true).ok_or(Error::IndexOverflow)
    }

    fn laplace(grid: [usize; 3], solid: bool) -> Option<Self> {
        let grid = if grid.contains(&0) { [0; 3] } else { grid };
        let rows = grid.into_iter().try_fold(1, usize::checked_mul)?;
        let count = grid.into_iter().try_fold(1u64, |count, points| {
            count.checked_mul((points as u64).checked_mul(3)?.saturating_sub(2))
        })?;
        Some(Self { kind: Kind::Laplace { grid, solid, count }, ..Self::zero((rows, rows)) })
    }

    /// `rand`: rows of random length, whose columns lie in a band around the diagonal.
    pub fn random(shape: (usize, usize), options: RandomOptions) -> Self {
        Self { kind: Kind::Random(Parameters::new(shape, options)), ..Self::zero(shape) }
    }

    /// Keeps only one triangle, with the diagonal.
    pub const fn triangle(self, fill: FillMode) -> Self {
        Self { triangle: Some(fill), ..self }
    }

    /// The descriptor of this kind of matrix.
    pub const fn init(&self) -> MatrixInit {
        match self.kind {
            Kind::Zero => MatrixInit::Zero,
            Kind::Laplace { solid: false, .. } => MatrixInit::Laplace2d,
            Kind::Laplace { solid: true, .. } => MatrixInit::Laplace3d,
            Kind::Random(_) => MatrixInit::Random,
        }
    }

    /// The number of rows and of columns.
    pub const fn shape(&self) -> (usize, usize) {
        self.shape
    }

    /// The number of entries. For a triangle of a random matrix, this generates them all.
    pub fn count(&self) -> u64 {
        match (self.kind, self.triangle) {
            (Kind::Zero, _) => 0,
            (Kind::Laplace { count, .. }, None) => count,
            (Kind::Laplace { count, .. }, Some(_)) => count - (count - self.shape.0 as u64) / 2,
            (Kind::Random(parameters), None) => parameters.count(),
            (Kind::Random(_), Some(_)) => self.entries::<f64>().map(|_| 1).sum(),
        }
    }

    /// The entries.
    pub fn entries<T: Scalar>(&self) -> Entries<T> {
        let walk = match self.kind {
            Kind::Zero => Walk::Stencil(Stencil::new([0; 3], 0.0)),
            Kind::Laplace { grid, solid, .. } => {
                Walk::Stencil(Stencil::new(grid, if solid { 26.0 } else { 8.0 }))
            }
            Kind::Random(parameters) => Walk::Band(Band::new(parameters, T::COMPLEX)),
        };
        Entries { walk, triangle: self.triangle, value: PhantomData }
    }

    /// The matrix as sorted CSR in new storage.
    ///
    /// # Errors
    /// The storage is too small, or an index type too narrow.
    pub fn to_csr<O, I, V>(&self, base: IndexBase) -> Result<Csr<O, I, V>, Error>
    where
        O: Growable<Item: Index>,
        I: Growable<Item: Index>,
        V: Growable<Item: Scalar>,
    {
        let count = usize::try_from(self.count()).map_err(|_| Error::IndexOverflow)?;
        check_fits::<O::Item>(count, base)?;
        check_fits::<I::Item>(self.shape.1.saturating_sub(1), base)?;
        let (mut offsets, mut indices, mut values) = (O::default(), I::default(), V::default());
        let stored = |index: usize| index + base as usize;
        offsets.try_resize(self.shape.0.saturating_add(1), Index::truncate(stored(count)))?;
        indices.try_resize(count, Default::default())?;
        values.try_resize(count, Value::ZERO)?;

        let mut starts = offsets.as_mut_slice().iter_mut().enumerate().peekable();
        let slots = indices.as_mut_slice().iter_mut().zip(values.as_mut_slice()).enumerate();
        for ((slot, (index, value)), entry) in slots.zip(self.entries()) {
            while let Some((_, start)) = starts.next_if(|&(row, _)| row <= entry.row) {
                *start = Index::truncate(stored(slot));
            }
            (*index, *value) = (Index::truncate(stored(entry.col)), entry.value);
        }
        Matrix::new(CsrPattern::assume_valid(self.shape, base, offsets, indices), values)
    }
}

/// The entries of a [`Generator`].
#[derive(Clone, Debug)]
#[must_use = "entries are only computed as they are taken"]
pub struct Entries<T> {
    walk: Walk,
    triangle: Option<FillMode>,
    value: PhantomData<T>,
}

#[derive(Clone, Debug)]
enum Walk {
    Stencil(Stencil),
    Band(Band),
}

impl<T: Scalar> Iterator for Entries<T> {
    type Item = Entry<T>;

    #[inline]
    fn next(&mut self) -> Option<Entry<T>> {
        loop {
            let Entry { row, col, value } = match &mut self.walk {
                Walk::Stencil(stencil) => stencil.next(),
                Walk::Band(band) => band.next(),
            }?;
            let kept = |fill| if fill == FillMode::Lower { col <= row } else { col >= row };
            if self.triangle.is_none_or(kept) {
                let [re, im] = value.map(|part| Cast::narrow(Wide::Float(part)));
                return Some(Entry { row, col, value: T::from_parts(re?, im?) });
            }
        }
    }
}
