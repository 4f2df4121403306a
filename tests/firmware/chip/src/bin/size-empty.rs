//! The image without sparsely, against which the others are measured.

#![no_std]
#![no_main]

#[cortex_m_rt::entry]
fn main() -> ! {
    chip::exit(true)
}
