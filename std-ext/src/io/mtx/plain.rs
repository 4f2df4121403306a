//! The fast path: takes lines that it can prove plain, and hands the rest to the grammar.

use std::ops::Range;

use super::cursors::{Cursors, RUN, Spacing};
use super::kernel::{Kernel, MOST_NEWLINES, PIECE, Window};
use crate::build::triplets::Triplets;
use crate::internal::{Cast, Handover, Part, Tally, may_refuse, read_rounded};
use crate::mtx::{Event, Field, Header, LONGEST_NUMBER, ParseOptions, Parser, Rounding};
use crate::runtime::vector::Vectors;
use crate::{Index, Settings, Symmetry, Value};

/// Reads whole lines from anywhere in the data of one file.
#[derive(Debug)]
pub(super) struct LineReader<T: Value> {
    header: Header,
    options: ParseOptions,
    kernel: Kernel,
    vectors: Vectors,
    grammar: Parser<T>,
}

/// In this order, each array starts a cache line.
#[repr(C)]
struct Scratch<P> {
    cursors: Cursors,
    naturals: [u32; RUN],
    reals: [f64; RUN],
    parts: [[P; RUN]; 2],
}

impl<T: Value> LineReader<T> {
    pub(super) fn new(
        parser: &Parser<T>,
        header: Header,
        options: ParseOptions,
        settings: &Settings,
    ) -> Self {
        let (kernel, vectors) = (Kernel::new(settings.get_simd()), Vectors::of(settings));
        Self { header, options, kernel, vectors, grammar: parser.fork() }
    }

    /// Appends the entries of `buffer[lines]`, which follows a newline, ends with one, and has room
    /// for a [`Window`] after it. Gives `None` if they hold an error or a warning.
    pub(super) fn read<I: Index>(
        &self,
        buffer: &[u8],
        mut lines: Range<usize>,
        out: &mut Triplets<T, I>,
    ) -> Option<Tally> {
        let (mut newlines, mut tally) = ([0; MOST_NEWLINES], Tally::default());
        let mut scratch = Scratch {
            cursors: Cursors::new(self.kernel),
            naturals: [0; RUN],
            reals: [0.0; RUN],
            parts: [[Value::ZERO; RUN]; 2],
        };
        while !lines.is_empty() {
            let (text, window) = (&buffer[lines.clone()], buffer[lines.start - 1..].first_chunk()?);
            let counts = self.kernel.scan(window, PIECE.min(1 + text.len()), &mut newlines);
            let (piece, is_plain) = match newlines[..counts.newlines] {
                [_, .., last] => {
                    let piece = &text[..last as usize];
                    (piece, !counts.has_unusual_bytes || has_only_usual_blanks(piece))
                }
                _ => (&text[..=memchr::memchr(b'\n', text)?], false),
            };
            let plain = is_plain
                .then(|| self.read_plain(window, &newlines[..counts.newlines], &mut scratch, out));
            tally = tally.and(plain.flatten().or_else(|| self.read_by_grammar(piece, out))?);
            lines.start += piece.len();
        }
        Some(tally)
    }

    fn read_by_grammar<I: Index>(&self, text: &[u8], out: &mut Triplets<T, I>) -> Option<Tally> {
        let mut grammar = self.grammar.clone();
        for event in grammar.feed(text) {
            if let Event::Entry(entry) = event.ok()? {
                out.push_from(&self.header, entry);
            }
        }
        // A NUL or Ctrl-Z is allowed only after the last entry, which a block alone cannot tell.
        let has_padding = text.contains(&0) || text.contains(&0x1A);
        (!has_padding).then(|| grammar.tally())
    }

    /// Appends the entries between `newlines`, or none of them.
    fn read_plain<I: Index>(
        &self,
        window: &Window,
        newlines: &[u32],
        scratch: &mut Scratch<T::Part>,
        out: &mut Triplets<T, I>,
    ) -> Option<Tally> {
        let (before, lines) = (out.len(), newlines.len() - 1);
        let sides = self.vectors.run(
            #[inline(always)]
            || {
                for (starts, ends) in newlines[..lines].chunks(RUN).zip(newlines[1..].chunks(RUN)) {
                    scratch.cursors.begin(starts);
                    self.read_run(window, starts.len(), scratch, out)?;
                    scratch.cursors.reach(window, ends).then_some(())?;
                }
                self.apply_symmetry(out, before)
            },
        );
        if let Some(sides) = sides {
            return Some(Tally { lines: lines as u64, entries: lines as u64, ..sides });
        }
        out.truncate(before);
        // Lines tend to be spaced like the ones before them, so the rest of the block is read with
        // loose spacing too.
        match std::mem::replace(&mut scratch.cursors.spacing, Spacing::Loose) {
            Spacing::Tight => self.read_plain(window, newlines, scratch, out),
            Spacing::Loose => None,
        }
    }

