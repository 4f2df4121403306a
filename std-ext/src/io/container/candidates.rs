//! The names that an error offers to choose from.

use std::fmt;

/// How many names an error lists.
const MOST_LISTED: usize = 100;

/// An archive's members, or a file's records, of which not exactly one is the one asked for.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Candidates {
    names: Vec<String>,
    count: u64,
}

impl Candidates {
    /// The first hundred names.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    pub(crate) fn push(&mut self, name: &str) {
        self.count += 1;
        if self.names.len() < MOST_LISTED {
            self.names.push(name.into());
        }
    }
}

impl fmt::Display for Candidates {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (position, name) in self.names.iter().enumerate() {
            write!(f, "{}{}", if position == 0 { "" } else { ", " }, name.escape_debug())?;
        }
        match self.count - self.names.len() as u64 {
            0 if self.count == 0 => f.write_str("nothing"),
            0 => Ok(()),
            more => write!(f, " and {more} more"),
        }
    }
}

impl std::error::Error for Candidates {}
