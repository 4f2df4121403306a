//! The memory budget, and the one check of all that counts against it.

use std::fmt;

use super::settings::InUse;
use crate::{Conversion, Error, Settings};

/// Finding the process's limits takes longer than a job of fewer bytes than this.
const ALWAYS_FITS: u64 = 16 << 20;

/// Work needs more memory than its budget allows, or than the allocator gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct OutOfMemory {
    /// The bytes that it needs so far, with what is held already.
    pub needed: u64,
    /// The budget that refused them, or `None` if the allocator did.
    pub budget: Option<u64>,
}

impl OutOfMemory {
    /// The refusal of `needed` bytes by a `budget`, or else by the allocator.
    pub const fn new(needed: u64, budget: Option<u64>) -> Self {
        Self { needed, budget }
    }
}

impl fmt::Display for OutOfMemory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the matrix needs {} bytes of memory or more, but ", self.needed)?;
        match self.budget {
            Some(budget) => write!(f, "the budget is {budget}"),
            None => f.write_str("they cannot be allocated"),
        }
    }
}

impl std::error::Error for OutOfMemory {}

impl From<OutOfMemory> for Error {
    fn from(OutOfMemory { needed, budget }: OutOfMemory) -> Self {
        match budget {
            Some(budget) => Self::Budget { needed, budget },
            None => Self::Capacity { needed: usize::try_from(needed).unwrap_or(usize::MAX) },
        }
    }
}

impl Settings {
    /// Counts what the program holds already against the budget. Each job asks `bytes` for that
    /// when it starts, so a counting allocator can answer.
    pub fn memory_in_use(self, bytes: fn() -> u64) -> Self {
        Self { in_use: InUse::Measured(bytes), ..self }
    }

    /// Checks that there is room for `bytes` beside what is [in use](Self::memory_in_use).
    ///
    /// # Errors
    /// Together they pass the budget.
    pub fn check_memory(&self, bytes: u64) -> Result<(), OutOfMemory> {
        let needed = bytes.saturating_add(self.bytes_in_use());
        if self.max_memory.is_none() && needed < ALWAYS_FITS {
            return Ok(());
        }
        let budget = self.get_max_memory();
        if needed <= budget { Ok(()) } else { Err(OutOfMemory { needed, budget: Some(budget) }) }
    }

    /// A conversion within this budget.
    pub fn conversion(&self) -> Conversion {
        Conversion::new().max_memory(self.get_max_memory()).memory_in_use(self.bytes_in_use())
    }

    /// The settings of a job that starts now, and gives the sum of its own arrays to each check.
    pub(crate) fn for_job(&self) -> Self {
        Self { in_use: InUse::Fixed(self.bytes_in_use()), ..self.clone() }
    }

    /// How many of `most` buffers of `each` bytes fit beside `reserved` ones, but at least one.
    pub(crate) fn buffers_that_fit(&self, most: usize, each: u64, reserved: u64) -> usize {
        match self.check_memory(each.saturating_mul(most as u64).saturating_add(reserved)) {
            Ok(()) => most,
            Err(OutOfMemory { needed, budget }) => {
                let missing = (needed - budget.unwrap_or(0)).div_ceil(each.max(1));
                (most as u64).saturating_sub(missing).max(1) as usize
            }
        }
    }

    fn bytes_in_use(&self) -> u64 {
        match self.in_use {
            InUse::Measured(bytes) => bytes(),
            InUse::Fixed(bytes) => bytes,
        }
    }
}
