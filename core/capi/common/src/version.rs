//! Which release this is, and the room that the structures leave for later ones.

use core::ops::Deref;

use crate::error::{ArgumentError, Fault};
use crate::memory::required;

/// `SPARSELY_VERSION`.
pub const VERSION: u32 = number(env!("CARGO_PKG_VERSION_MAJOR")) * 1_000_000
    + number(env!("CARGO_PKG_VERSION_MINOR")) * 1000
    + number(env!("CARGO_PKG_VERSION_PATCH"));

const fn number(digits: &str) -> u32 {
    let Ok(number) = u32::from_str_radix(digits, 10) else { panic!("cargo gives digits") };
    number
}

#[unsafe(no_mangle)]
pub extern "C" fn sparsely_version() -> u32 {
    VERSION
}

/// The words at the end of a structure, which later fields will take.
#[derive(Clone, Copy, Debug, Default)]
#[repr(transparent)]
pub struct Reserved([u64; 4]);

impl Reserved {
    /// Refuses words that are not zero, because a later release would give them a meaning.
    pub fn check(&self) -> Result<(), ArgumentError> {
        let is_clear = self.0.iter().all(|&word| word == 0);
        if is_clear { Ok(()) } else { Err("the reserved words of a structure are not zero") }
    }
}

/// The matrix that an argument points to, unless it is null or uses its reserved words.
pub fn checked_argument<M: Deref<Target: AsRef<Reserved>>>(matrix: Option<M>) -> Result<M, Fault> {
    let matrix = required(matrix)?;
    matrix.as_ref().check()?;
    Ok(matrix)
}
