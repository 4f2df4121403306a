//! The rows of a product's matrix, listed on the host in 32 bits wherever they fit.

use super::pattern::{Coo, Csr, Indices, Sources, Target, Word};
use crate::analysis::{Rows, Tiles, rows_of};
use crate::compile::Widths;
use crate::host::Settings;
use crate::host::internal::{Operator, Walk};
use crate::runtime::{Argument, Arguments, Buffer};
use crate::{Error, host};

/// [`Rows`] of either width, and each form in which a kernel takes them.
pub(super) trait Listed {
    fn widths(&self) -> Widths;
    fn mean_length(&self) -> usize;
    fn sources(&self, target: &Target<'_>) -> Result<Sources, Error>;
    fn csr(&self, target: &Target<'_>) -> Result<Csr, Error>;
    fn coo(&self, target: &Target<'_>) -> Result<Coo, Error>;
    fn tiling(&self, target: &Target<'_>, narrowing: bool) -> Result<Tiling, Error>;
}

/// The rows of `op(A)` for a valid pattern.
pub(super) fn list(
    pattern: &dyn Walk,
    operator: Operator,
    settings: &Settings,
) -> Result<Box<dyn Listed>, Error> {
    Ok(match rows_of::<u32>(pattern, operator, settings) {
        Err(Error::Matrix(host::Error::IndexOverflow)) => {
            Box::new(rows_of::<u64>(pattern, operator, settings)?)
        }
        narrow => Box::new(narrow?),
    })
}

impl<N: Word> Listed for Rows<N> {
    fn widths(&self) -> Widths {
        Target::widths_of(self)
    }

    fn mean_length(&self) -> usize {
        self.cols.len() / self.shape.0.max(1)
    }

    fn sources(&self, target: &Target<'_>) -> Result<Sources, Error> {
        target.sources(self)
    }

    fn csr(&self, target: &Target<'_>) -> Result<Csr, Error> {
        target.csr(self)
    }

    fn coo(&self, target: &Target<'_>) -> Result<Coo, Error> {
        target.coo(self)
    }

    fn tiling(&self, target: &Target<'_>, narrowing: bool) -> Result<Tiling, Error> {
        let device = target.device;
        let tiles = Tiles::new(self, device.warp(), narrowing, device.settings())?;
        Ok(Tiling {
            tiles: Buffer::from_slice(&tiles.tiles, device)?,
            row_ends: Buffer::from_slice(&tiles.row_ends, device)?,
            narrow: Buffer::from_slice(&tiles.narrow, device)?,
            windows: target.indices(&tiles.windows)?,
            wide: target.indices(&tiles.wide)?,
            long_rows: Buffer::from_slice(&tiles.long_rows, device)?,
            pieces: tiles.pieces,
        })
    }
}

/// [`Tiles`] on the device. As an argument, a kernel's `Tiling`.
#[derive(Debug)]
pub(super) struct Tiling {
    pub(super) tiles: Buffer<u64>,
    row_ends: Buffer<u16>,
    narrow: Buffer<u16>,
    windows: Indices,
    wide: Indices,
    pub(super) long_rows: Buffer<u64>,
    pub(super) pieces: usize,
}

impl Argument for Tiling {
    fn write<'a>(&'a self, to: &mut Arguments<'a>) {
        let arrays: &[&dyn Argument] =
            &[&self.tiles, &self.row_ends, &self.narrow, &self.windows, &self.wide];
        arrays.iter().for_each(|array| array.write(to));
    }
}
