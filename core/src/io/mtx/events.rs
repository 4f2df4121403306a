//! A parser's events, as iterators.

use core::iter::FusedIterator;

use super::parser::{Event, LONGEST_NUMBER, Parser};
use super::{Error, ParseOptions};
use crate::Value;

impl<T: Value, const N: usize> Parser<T, N> {
    /// The events that the next `chunk` of the file completes.
    pub fn feed<'a>(&mut self, chunk: &'a [u8]) -> Events<'_, 'a, T, N> {
        Events { parser: self, chunk, is_last: false }
    }

    /// The events that the end of the file completes. Only they show that the file is whole.
    pub fn finish(&mut self) -> Events<'_, 'static, T, N> {
        Events { parser: self, chunk: &[], is_last: true }
    }
}

/// The events of one chunk. Dropping it early loses the [rest](Self::rest) of the chunk.
#[derive(Debug)]
#[must_use = "a chunk is only read as its events are taken"]
pub struct Events<'p, 'a, T: Value, const N: usize = LONGEST_NUMBER> {
    parser: &'p mut Parser<T, N>,
    chunk: &'a [u8],
    is_last: bool,
}

impl<'a, T: Value, const N: usize> Events<'_, 'a, T, N> {
    /// What has not been read of the chunk. Feeding it later goes on from here.
    pub fn rest(&self) -> &'a [u8] {
        self.chunk
    }
}

impl<'a, T: Value, const N: usize> Iterator for Events<'_, 'a, T, N> {
    type Item = Result<Event<'a, T>, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.parser.next(&mut self.chunk, self.is_last)
    }
}

impl<T: Value, const N: usize> FusedIterator for Events<'_, '_, T, N> {}

/// The events of a whole file in memory.
pub fn parse<T: Value>(text: &[u8], options: ParseOptions) -> Parse<'_, T> {
    Parse { parser: Parser::new(options), text }
}

/// The iterator of [`parse`].
#[derive(Clone, Debug)]
#[must_use = "a file is only read as its events are taken"]
pub struct Parse<'a, T: Value> {
    parser: Parser<T>,
    text: &'a [u8],
}

impl<'a, T: Value> Iterator for Parse<'a, T> {
    type Item = Result<Event<'a, T>, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.parser.next(&mut self.text, true)
    }
}

impl<T: Value> FusedIterator for Parse<'_, T> {}
