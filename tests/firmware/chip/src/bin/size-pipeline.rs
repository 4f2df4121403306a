//! Loads, assembles and multiplies, with a file that the optimiser cannot see.

#![no_std]
#![no_main]

use chip::pipeline::Memory;
use demo::uart::Uart;

const TEXT: &[u8] = b"%%MatrixMarket matrix coordinate real general\n1 1 1\n1 1 2.5\n";

#[cortex_m_rt::entry]
fn main() -> ! {
    static mut MEMORY: Memory<500> = Memory::EMPTY;
    chip::exit(MEMORY.multiply(Uart::new(TEXT), &[1.0], &mut [0.0]).is_some())
}
