//! The entries of any source, a few at a time: expanded, selected and transposed as the options say.

use super::listed::Entries;
use super::open::Reopen;
use super::{Body, ReadOptions, Reader, Selection};
use crate::build::assemble::find_repeats;
use crate::build::triplets::Triplets;
use crate::io::mtx::TextStream;
use crate::mtx::{Header, Layout, Positions};
use crate::runtime::memory::{bytes_of, reserve};
use crate::{Entry, Error, FileError, Settings, Symmetry, Value};

/// Limits one round of text, with its entries, to a few megabytes on any number of threads.
const MOST_BLOCKS: usize = 16;
const LISTED_AT_ONCE: usize = 8 << 10;

pub(super) type Consumer<'c, T> = dyn FnMut(&Triplets<T, u64>) -> Result<(), FileError> + 'c;

pub(super) struct EntryStream<'a, T: Value> {
    feed: Feed<'a, T>,
    transform: Transform<T>,
    /// How to look for a pair on both sides, should both have entries.
    second_look: Option<Reopen>,
}

enum Feed<'a, T: Value> {
    Text(Box<TextStream<'a, T, u64>>),
    /// The latest entries, and whether there were any below and above the diagonal.
    Listed(Entries<T>, Triplets<T, u64>, [bool; 2]),
}

/// Expands the symmetry of the stored entries, and applies the selection and the operation.
struct Transform<T> {
    header: Header,
    symmetry: Symmetry,
    selection: Selection,
    /// The positions of the values of an array in text.
    positions: Option<Positions>,
    /// Every stored position so far, if repeats are sought.
    seen: Option<Vec<(u64, u64)>>,
    output: Triplets<T, u64>,
    settings: Settings,
}

impl<'a, T: Value> EntryStream<'a, T> {
    pub(super) fn new(reader: Reader<'a>) -> Result<Self, FileError> {
        let (header, options) = (reader.header, reader.options);
        let (expand, is_array) = (options.parse.get_expand(), header.layout() == Layout::Array);
        let may_store_pairs_twice = header.symmetry() != Symmetry::General
            && !is_array
            && !options.parse.get_trust_symmetry();
        let keeps_positions = options.refuse_duplicates && !is_array;
        let stored = ReadOptions { parse: options.parse, ..ReadOptions::new() };
        let second_look = (may_store_pairs_twice && !keeps_positions)
            .then(|| reader.reopener(stored.expand(false).trust_symmetry(true)))
            .flatten();

        let Reader { body, selection, settings, .. } = reader;
        let (feed, positions) = match body {
            Body::Text(mut preamble) => {
                if second_look.is_some() || keeps_positions {
                    preamble.options = preamble.options.trust_symmetry(true);
                }
                let mut stream = TextStream::new(*preamble, expand, &settings)?;
                // The consumer's memory use is unknown, so the blocks take only a small share of
                // the budget.
                stream
                    .limit_blocks(MOST_BLOCKS, settings.max_memory.map_or(0, |all| all - all / 32));
                (Feed::Text(Box::new(stream)), is_array.then(|| header.positions()))
            }
            Body::Listed(listed) => {
                (Feed::Listed(listed.entries(&settings)?, Triplets::default(), [false; 2]), None)
            }
        };
        let symmetry = if expand { header.symmetry() } else { Symmetry::General };
        let (seen, output) = (keeps_positions.then(Vec::new), Triplets::default());
        let transform =
            Transform { header, symmetry, selection, positions, seen, output, settings };
        Ok(Self { feed, transform, second_look })
    }

    /// Hands every entry before the end, or before the first error, to `consume`.
    pub(super) fn drain(&mut self, consume: &mut Consumer<'_, T>) -> Result<(), FileError> {
        while self.advance(consume)? {}
        Ok(())
    }

