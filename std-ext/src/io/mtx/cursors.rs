//! A cursor in each line of a run, all moving to the right a word at a time.
//!
//! The text is ASCII, and its only control characters are newlines, tabs, and returns before a
//! newline. Cursors never move back, so one that ends on its own newline has never left its line.

use super::kernel::{Column, GROUP, Kernel, Window, skip_blanks, word_at};

/// The lines that are converted at once.
pub(super) const RUN: usize = 16 * GROUP;

/// What may stand around the words of a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Spacing {
    /// One blank between words, and none before or after them.
    Tight,
    /// Any number of blanks, and a return.
    Loose,
}

#[repr(C, align(64))]
pub(super) struct Cursors {
    /// Where the current word of each line starts.
    starts: [u32; RUN],
    /// Where it ends, once it has been converted.
    ends: [u32; RUN],
    lines: usize,
    /// The number of cursors, after the last is repeated to fill its group.
    padded: usize,
    kernel: Kernel,
    pub(super) spacing: Spacing,
}

impl Cursors {
    pub(super) fn new(kernel: Kernel) -> Self {
        Self {
            kernel,
            spacing: Spacing::Tight,
            lines: 0,
            padded: 0,
            starts: [0; RUN],
            ends: [0; RUN],
        }
    }

    /// Starts before the first word of the line after each of at most [`RUN`] `newlines`.
    pub(super) fn begin(&mut self, newlines: &[u32]) {
        (self.lines, self.padded) = (newlines.len(), newlines.len().next_multiple_of(GROUP));
        let (lines, copies) = self.ends[..self.padded].split_at_mut(newlines.len());
        lines.copy_from_slice(newlines);
        copies.fill(newlines.last().copied().unwrap_or(0));
    }

    /// Moves to the next word, which must then be converted.
    #[inline(always)]
    pub(super) fn advance(&mut self, window: &Window) {
        let starts = &mut self.starts[..self.padded];
        starts.iter_mut().zip(&self.ends).for_each(|(start, end)| *start = end + 1);
        if self.spacing == Spacing::Loose {
            skip_blanks(window, starts);
        }
    }

    /// Converts the current words, if they are all digits that `u32` holds.
    pub(super) fn naturals(&mut self, window: &Window, naturals: &mut [u32; RUN]) -> bool {
        self.kernel.naturals(self.column(window), naturals)
    }

    /// Converts the current words. Where that gives NaN, take the [`word`](Self::word) instead.
    pub(super) fn reals(&mut self, window: &Window, reals: &mut [f64; RUN]) {
        self.kernel.reals(self.column(window), reals);
    }

    /// The current word of one line, which counts as converted.
    pub(super) fn word<'w>(&mut self, window: &'w Window, line: usize) -> &'w [u8] {
        let word = word_at(window, self.starts[line]);
        let same_lines = if line + 1 == self.lines { line..self.padded } else { line..line + 1 };
        self.ends[same_lines].fill(self.starts[line] + word.len() as u32);
        word
    }

    /// Whether no word is left before the `newlines` that end the lines.
    pub(super) fn reach(&mut self, window: &Window, newlines: &[u32]) -> bool {
        let ends = &mut self.ends[..newlines.len()];
        if self.spacing == Spacing::Loose {
            skip_blanks(window, ends);
        }
        ends == newlines
    }

    fn column<'a>(&'a mut self, window: &'a Window) -> Column<'a> {
        Column { window, starts: &self.starts[..self.padded], ends: &mut self.ends[..self.padded] }
    }
}
