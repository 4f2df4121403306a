//! Measures the stack where it is deepest: one shuffled row, as long as `u16` allows.

#![no_std]
#![no_main]

use core::convert::Infallible;

use chip::pipeline::Memory;

const ENTRIES: usize = 65_535;
const HEADER: &[u8] = b"%%MatrixMarket matrix coordinate real general\n1 65535 65535\n";

/// Makes the file up, byte by byte.
struct File {
    sent: usize,
}

impl embedded_io::ErrorType for File {
    type Error = Infallible;
}

impl embedded_io::Read for File {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, Infallible> {
        for byte in &mut *buffer {
            let at = self.sent.saturating_sub(HEADER.len());
            let (mut line, mut col) = (*b"1 ##### 5e-1\n", 1 + at / 13 * 40_507 % ENTRIES);
            for digit in line[2..7].iter_mut().rev() {
                (*digit, col) = (b'0' + (col % 10) as u8, col / 10);
            }
            *byte = *HEADER.get(self.sent).unwrap_or(&line[at % 13]);
            self.sent += 1;
        }
        Ok(buffer.len())
    }
}

#[cortex_m_rt::entry]
fn main() -> ! {
    static mut MEMORY: Memory<ENTRIES> = Memory::EMPTY;
    static mut X: [f32; ENTRIES] = [0.0; ENTRIES];

    X.fill(2.0);
    let mut y = [0.0];
    let outcome = MEMORY.multiply(File { sent: 0 }, X, &mut y);
    defmt::println!("{=usize}", chip::stack_used());
    chip::exit(outcome.is_some() && y == [ENTRIES as f32])
}