    /// Hands over the next entries, which may be none yet, and says whether there are more.
    pub(super) fn advance(&mut self, consume: &mut Consumer<'_, T>) -> Result<bool, FileError> {
        let (goes_on, has_both_sides) = match &mut self.feed {
            Feed::Text(stream) => {
                let goes_on =
                    stream.advance(&mut |stored| consume(self.transform.apply(stored)?))?;
                (goes_on, stream.tally().below && stream.tally().above)
            }
            Feed::Listed(entries, stored, [below, above]) => {
                stored.truncate(0);
                while stored.len() < LISTED_AT_ONCE
                    && let Some(entry) = entries.next().transpose()?
                {
                    stored.push(entry);
                    if self.transform.header.symmetry() != Symmetry::General {
                        (*below, *above) =
                            (*below || entry.row > entry.col, *above || entry.row < entry.col);
                        let mirror = mirror_of(entry, self.transform.symmetry).transpose()?;
                        mirror.into_iter().for_each(|mirror| stored.push(mirror));
                    }
                }
                consume(self.transform.apply(stored)?)?;
                (stored.len() >= LISTED_AT_ONCE, *below && *above)
            }
        };
        if !goes_on {
            self.find_repeats(has_both_sides)?;
        }
        Ok(goes_on)
    }

    fn find_repeats(&mut self, has_both_sides: bool) -> Result<(), FileError> {
        let duplicates = self.transform.seen.is_some();
        let seen = match self.second_look.take().filter(|_| has_both_sides) {
            Some(reopen) => {
                let mut second = EntryStream::<T>::new(reopen()?)?;
                let mut seen = Vec::new();
                let settings = &self.transform.settings;
                second.drain(&mut |stored| remember(&mut seen, stored, false, settings))?;
                seen
            }
            None => self.transform.seen.take().unwrap_or_default(),
        };
        Ok(find_repeats(
            seen.iter().copied(),
            has_both_sides,
            duplicates,
            &self.transform.settings,
        )?)
    }
}

impl<T: Value> Transform<T> {
    fn apply<'t>(
        &'t mut self,
        stored: &'t Triplets<T, u64>,
    ) -> Result<&'t Triplets<T, u64>, FileError> {
        if let Some(seen) = &mut self.seen {
            remember(seen, stored, self.symmetry != Symmetry::General, &self.settings)?;
        }
        let is_array = self.header.layout() == Layout::Array;
        if !is_array && self.selection.is_identity() {
            return Ok(stored);
        }
        self.output.truncate(0);
        let mut keep = |entry: Entry<T, u64>| {
            let kept = self.selection.place(entry).filter(|_| !is_array || entry.value != T::ZERO);
            kept.into_iter().for_each(|entry| self.output.push(entry));
        };
        match &mut self.positions {
            None => stored.entries().for_each(keep),
            Some(positions) => {
                for (&value, (row, col)) in stored.values.iter().zip(positions) {
                    let entry = Entry { row, col, value };
                    keep(entry);
                    mirror_of(entry, self.symmetry).transpose()?.into_iter().for_each(&mut keep);
                }
            }
        }
        Ok(&self.output)
    }
}

/// The mirror image of an entry, if `symmetry` gives it one.
pub(super) fn mirror_of<T: Value>(
    Entry { row, col, value }: Entry<T, u64>,
    symmetry: Symmetry,
) -> Option<Result<Entry<T, u64>, FileError>> {
    (symmetry != Symmetry::General && row != col).then(|| {
        let overflow = Error::ValueOverflow { row: col as usize, col: row as usize };
        Ok(Entry { row: col, col: row, value: symmetry.mirror(value).ok_or(overflow)? })
    })
}

/// Adds the positions that the file itself stores to `seen`.
fn remember<T: Value>(
    seen: &mut Vec<(u64, u64)>,
    entries: &Triplets<T, u64>,
    has_mirrors: bool,
    settings: &Settings,
) -> Result<(), FileError> {
    let needed = seen.len() + entries.len();
    if needed > seen.capacity() {
        settings.check_memory(bytes_of::<(u64, u64)>(2 * needed as u64))?;
        reserve(seen, 2 * needed)?;
    }
    seen.extend(entries.stored_positions(has_mirrors));
    Ok(())
}
