//! Refactors and solves a controller's system on each tick.

#![no_std]
#![no_main]

use solvers::predictive::{Memory, run};

#[cortex_m_rt::entry]
fn main() -> ! {
    static mut MEMORY: Memory = Memory::EMPTY;
    chip::exit(run(MEMORY, chip::report).is_some())
}
