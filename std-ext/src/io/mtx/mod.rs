//! Matrix Market text at full speed, with exactly the results of `core`'s parser and writer.

mod block;
mod comments;
mod cursors;
mod feeder;
mod guess;
mod kernel;
mod plain;
mod preamble;
mod print;
mod stream;
mod write;

pub(crate) use comments::Collector;
pub use comments::Comments;
pub(crate) use preamble::Preamble;
pub(crate) use stream::{TextStream, shortest_line};
pub(crate) use write::{Source, in_turn, write_text};
