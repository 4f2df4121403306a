//! Validates a CSR matrix and multiplies, with operands that the optimiser cannot see.

#![no_std]
#![no_main]

use core::hint::black_box;

use sparsely_core::descriptor::{IndexBase, Operation};
use sparsely_core::{Csr, CsrPattern, Error, spmv};

fn multiply() -> Result<(), Error> {
    let (shape, base, operation) = black_box(((1, 1), IndexBase::Zero, Operation::None));
    let (offsets, cols, values): (&[u16], &[u16], &[f32]) = black_box((&[0, 1], &[0], &[2.0]));
    let a = Csr::new(CsrPattern::new(shape, base, offsets, cols)?, values)?;
    let y = &mut [0.0][..];
    spmv(operation, black_box(1.0), &a, black_box(values), black_box(0.0), black_box(y))
}

#[cortex_m_rt::entry]
fn main() -> ! {
    chip::exit(black_box(multiply()).is_ok())
}
