//! CSR-Adaptive, for one vector and for several.

use super::listed::{Listed, Tiling};
use super::pattern::{Target, Values};
use super::view::Product;
use crate::Error;
use crate::compile::{Program, THREADS};
use crate::host::Scalar;
use crate::runtime::{Argument, Buffer, Function, ScalarArgument};

/// A matrix in tiles, with the scratch for its long rows.
#[derive(Debug)]
pub(super) struct Tiled<T> {
    tiling: Tiling,
    /// What each warp sums of each piece of a long row.
    partials: Buffer<T>,
    join: Function,
    warp: usize,
}

impl<T: Scalar> Tiled<T> {
    /// Tiles for the kernels of `program`, against at most `columns` columns at a time.
    pub(super) fn new(
        target: &Target<'_>,
        rows: &dyn Listed,
        program: Program,
        narrowing: bool,
        columns: usize,
    ) -> Result<Self, Error> {
        let (device, warp) = (target.device, target.device.warp());
        let tiling = rows.tiling(target, narrowing)?;
        Ok(Self {
            partials: Buffer::allocate(tiling.pieces * (THREADS / warp) * columns, device)?,
            tiling,
            join: target.function(program, c"join_pieces")?,
            warp,
        })
    }

    /// Runs `spmv_adaptive`, which takes its vectors without strides.
    ///
    /// # Safety
    /// `kernel` is that one, `a` has a value for each entry, and `product` fits the plan.
    pub(super) unsafe fn run_vector(
        &self,
        kernel: &Function,
        a: Values<'_, T>,
        product: Product<'_, T>,
    ) -> Result<(), Error> {
        let (alpha, beta) = (ScalarArgument(product.alpha), ScalarArgument(product.beta));
        let (x, y) = (product.b.view.array, product.c.array);
        // SAFETY: the caller vouches for the operands, and the tiles are those of the plan's rows.
        unsafe {
            kernel.launch(
                self.threads(),
                &[&self.tiling, &a, &x, &alpha, &beta, &y, &self.partials],
            )?;
            self.join(product)
        }
    }

    /// Runs a kernel of `spmm_adaptive` on one band.
    ///
    /// # Safety
    /// `kernel` is such a one, `a` has a value for each entry, and `band` fits the plan and has at
    /// most the columns that the tiles were made for.
    pub(super) unsafe fn run_band(
        &self,
        kernel: &Function,
        a: Values<'_, T>,
        band: Product<'_, T>,
    ) -> Result<(), Error> {
        let (alpha, beta, width) =
            (ScalarArgument(band.alpha), ScalarArgument(band.beta), band.width());
        let arguments: &[&dyn Argument] =
            &[&self.tiling, &a, &band.b, &width, &alpha, &beta, &band.c, &self.partials];
        // SAFETY: as in `run_vector`.
        unsafe {
            kernel.launch(self.threads(), arguments)?;
            self.join(band)
        }
    }

    fn threads(&self) -> usize {
        self.tiling.tiles.len() / 4 * THREADS
    }

    /// # Safety
    /// As for `band` in [`run_band`](Self::run_band).
    unsafe fn join(&self, band: Product<'_, T>) -> Result<(), Error> {
        let (alpha, beta, width) =
            (ScalarArgument(band.alpha), ScalarArgument(band.beta), band.width());
        let threads = self.tiling.long_rows.len() / 3 * width * self.warp;
        let arguments: &[&dyn Argument] =
            &[&self.tiling.long_rows, &self.partials, &width, &alpha, &beta, &band.c];
        // SAFETY: the long rows are rows of `C`, and each of their pieces has its partial sums.
        unsafe { self.join.launch(threads, arguments) }
    }
}
