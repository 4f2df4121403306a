//! Matrix Market text: a push-style [`Parser`] and a [`Writer`], neither of which needs a heap.
//!
//! The parser accepts what has one meaning. What has two, or would lose data, is an [`Error`] with
//! a place and a [`Cause`].
//!
//! ```
//! use sparsely_core::mtx::{self, Event};
//!
//! let text = b"%%MatrixMarket matrix coordinate real general\n2 2 1\n2 1 1.5D+02\n";
//! let mut sum = 0.0;
//! for event in mtx::parse::<f32>(text, mtx::ParseOptions::new()) {
//!     if let Event::Entry(entry) = event? {
//!         sum += entry.value;
//!     }
//! }
//! assert_eq!(sum, 150.0);
//! # Ok::<(), mtx::Error>(())
//! ```

mod banner;
mod cause;
pub(crate) mod data;
pub(crate) mod error;
mod events;
pub(crate) mod framing;
pub(crate) mod handover;
mod header;
mod lookalike;
mod options;
pub(crate) mod parser;
mod positions;
pub(crate) mod rounding;
pub(crate) mod search;
mod size;
pub(super) mod tensor_cause;
mod words;
pub(crate) mod writer;

pub use crate::text::Place;
pub use banner::{Banner, BannerWord};
pub use cause::{Cause, Remedy};
pub use error::{Error, Warning, WarningKind};
pub use events::{Events, Parse, parse};
pub use header::Header;
pub use lookalike::Lookalike;
pub use options::ParseOptions;
pub use parser::{Event, LONGEST_NUMBER, Parser};
pub use positions::Positions;
pub use rounding::Rounding;
pub(crate) use search::BannerSearch;
pub use words::{Field, Layout, Object};
pub use writer::{Mismatch, WriteError, Writer};
