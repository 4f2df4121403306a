//! The entries of a file in order, parsed on every thread in memory of a fixed size.
//!
//! Work goes in rounds. Helpers parse this round's blocks while the caller takes the last round's
//! entries, reads the next round of a stream, and then joins them.
//!
//! Between rounds, the one parser that sees the whole file takes in each block, so that neither
//! entries nor the first error depend on threads or instructions.

mod direct;

use std::io::Read;

use super::Preamble;
use super::block::{Block, Entries, Text};
use super::feeder::Feeder;
use super::plain::LineReader;
use crate::build::triplets::Triplets;
use crate::internal::{Handover, Tally};
use crate::io::source::input::Input;
use crate::io::source::plain_file::PlainFile;
use crate::mtx::{Header, Layout};
use crate::{Error, FileError, Index, Settings, Value};

/// With its entries, a block stays in a second-level cache. Fuzzers need many block boundaries in a
/// short input.
const BLOCK: usize = if cfg!(fuzzing) { 192 } else { 128 << 10 };
/// Enough that a thread seldom waits for the last block of a round.
const BLOCKS_PER_THREAD: usize = 16;
const MOST_BLOCKS: usize = 64;
/// The memory that a block takes with its entries, unless its lines are very short.
const BLOCK_MEMORY: u64 = 1 << 20;
const LEAST_ROUNDS: u64 = 32;

#[derive(Debug)]
pub(crate) struct TextStream<'a, T: Value, I> {
    header: Header,
    input: Input<'a>,
    feeder: Feeder<T>,
    lines: LineReader<T>,
    settings: Settings,
    blocks: Vec<Block<T, I>>,
    /// The next round of a stream, and how much of it has been read.
    ahead: (Vec<Text>, usize),
    /// The entries of the last round, and how many of them there are.
    behind: (Vec<Entries<T, I>>, usize),
    is_over: bool,
    /// The most blocks in a round, which bounds the memory.
    most_blocks: usize,
}

/// Takes entries in the order of the file.
pub(crate) type Consumer<'c, T, I> = dyn FnMut(&Triplets<T, I>) -> Result<(), FileError> + 'c;

impl<'a, T: Value, I: Index> TextStream<'a, T, I> {
    /// Goes on from `preamble`. An array is never expanded, since its entries have no positions.
    pub(crate) fn new(
        preamble: Preamble<'a>,
        expand: bool,
        settings: &Settings,
    ) -> Result<Self, FileError> {
        let Preamble { header, input, options, feeder, .. } = preamble;
        let options = options.expand(expand && header.layout() == Layout::Coordinate);
        let feeder = feeder.retyped(options)?;
        let (rows, cols) = header.shape();
        if rows.max(cols).saturating_sub(1) > I::LIMIT as u64 {
            return Err(Error::IndexOverflow.into());
        }
        let lines = LineReader::new(&feeder.parser, header, options, settings);
        let (blocks, ahead, behind) = Default::default();
        Ok(Self {
            header,
            input,
            feeder,
            lines,
            settings: settings.clone(),
            blocks,
            ahead,
            behind,
            is_over: false,
            most_blocks: MOST_BLOCKS,
        })
    }

    /// Keeps a round to `most` blocks, and to as many as fit the budget beside `reserved` bytes.
    pub(crate) fn limit_blocks(&mut self, most: usize, reserved: u64) {
        let blocks = self.input.bytes_left().map_or(u64::MAX, |bytes| bytes / BLOCK as u64 + 1);
        let most = (most.min(MOST_BLOCKS) as u64).min(blocks) as usize;
        // Finding the default budget would take longer than reading a few blocks.
        if self.settings.max_memory.is_some() || most >= BLOCKS_PER_THREAD {
            self.most_blocks = self.settings.buffers_that_fit(most, BLOCK_MEMORY, reserved);
        }
    }

    /// What has been seen so far.
    pub(crate) fn tally(&self) -> Tally {
        self.feeder.parser.tally()
    }

    /// Hands every entry before the end, or before the first error, to `consume`.
    pub(crate) fn drain(&mut self, consume: &mut Consumer<'_, T, I>) -> Result<(), FileError> {
        while self.advance(consume)? {}
        Ok(())
    }

    /// Runs one round, which may give no entries yet, and says whether there are more.
    pub(crate) fn advance(&mut self, consume: &mut Consumer<'_, T, I>) -> Result<bool, FileError> {
        let outcome = match std::mem::replace(&mut self.is_over, true) {
            true => Ok(false),
            false => {
                let count = self.parse_round(consume)?;
                self.commit_round(count)
            }
        };
        if self.is_over {
            hand_over(&mut self.behind, consume)?;
        }
        outcome
    }

