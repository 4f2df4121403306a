//! The operations of [`algebra`](crate::algebra) on every thread: as methods of
//! [`Settings`](crate::Settings), and with the default settings as methods of
//! [`SparseMatrix`](crate::SparseMatrix).
//!
//! Each thread runs the code of `sparsely-core` on a band of rows.

mod bands;
mod evaluate;
mod in_place;
mod matrix;
mod measure;
mod retain;
mod transpose;
mod writer;

pub(super) use transpose::transposed;
