//! Loads, assembles and multiplies as the manual does. Its flash and its stack have budgets.

use core::hint::black_box;

use sparsely_core::descriptor::Operation;
use sparsely_core::io_0_7::Link;
use sparsely_core::mtx::ParseOptions;
use sparsely_core::{Assembly, CooFixed, Csr, spmv};

/// Room for `N` entries in 100 rows.
pub struct Memory<const N: usize> {
    coo: CooFixed<f32, u16, N>,
    offsets: [u16; 101],
    cols: [u16; N],
    values: [f32; N],
}

impl<const N: usize> Memory<N> {
    pub const EMPTY: Self =
        Self { coo: CooFixed::EMPTY, offsets: [0; 101], cols: [0; N], values: [0.0; N] };

    /// The optimiser must keep every error whole, as if it were logged.
    pub fn multiply(
        &mut self,
        uart: impl embedded_io::Read,
        x: &[f32],
        y: &mut [f32],
    ) -> Option<()> {
        let Self { coo, offsets, cols, values } = self;
        let mut link = Link::<_, f32>::new(uart, ParseOptions::new());
        black_box(&link.load(coo)).as_ref().ok()?;
        let a = Assembly::new().assemble_in(coo, &mut offsets[..], &mut cols[..], &mut values[..]);
        let a: &Csr<_, _, _> = black_box(&a).as_ref().ok()?;
        spmv(Operation::None, 1.0, a, black_box(x), 0.0, black_box(y)).ok()
    }
}
