//! Runs preconditioned CG on each matrix that arrives.

#![no_std]
#![no_main]

use demo::uart::Uart;
use solvers::heat::{Memory, TRAFFIC, run};

#[cortex_m_rt::entry]
fn main() -> ! {
    static mut MEMORY: Memory = Memory::EMPTY;
    run(Uart::new(TRAFFIC), MEMORY, chip::report);
    chip::exit(true)
}
