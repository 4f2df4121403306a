//! The size line.

use super::{Banner, BannerSearch, Cause, Header, Layout, Object, ParseOptions};
use crate::Symmetry;
use crate::text::{NumberFault, Tokenizer, read_index};

/// Reads a size line word by word.
#[derive(Clone, Copy, Debug)]
pub(super) struct SizeLine {
    banner: Banner,
    numbers: [u64; 3],
    found: usize,
}

impl SizeLine {
    pub(super) const fn new(banner: Banner) -> Self {
        Self { banner, numbers: [1; 3], found: 0 }
    }

    /// Whether the banner that `search` has found on this line is one too many. Before the sizes,
    /// that is only so if it would give the entries another meaning.
    pub(super) fn refuses_banner(&self, search: &BannerSearch, options: &ParseOptions) -> bool {
        let is_overruled = options.banner.is_some() || options.as_general;
        let differs = search.symmetry().is_some_and(|symmetry| symmetry != self.banner.symmetry);
        self.found > 0 || (differs && !is_overruled)
    }

    fn expected(&self) -> usize {
        let Banner { object, layout, .. } = self.banner;
        1 + usize::from(object == Object::Matrix) + usize::from(layout == Layout::Coordinate)
    }

    /// Takes the latest word of `tokens`, whose mark is left at the first of the line.
    pub(super) fn word<const N: usize>(
        &mut self,
        tokens: &mut Tokenizer<N>,
        options: &ParseOptions,
    ) -> Result<(), Cause> {
        if self.found == 0 {
            tokens.set_mark();
        }
        if self.found < self.expected()
            && let Some(number) = self.numbers.get_mut(self.found)
        {
            *number =
                read_index(tokens.word(), options.trust_indices).map_err(|fault| match fault {
                    NumberFault::Malformed => Cause::NotANumber,
                    NumberFault::Rounded => Cause::Rounded,
                    _ => Cause::NotASize,
                })?;
        }
        self.found = self.found.saturating_add(1);
        Ok(())
    }

    /// Whether a general array has only one size, and so keeps the default of one column.
    pub(super) fn is_short(&self) -> bool {
        let column = Banner::matrix(Layout::Array, self.banner.field, Symmetry::General);
        self.found == 1 && self.banner == column
    }

    /// The header that a line end completes; `None` if the line was empty.
    pub(super) fn end(&self) -> Result<Option<Header>, Cause> {
        let (expected, found) = (self.expected(), self.found);
        if found == 0 {
            return Ok(None);
        } else if found != expected && !self.is_short() {
            return Err(Cause::SizeCount { expected: expected as u64, found: found as u64 });
        }
        let [rows, second, third] = self.numbers;
        let (cols, entries) = match self.banner.object {
            Object::Matrix => (second, third),
            Object::Vector => (1, second),
        };
        Header::new(self.banner, (rows, cols), entries).map(Some)
    }
}
