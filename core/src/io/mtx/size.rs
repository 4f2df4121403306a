//! The size line.

use super::error::Fault;
use super::{Banner, Cause, Header, Layout, Object, Place};
use crate::Symmetry;
use crate::text::{NumberFault, read_natural};

/// Reads a size line word by word.
#[derive(Clone, Copy, Debug)]
pub(super) struct SizeLine {
    banner: Banner,
    numbers: [u64; 3],
    found: u64,
    start: Place,
}

impl SizeLine {
    pub(super) const fn new(banner: Banner) -> Self {
        Self { banner, numbers: [0; 3], found: 0, start: Place::START }
    }

    /// Whether a further banner on this line, with this `symmetry`, is one too many. Before the
    /// sizes, that is only so if it would give the entries another meaning.
    pub(super) fn refuses_banner(&self, symmetry: Option<Symmetry>) -> bool {
        self.found > 0 || symmetry.is_some_and(|symmetry| symmetry != self.banner.symmetry)
    }

    fn expected(&self) -> u64 {
        let Banner { object, layout, .. } = self.banner;
        1 + u64::from(object == Object::Matrix) + u64::from(layout == Layout::Coordinate)
    }

    pub(super) fn word(&mut self, word: &[u8], place: Place) -> Result<(), Fault> {
        if self.found == 0 {
            self.start = place;
        }
        if self.found < self.expected()
            && let Some(number) = self.numbers.get_mut(self.found as usize)
        {
            *number = read_natural(word).map_err(|fault| match fault {
                NumberFault::Malformed => Cause::NotANumber.at(place),
                NumberFault::Rounded => Cause::Rounded.at(place),
                _ => Cause::NotASize.at(place),
            })?;
        }
        self.found += 1;
        Ok(())
    }

    /// The header that a line end completes; `None` if the line was empty.
    pub(super) fn end(&self) -> Result<Option<Header>, Fault> {
        let (expected, found) = (self.expected(), self.found);
        if found == 0 {
            return Ok(None);
        } else if found != expected {
            return Err(Cause::SizeCount { expected, found }.at(self.start));
        }
        let [rows, second, third] = self.numbers;
        let (cols, entries) = match self.banner.object {
            Object::Matrix => (second, third),
            Object::Vector => (1, second),
        };
        Header::new(self.banner, (rows, cols), entries)
            .map(Some)
            .map_err(|cause| cause.at(self.start))
    }
}
