//! A matrix from any of rocSPARSE's `matrix_init` values.

use std::path::Path;

use super::{Load, ReadOptions, Reader};
use crate::descriptor::{FillMode, MatrixInit};
use crate::generate::{Generator, RandomOptions};
use crate::{FileError, FileErrorKind, Settings};

/// The parameters of every [`MatrixInit`]. Each uses only those that concern it, and the defaults
/// are rocSPARSE's.
///
/// ```
/// use sparsely_std::{CsrVec, MatrixFactory};
///
/// let factory = MatrixFactory::new().grid([3, 3, 3]).path("matrix.csr".as_ref());
/// let a: CsrVec<f64> = factory.load("L2D".parse()?)?;
/// assert_eq!(a.values().len(), 49);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct MatrixFactory<'a> {
    shape: (usize, usize),
    grid: [usize; 3],
    random: RandomOptions,
    triangle: Option<FillMode>,
    path: Option<&'a Path>,
}

impl<'a> MatrixFactory<'a> {
    /// A shape of 128 by 128, an empty grid, and no path.
    pub const fn new() -> Self {
        Self {
            shape: (128, 128),
            grid: [0; 3],
            random: RandomOptions::new(),
            triangle: None,
            path: None,
        }
    }

    /// The shape of `rand` and `zero`.
    pub const fn shape(self, shape: (usize, usize)) -> Self {
        Self { shape, ..self }
    }

    /// The points along x, y and z of `L3D`. `L2D` takes the first two.
    pub const fn grid(self, grid: [usize; 3]) -> Self {
        Self { grid, ..self }
    }

    /// The kind, seed and values of `rand`.
    pub const fn random(self, random: RandomOptions) -> Self {
        Self { random, ..self }
    }

    /// Keeps one triangle of a generated matrix.
    pub const fn triangle(self, fill: FillMode) -> Self {
        Self { triangle: Some(fill), ..self }
    }

    /// The file of `mtx`, `csr` and `bin`, whose content decides how it is read.
    pub const fn path(self, path: &'a Path) -> Self {
        Self { path: Some(path), ..self }
    }

    /// The generator that `init` stands for; `None` if it stands for a file.
    ///
    /// # Errors
    /// The grid has more points than can be counted.
    pub fn generator(&self, init: MatrixInit) -> Result<Option<Generator>, crate::Error> {
        let [x, y, z] = self.grid;
        let generator = match init {
            MatrixInit::Random => Generator::random(self.shape, self.random),
            MatrixInit::Laplace2d => Generator::laplace_2d(x, y)?,
            MatrixInit::Laplace3d => Generator::laplace_3d(x, y, z)?,
            MatrixInit::Zero => Generator::zero(self.shape),
            _ => return Ok(None),
        };
        Ok(Some(self.triangle.map_or(generator, |fill| generator.triangle(fill))))
    }

    /// Opens the source that `init` stands for.
    ///
    /// # Errors
    /// It is a file and there is no path; otherwise as [`Reader::open`].
    pub fn open(
        &self,
        init: MatrixInit,
        options: ReadOptions<'_>,
        settings: &Settings,
    ) -> Result<Reader<'static>, FileError> {
        match (self.generator(init)?, self.path) {
            (Some(generator), _) => Reader::generate(generator, options, settings),
            (None, Some(path)) => Reader::open(path, options, settings),
            (None, None) => Err(FileErrorKind::Unsuitable("a file needs a path").into()),
        }
    }

    /// Loads the matrix that `init` stands for.
    ///
    /// # Errors
    /// As [`open`](Self::open) and [`Reader::load`].
    pub fn load<M: Load>(&self, init: MatrixInit) -> Result<M, FileError> {
        self.open(init, ReadOptions::new(), &Settings::new())?.load()
    }
}

impl Default for MatrixFactory<'_> {
    fn default() -> Self {
        Self::new()
    }
}
