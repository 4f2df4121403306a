//! Seeded Matrix Market text for the tests of every reader. It uses none of the code under test.

mod file;
mod number;

pub use file::{damage, file};
pub use number::hard_numbers;
