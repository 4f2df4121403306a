//! Parses, assembles and multiplies, with a file and options that the optimiser cannot see.

#![no_std]
#![no_main]

use core::hint::black_box;

use demo::Failure;
use demo::uart::Uart;
use sparsely_core::descriptor::Operation;
use sparsely_core::io_0_7::Reader;
use sparsely_core::mtx::ParseOptions;
use sparsely_core::{Assembly, CooFixed, CsrFixed, spmv};

const TEXT: &[u8] = b"%%MatrixMarket matrix coordinate real general\n1 1 1\n1 1 2.5\n";

fn multiply() -> Result<(), Failure> {
    let (options, assembly, operation) =
        black_box((ParseOptions::new(), Assembly::new(), Operation::None));
    let (buffer, mut coo) = (&mut [0; 16], CooFixed::<f32, u16, 16>::EMPTY);
    let header = Reader::new(Uart::new(TEXT), buffer, options).load(&mut coo);
    let assembly = assembly.symmetry(header.map_err(Failure::Read)?.symmetry());
    let a: CsrFixed<f32, u16, 9, 16> = assembly.assemble(&coo)?;
    let (x, y) = (&[1.0][..], &mut [0.0][..]);
    Ok(spmv(operation, black_box(1.0), &a, black_box(x), black_box(0.0), black_box(y))?)
}

#[cortex_m_rt::entry]
fn main() -> ! {
    chip::exit(black_box(multiply()).is_ok())
}
