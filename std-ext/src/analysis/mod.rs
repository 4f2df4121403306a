//! What plans work out from a pattern alone, for the CPU and for GPUs.
//!
//! It is compiled once for each index width, whatever the format and the value type.

pub(crate) mod fronts;
mod levels;
mod locality;
pub mod ordering;
mod row_list;
mod rows;
mod sorted;
mod walk;

pub use levels::assign_levels;
pub(crate) use levels::next_level;
pub(crate) use locality::{is_scattered, names_scattered_rows};
pub(crate) use row_list::AnyRowList;
pub use row_list::{RowList, Source};
pub(crate) use rows::{AnyRows, Rows, recast};
pub(crate) use sorted::lanes_ascend;
pub use walk::Walk;
