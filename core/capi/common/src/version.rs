//! Which release this is, and the room that the structures leave for later ones.

use core::ops::Deref;

use crate::memory::required;
use crate::misuse::Misuse;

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
    #[inline(never)]
    pub fn check(&self) -> Result<(), Misuse> {
        if self.0.iter().all(|&word| word == 0) { Ok(()) } else { Err(Misuse::Reserved) }
    }
}

/// Gives structures that end in a field `reserved` to [`checked_argument`].
macro_rules! with_reserved {
    ($($structure:ty),+) => {$(
        impl AsRef<$crate::version::Reserved> for $structure {
            fn as_ref(&self) -> &$crate::version::Reserved {
                &self.reserved
            }
        }
    )+};
}
pub(crate) use with_reserved;

/// The structure that an argument points to, unless it is null or uses its reserved words.
pub fn checked_argument<M: Deref<Target: AsRef<Reserved>>>(
    argument: Option<M>,
) -> Result<M, Misuse> {
    let structure = required(argument)?;
    structure.as_ref().check()?;
    Ok(structure)
}