    /// Takes in the first `count` blocks, up to an error, and says whether the file goes on.
    fn commit_round(&mut self, count: usize) -> Result<bool, FileError> {
        let mut outcome = Ok(true);
        for (block, behind) in self.blocks.iter_mut().zip(&mut self.behind.0).take(count) {
            if matches!(outcome, Ok(true)) {
                outcome = block.commit(&mut self.feeder, &self.header, &self.settings);
                std::mem::swap(&mut block.entries, behind);
                self.behind.1 += 1;
            }
        }
        self.is_over = !matches!(outcome, Ok(true));
        outcome
    }

    /// The number of blocks in a round. For short input, finding the thread count would cost more
    /// than it gains.
    fn round_size(&self) -> usize {
        let blocks_left = self.input.bytes_left().map(|bytes| bytes / BLOCK as u64 + 1);
        let is_short = blocks_left.map_or(self.blocks.is_empty(), |blocks| blocks <= 2);
        if is_short || self.settings.get_threads() == 1 {
            return 1;
        }
        let (left, threads) = (blocks_left.unwrap_or(u64::MAX), self.settings.get_threads());
        // Fresh buffers cost more than parsing them once, so each should serve many rounds.
        let reused = (left / LEAST_ROUNDS).max(2 * threads as u64).max(self.blocks.len() as u64);
        reused.min(left).min(self.most_blocks.min(BLOCKS_PER_THREAD * threads) as u64) as usize
    }

    /// Makes the blocks of the next round, and returns their number.
    fn make_round(&mut self) -> usize {
        let size = self.round_size();
        if self.blocks.len() < size {
            self.blocks.resize_with(size, Default::default);
            self.ahead.0.resize_with(size, Default::default);
            self.behind.0.resize_with(size, Default::default);
        }
        size
    }

    /// Parses the next blocks, and returns their number.
    fn parse_round(&mut self, consume: &mut Consumer<'_, T, I>) -> Result<usize, FileError> {
        let size = self.make_round();
        let Self { input, lines, settings, blocks, ahead, behind, .. } = self;
        match input {
            Input::File(file) => {
                let (len, blocks) = (block_len(file), blocks[..size].iter_mut().enumerate());
                settings.pool.for_each_after(
                    || hand_over(behind, consume),
                    blocks,
                    |block| read_and_parse(file, len, lines, block),
                )?;
                file.pass(size * len, settings);
                Ok(size)
            }
            Input::Stream(stream) => {
                let count = std::mem::take(&mut ahead.1);
                let blocks = &mut blocks[..count];
                for (block, text) in blocks.iter_mut().zip(&mut ahead.0) {
                    std::mem::swap(&mut block.text, text);
                }
                let mut goes_on = !blocks.last().is_some_and(|block| block.text.is_last());
                let read_next_round = || {
                    hand_over(behind, consume)?;
                    while goes_on && ahead.1 < size {
                        let text = &mut ahead.0[ahead.1];
                        text.fill(BLOCK, |buffer, _| stream.read(buffer));
                        (goes_on, ahead.1) = (!text.is_last(), ahead.1 + 1);
                    }
                    Ok(count)
                };
                settings
                    .pool
                    .for_each_after(read_next_round, blocks.iter_mut(), |block| block.parse(lines))
            }
        }
    }
}

/// The fewest bytes that an entry and its newline take.
pub(crate) fn shortest_line(header: &Header) -> usize {
    2 * (header.indices_per_entry() + header.field().numbers())
}

/// A short file gets a short block, with room to find its end.
fn block_len(file: &PlainFile) -> usize {
    file.bytes_left().saturating_add(1).clamp(64, BLOCK as u64) as usize
}

/// Fills the block of this `index` in a round of blocks of `len` bytes.
fn read_and_parse<T: Value, I: Index>(
    file: &PlainFile,
    len: usize,
    lines: &LineReader<T>,
    (index, block): (usize, &mut Block<T, I>),
) {
    block.text.fill(len, |buffer, filled| file.read_ahead(buffer, index * len + filled));
    block.parse(lines);
}

fn hand_over<T: Value, I: Index>(
    (entries, count): &mut (Vec<Entries<T, I>>, usize),
    consume: &mut Consumer<'_, T, I>,
) -> Result<(), FileError> {
    let entries = entries[..std::mem::take(count)].as_flattened();
    entries.iter().filter(|entries| entries.len() > 0).try_for_each(consume)
}
