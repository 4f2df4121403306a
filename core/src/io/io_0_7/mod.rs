//! Matrix Market text over `embedded-io` 0.7, such as a UART or flash: blocking with the feature
//! `embedded-io-0_7`, and async with `embedded-io-async-0_7`.
//!
//! ```
//! use sparsely_core::io_0_7::{Reader, write};
//! use sparsely_core::mtx::ParseOptions;
//! use sparsely_core::{CooFixed, Symmetry};
//!
//! let uart = &b"%%MatrixMarket matrix coordinate real symmetric\n2 2 1\n2 1 0.5\n"[..];
//! let mut coo = CooFixed::<f32, u16, 8>::EMPTY;
//! Reader::new(uart, &mut [0; 16], ParseOptions::new()).load(&mut coo)?;
//! assert_eq!(coo.values(), [0.5, 0.5]);
//!
//! let mut flash = [0; 80];
//! write(&mut flash[..], &coo, Symmetry::General)?;
//! assert!(flash.starts_with(b"%%MatrixMarket matrix coordinate real general\n2 2 2\n2 1 0.5\n"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod link;
mod read;
mod write;

pub use link::Link;
pub use read::{ReadError, Reader};
pub use write::*;
