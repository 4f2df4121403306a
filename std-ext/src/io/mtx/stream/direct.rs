//! Reading a file whose entries are all kept, straight into the arrays that keep them.

use std::sync::Mutex;
use std::sync::mpsc::{Receiver, channel};

use super::{BLOCK, TextStream, block_len, read_and_parse, shortest_line};
use crate::build::triplets::Triplets;
use crate::io::mtx::block::{Entries, Text};
use crate::io::mtx::feeder::Feeder;
use crate::io::source::input::Input;
use crate::mtx::Warning;
use crate::runtime::pool::lock;
use crate::runtime::tasks::{Turns, for_each_with};
use crate::{FileError, Index, Report, Settings, Value};

/// The blocks that a thread takes between two reports of progress.
const BLOCKS_PER_REPORT: usize = 64;

impl<T: Value, I: Index> TextStream<'_, T, I> {
    /// Starts to fill `out` from a file, with no copy left to the caller alone.
    ///
    /// It stops where `out` might have to grow, and leaves the rest to [`drain`](Self::drain).
    pub(crate) fn start_into(&mut self, out: &mut Triplets<T, I>) -> Result<(), FileError> {
        if self.round_size() == 1 { self.parse_into(out) } else { self.copy_into(out) }
    }

    /// One thread parses straight into `out`.
    fn parse_into(&mut self, out: &mut Triplets<T, I>) -> Result<(), FileError> {
        let Self { header, input: Input::File(file), feeder, lines, settings, .. } = self else {
            return Ok(());
        };
        // Lines of the fewest bytes, one cut at each end, and each with a mirror image.
        let most = 2 * (BLOCK / shortest_line(header) + 2);
        let mut text = Text::default();
        while !self.is_over && out.room() >= most {
            text.fill(BLOCK, |buffer, filled| file.read_ahead(buffer, filled));
            file.pass(BLOCK, settings);
            self.is_over = !text.parse_in_turn(lines, feeder, header, settings, out)?;
        }
        Ok(())
    }

    /// Each thread parses a block, commits it in its turn, and copies the entries to their place
    /// while they are still in its cache.
    fn copy_into(&mut self, out: &mut Triplets<T, I>) -> Result<(), FileError> {
        let threads = self.make_round().min(self.settings.get_threads());
        let Self { header, input: Input::File(file), feeder, lines, settings, .. } = self else {
            return Ok(());
        };
        // Callbacks are promised the caller's thread, so warnings wait for the end of the round.
        let (holding, warnings) = holding_warnings(settings);
        while !self.is_over && self.behind.1 == 0 {
            let (len, turns, behind) = (block_len(file), Turns::default(), &mut self.behind);
            let round = Mutex::new(Round { feeder, behind, committed: 0, goes_on: Ok(true) });
            let indices =
                (0..BLOCKS_PER_REPORT * threads).take_while(|_| !lock(&round).is_stopped());
            out.extend_shared(|spare| {
                let blocks = &mut self.blocks[..threads];
                for_each_with(&settings.pool, blocks, indices, |block, index| {
                    let turn = turns.of(index);
                    read_and_parse(file, len, lines, (index, block));
                    turn.wait();
                    let mut round = lock(&round);
                    if round.is_stopped() {
                        return;
                    }
                    round.goes_on = block.commit(round.feeder, header, &holding);
                    round.committed += 1;
                    if spare.fits(&block.entries) {
                        spare.append(&block.entries, (round, turn));
                    } else {
                        std::mem::swap(&mut block.entries, &mut round.behind.0[0]);
                        round.behind.1 = 1;
                    }
                });
            });
            let Round { committed, goes_on, .. } = round.into_inner().expect("no thread panicked");
            for warning in warnings.try_iter() {
                settings.report(Report::Warning((&warning).into()));
            }
            file.pass(committed * len, settings);
            self.is_over = !goes_on?;
        }
        Ok(())
    }
}

/// What each thread advances in its turn.
struct Round<'a, T: Value, I> {
    feeder: &'a mut Feeder<T>,
    /// Takes the first entries for which there is no room.
    behind: &'a mut (Vec<Entries<T, I>>, usize),
    committed: usize,
    goes_on: Result<bool, FileError>,
}

impl<T: Value, I> Round<'_, T, I> {
    fn is_stopped(&self) -> bool {
        !matches!(self.goes_on, Ok(true)) || self.behind.1 > 0
    }
}

/// Settings whose warnings about the text are queued.
fn holding_warnings(settings: &Settings) -> (Settings, Receiver<Warning>) {
    let (sender, receiver) = channel();
    let holding = settings.clone().report_to(move |report| {
        if let Report::Warning(warning) = report {
            _ = warning.in_text().map(|warning| sender.send(warning));
        }
    });
    (holding, receiver)
}
