//! Loads, assembles and multiplies as the manual does, with a file that the optimiser cannot see.

#![no_std]
#![no_main]

use core::hint::black_box;

use demo::uart::Uart;
use sparsely_core::descriptor::Operation;
use sparsely_core::io_0_7::Link;
use sparsely_core::mtx::ParseOptions;
use sparsely_core::{Assembly, CooFixed, Csr, spmv};

const TEXT: &[u8] = b"%%MatrixMarket matrix coordinate real general\n1 1 1\n1 1 2.5\n";
const ENTRIES: usize = 500;

struct Memory {
    coo: CooFixed<f32, u16, ENTRIES>,
    offsets: [u16; 101],
    cols: [u16; ENTRIES],
    values: [f32; ENTRIES],
}

fn multiply(Memory { coo, offsets, cols, values }: &mut Memory) -> Option<()> {
    let mut link = Link::<_, f32>::new(Uart::new(TEXT), ParseOptions::new());
    black_box(&link.load(coo)).as_ref().ok()?;
    let a = Assembly::new().assemble_in(coo, &mut offsets[..], &mut cols[..], &mut values[..]);
    let a: &Csr<_, _, _> = black_box(&a).as_ref().ok()?;
    let (x, y) = (&[1.0][..], &mut [0.0][..]);
    spmv(Operation::None, 1.0, a, black_box(x), 0.0, black_box(y)).ok()
}

#[cortex_m_rt::entry]
fn main() -> ! {
    static mut MEMORY: Memory = Memory {
        coo: CooFixed::EMPTY,
        offsets: [0; 101],
        cols: [0; ENTRIES],
        values: [0.0; ENTRIES],
    };
    chip::exit(multiply(MEMORY).is_some())
}
