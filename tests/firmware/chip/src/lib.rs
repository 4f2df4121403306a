//! What a board support crate would provide, over QEMU's semihosting.

#![no_std]

pub mod pipeline;

use cortex_m_semihosting::{debug, syscall};

/// Ends the emulation.
pub fn exit(success: bool) -> ! {
    loop {
        debug::exit(if success { debug::EXIT_SUCCESS } else { debug::EXIT_FAILURE });
    }
}

/// Sends a result to the host.
pub fn report(name: &str, numbers: &[f32]) {
    defmt::println!("{=str}: {=[?]}", name, numbers);
}

/// The most stack that has been in use, going by the paint that the start-up code left on it.
pub fn stack_used() -> usize {
    unsafe extern "C" {
        static _stack_start: u32;
        static _stack_end: u32;
    }
    let (top, mut word) = (&raw const _stack_start, &raw const _stack_end);
    // SAFETY: the linker puts both symbols on words of RAM, and all between them is painted.
    while word < top && unsafe { word.read_volatile() } == cortex_m_rt::STACK_PAINT_VALUE {
        word = word.wrapping_add(1);
    }
    top.addr() - word.addr()
}

#[defmt::global_logger]
struct Console;

// SAFETY: this firmware enables no interrupt, so nothing can cut into a message. One that does
// needs a logger with a lock, such as `defmt-rtt`.
unsafe impl defmt::Logger for Console {
    fn acquire() {}

    unsafe fn flush() {}

    unsafe fn release() {}

    unsafe fn write(bytes: &[u8]) {
        for byte in bytes {
            // SAFETY: the call reads one byte, from a valid reference.
            unsafe { syscall::<u8>(cortex_m_semihosting::nr::WRITEC, byte) };
        }
    }
}

/// This cannot be linked, so an image that builds has no panic in it.
#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    unsafe extern "C" {
        safe fn a_panic_is_reachable() -> !;
    }
    a_panic_is_reachable()
}
