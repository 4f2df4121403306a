//! The freestanding C library, which `include/sparsely_core.h` declares.
//!
//! Its functions are in `sparsely-capi-common`, so only the panic handler is here.

#![no_std]

use sparsely_capi_common as _;

/// Nothing panics, but a library without `std` must have a handler. This one parks the caller.
#[cfg(not(test))]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    loop {
        core::hint::spin_loop();
    }
}
