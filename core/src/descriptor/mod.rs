//! rocSPARSE's descriptor enums, with its exact strings and numbers (as of rocSPARSE 2.2).
//!
//! ```
//! use sparsely_core::descriptor::Operation;
//!
//! assert_eq!("CT".parse(), Ok(Operation::ConjugateTranspose));
//! assert_eq!(Operation::Transpose.number(), 112);
//! assert_eq!(Operation::try_from(7).unwrap_err().to_string(), "invalid");
//! ```

mod define;
mod table;

use core::fmt;

pub use table::*;

impl Operation {
    /// Turns the shape of `A`, or a position in it, into that of `op(A)`, and back.
    ///
    /// ```
    /// # use sparsely_core::descriptor::Operation;
    /// assert_eq!(Operation::Transpose.orient((2, 3)), (3, 2));
    /// ```
    #[inline]
    pub const fn orient(self, (row, col): (usize, usize)) -> (usize, usize) {
        if matches!(self, Self::None) { (row, col) } else { (col, row) }
    }
}

/// A number or a string that names no value of a descriptor. It prints as `invalid`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct InvalidDescriptor;

impl fmt::Display for InvalidDescriptor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad("invalid")
    }
}

impl core::error::Error for InvalidDescriptor {}

/// One enum of the [`CATALOGUE`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Descriptor {
    name: &'static str,
    values: &'static [(i32, &'static str)],
}

impl Descriptor {
    /// rocSPARSE's name for the enum, such as `rocsparse_operation`.
    pub const fn name(&self) -> &'static str {
        self.name
    }

    /// The number and the string of each value.
    pub const fn values(&self) -> &'static [(i32, &'static str)] {
        self.values
    }
}

/// rocSPARSE's `rocsparse_filename2string`: shows `path` with each `/` and `\` as `_`.
///
/// ```
/// # use sparsely_core::descriptor::filename_to_string;
/// assert_eq!(filename_to_string(r"a/b\c.mtx").to_string(), "a_b_c.mtx");
/// ```
pub fn filename_to_string(path: &str) -> impl fmt::Display {
    FlatPath(path)
}

struct FlatPath<'a>(&'a str);

impl fmt::Display for FlatPath<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let flatten = |c| if matches!(c, '/' | '\\') { '_' } else { c };
        self.0.chars().try_for_each(|c| fmt::Write::write_char(f, flatten(c)))
    }
}