    #[inline(always)]
    fn read_run<I: Index>(
        &self,
        window: &Window,
        count: usize,
        scratch: &mut Scratch<T::Part>,
        out: &mut Triplets<T, I>,
    ) -> Option<()> {
        let ((rows, cols), base) = (self.header.shape(), self.options.get_index_base() as u32);
        let axes = [(rows, &mut out.rows), (cols, &mut out.cols)];
        for (limit, out) in axes.into_iter().take(self.header.indices_per_entry()) {
            scratch.cursors.advance(window);
            scratch.cursors.naturals(window, &mut scratch.naturals).then_some(())?;
            let limit = limit.try_into().unwrap_or(u32::MAX);
            let indices = scratch.naturals[..count].iter().map(|index| index.wrapping_sub(base));
            out.extend(indices.clone().map(|index| I::truncate(index as usize)));
            indices.fold(true, |inside, index| inside & (index < limit)).then_some(())?;
        }
        out.cols.resize(out.rows.len(), I::default());

        for part in 0..self.header.field().numbers() {
            self.read_parts(window, count, scratch, part)?;
        }
        let [re, im] = &scratch.parts;
        if self.header.field() == Field::Pattern {
            out.values.resize(out.len() + count, T::ONE);
        } else {
            out.values.extend(re[..count].iter().zip(im).map(|(&re, &im)| T::from_parts(re, im)));
        }
        Some(())
    }

    #[inline(always)]
    fn read_parts(
        &self,
        window: &Window,
        count: usize,
        scratch: &mut Scratch<T::Part>,
        part: usize,
    ) -> Option<()> {
        let Scratch { cursors, naturals, reals, parts } = scratch;
        let parts = &mut parts[part][..count];
        cursors.advance(window);
        let expects_integers = self.header.field() == Field::Integer || !T::Part::FLOAT;
        if expects_integers && cursors.naturals(window, naturals) {
            return convert_all(parts, naturals, Part::from_natural).then_some(());
        }
        let convert = |real: f64| if real.is_nan() { None } else { Part::from_nearest(real) };
        let (rounding, is_real) =
            (self.options.get_rounding(), self.header.field() != Field::Integer);
        let takes_fractions = convert(0.5).is_some();
        if takes_fractions {
            cursors.reals(window, reals);
            if convert_all(parts, reals, convert) && rounding == Rounding::Any {
                return Some(());
            }
        }
        for (line, (part, &real)) in parts.iter_mut().zip(&*reals).enumerate() {
            if convert(real).is_none() || may_refuse(rounding, real) {
                let word = cursors.word(window, line);
                *part = read_rounded::<T>(rounding, word, is_real)
                    .ok()
                    .filter(|_| word.len() <= LONGEST_NUMBER)?;
            }
        }
        Some(())
    }

    /// Notes on which sides of the diagonal the entries from `start` on lie, and adds their mirror
    /// images if asked to.
    #[inline(always)]
    fn apply_symmetry<I: Index>(&self, out: &mut Triplets<T, I>, start: usize) -> Option<Tally> {
        let symmetry = self.header.symmetry();
        if symmetry == Symmetry::General || self.header.indices_per_entry() == 0 {
            return Some(Tally::default());
        }
        let positions = || out.rows[start..].iter().zip(&out.cols[start..]);
        let below: u32 = positions().map(|(row, col)| u32::from(row > col)).sum();
        let above: u32 = positions().map(|(row, col)| u32::from(row < col)).sum();
        let mut tally = Tally { below: below > 0, above: above > 0, ..Tally::default() };
        if symmetry != Symmetry::Symmetric {
            let entries = positions().zip(&out.values[start..]);
            for (_, &value) in entries.filter(|((row, col), _)| row == col) {
                tally.imaginary_diagonal |= value.parts().1 != Value::ZERO;
                symmetry.allows_on_diagonal(value).then_some(())?;
            }
        }
        let mirrors = if self.options.get_expand() { (below + above) as usize } else { 0 };
        match symmetry {
            Symmetry::Symmetric => out.mirror_last(mirrors, Some)?,
            _ => out.mirror_last(mirrors, |value| symmetry.mirror(value))?,
        }
        Some(tally)
    }
}

/// Whether `convert` took every input. It has no early exit, so that it vectorises.
#[inline(always)]
fn convert_all<P: Value, S: Copy>(
    parts: &mut [P],
    inputs: &[S],
    convert: impl Fn(S) -> Option<P>,
) -> bool {
    parts.iter_mut().zip(inputs).fold(true, |all, (part, &input)| {
        let converted = convert(input);
        *part = converted.unwrap_or_default();
        all & converted.is_some()
    })
}

/// Whether whole lines are ASCII with no control character but tabs and their ends.
fn has_only_usual_blanks(lines: &[u8]) -> bool {
    // Two slices zipped have a known length, so the loop vectorises.
    lines.iter().zip(lines.get(1..).unwrap_or_default()).fold(true, |all, (&byte, &next)| {
        let is_blank = (byte == b'\n') | (byte == b'\t') | ((byte == b'\r') & (next == b'\n'));
        all & ((byte as i8 >= b' ' as i8) | is_blank)
    })
}
