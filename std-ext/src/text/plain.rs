//! The fast path: takes lines that it can prove plain, and hands the rest to the grammar.

use super::kernel::{BEFORE, Census, Column, Ends, GROUP, Kernel, PIECE, Window};
use crate::internal::{Cast, Textual, is_blank, read_part};
use crate::mtx::{Event, Field, Header, LONGEST_NUMBER, ParseOptions, Parser, Tally};
use crate::triplets::Triplets;
use crate::{Index, Simd, Symmetry, Value};

/// The lines that are converted at once.
const RUN: usize = 32 * GROUP;

/// Reads whole lines from anywhere in the data of one file.
#[derive(Debug)]
pub(super) struct LineReader<T: Value> {
    header: Header,
    options: ParseOptions,
    kernel: Kernel,
    grammar: Parser<T>,
}

struct Scratch<P> {
    naturals: [u32; RUN],
    reals: [f64; RUN],
    parts: [[P; RUN]; 2],
}

impl<T: Value> LineReader<T> {
    pub(super) fn new(
        parser: &Parser<T>,
        header: Header,
        options: ParseOptions,
        simd: Simd,
    ) -> Self {
        Self { header, options, kernel: Kernel::new(simd), grammar: parser.fork() }
    }

    /// Appends the entries of `buffer[start..end]`, which follows a newline, ends with one, and
    /// has the surroundings of a [`Window`]. `None` if there is something to report.
    pub(super) fn read<I: Index>(
        &self,
        buffer: &[u8],
        mut start: usize,
        end: usize,
        out: &mut Triplets<T, I>,
    ) -> Option<Tally> {
        let mut ends = [0; _];
        let mut scratch =
            Scratch { naturals: [0; RUN], reals: [0.0; RUN], parts: [[Value::ZERO; RUN]; 2] };
        let mut tally = Tally::default();
        while start < end {
            let text = &buffer[start..end];
            let is_newline = |&byte: &u8| byte == b'\n';
            let last = text[..text.len().min(PIECE)].iter().rposition(is_newline);
            let len = last.or_else(|| text.iter().position(is_newline))? + 1;
            let (window, before) = (buffer[start - BEFORE..].first_chunk()?, out.len());
            let plain =
                last.and_then(|_| self.read_plain(window, len, &mut ends, &mut scratch, out));
            tally = tally.and(plain.or_else(|| {
                out.truncate(before);
                self.read_by_grammar(&text[..len], out)
            })?);
            start += len;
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
        // Padding is right or wrong depending on how many entries came before.
        let has_padding = text.contains(&0) || text.contains(&0x1A);
        (!has_padding).then(|| grammar.tally())
    }

    fn read_plain<I: Index>(
        &self,
        window: &Window,
        len: usize,
        ends: &mut Ends,
        scratch: &mut Scratch<T::Part>,
        out: &mut Triplets<T, I>,
    ) -> Option<Tally> {
        let indices = self.header.indices_per_entry();
        let words_per_line = indices + self.header.field().numbers();
        let census = self.kernel.scan(window, len, ends);
        let lines = regular_lines(window, len, &ends[..census.words], census, words_per_line)?;
        // Copies of the last line fill its group.
        let padded = lines.next_multiple_of(GROUP) * words_per_line;
        for word in census.words..padded {
            ends[word] = ends[word - words_per_line];
        }

        let before = out.len();
        for (run, ends) in ends[..padded].chunks(RUN * words_per_line).enumerate() {
            let count = RUN.min(lines - run * RUN);
            let column = |index| Column { window, ends, words_per_line, index };
            let (rows, cols) = self.header.shape();
            if indices > 0 {
                self.indices(column(0), count, rows, &mut scratch.naturals, &mut out.rows)?;
            }
            if indices > 1 {
                self.indices(column(1), count, cols, &mut scratch.naturals, &mut out.cols)?;
            }
            for part in 0..words_per_line - indices {
                self.parts(column(indices + part), count, scratch, part)?;
            }
            let [re, im] = &scratch.parts;
            if self.header.field() == Field::Pattern {
                out.values.resize(out.len() + count, T::ONE);
            } else {
                out.values
                    .extend(re[..count].iter().zip(im).map(|(&re, &im)| T::from_parts(re, im)));
            }
        }
        out.cols.resize(out.rows.len(), I::default());
        let tally = Tally { lines: lines as u64, entries: lines as u64, ..Tally::default() };
        if indices > 0 && self.header.symmetry() != Symmetry::General {
            return Some(tally.and(self.apply_symmetry(out, before)?));
        }
        Some(tally)
    }

    fn indices<I: Index>(
        &self,
        column: Column<'_>,
        count: usize,
        limit: u64,
        naturals: &mut [u32; RUN],
        out: &mut Vec<I>,
    ) -> Option<()> {
        self.kernel.naturals(column, naturals).then_some(())?;
        let (base, limit) =
            (self.options.get_index_base() as u32, limit.try_into().unwrap_or(u32::MAX));
        let indices = naturals[..count].iter().map(|natural| natural.wrapping_sub(base));
        out.extend(indices.clone().map(|index| I::truncate(index as usize)));
        indices.fold(true, |inside, index| inside & (index < limit)).then_some(())
    }

    fn parts(
        &self,
        column: Column<'_>,
        count: usize,
        scratch: &mut Scratch<T::Part>,
        part: usize,
    ) -> Option<()> {
        let Scratch { naturals, reals, parts } = scratch;
        let parts = &mut parts[part][..count];
        let expects_integers = self.header.field() == Field::Integer || !T::Part::FLOAT;
        if expects_integers && self.kernel.naturals(column, naturals) {
            return convert_all(parts, naturals, Textual::from_natural).then_some(());
        }
        let convert = |real: f64| if real.is_nan() { None } else { Textual::from_nearest(real) };
        if T::Part::FLOAT {
            self.kernel.reals(column, reals);
            if convert_all(parts, reals, convert) {
                return Some(());
            }
        }
        for (line, (part, &real)) in parts.iter_mut().zip(&*reals).enumerate() {
            if convert(real).is_none() {
                let word = Some(column.word(line)).filter(|word| word.len() <= LONGEST_NUMBER)?;
                *part = read_part(word).ok()?;
            }
        }
        Some(())
    }

    /// Notes the sides of the entries from `start` on, and adds their mirror images if asked to.
    fn apply_symmetry<I: Index>(&self, out: &mut Triplets<T, I>, start: usize) -> Option<Tally> {
        let symmetry = self.header.symmetry();
        let positions = || out.rows[start..].iter().zip(&out.cols[start..]);
        let mut tally = Tally {
            below: positions().fold(false, |any, (row, col)| any | (row > col)),
            above: positions().fold(false, |any, (row, col)| any | (row < col)),
            ..Tally::default()
        };
        if symmetry != Symmetry::Symmetric {
            let entries = positions().zip(&out.values[start..]);
            for (_, &value) in entries.filter(|((row, col), _)| row == col) {
                tally.imaginary_diagonal |= value.parts().1 != Value::ZERO;
                (symmetry != Symmetry::SkewSymmetric || value == T::ZERO).then_some(())?;
            }
        }
        if self.options.get_expand() {
            out.mirror_from(start, symmetry)?;
        }
        Some(tally)
    }
}

/// Whether `convert` took every input. It has no early exit, so that it vectorises.
#[inline]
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

/// The number of lines, if each has `words_per_line` and only what the grammar calls blanks.
///
/// As many line ends as there are lines, each after a last word, leave none for other places.
fn regular_lines(
    window: &Window,
    len: usize,
    ends: &[u16],
    census: Census,
    words_per_line: usize,
) -> Option<usize> {
    let text = &window[BEFORE..];
    let last_ends =
        || ends.chunks_exact(words_per_line).map(|line| usize::from(line[words_per_line - 1]));
    if census.words == census.breaks * words_per_line && last_ends().all(|end| text[end] == b'\n') {
        return Some(census.breaks);
    }

    let is_harmless = |byte: u8, next: u8| {
        (byte as i8 >= b' ' as i8)
            | (byte == b'\n')
            | (byte == b'\t')
            | ((byte == b'\r') & (next == b'\n'))
    };
    let pairs = text[..len].iter().zip(&text[1..]);
    let lines = memchr::memchr_iter(b'\n', &text[..len]).count();
    let ends_line = |end: usize| {
        matches!(text[end..].iter().find(|&&byte| !is_blank(byte)), Some(b'\n' | b'\r'))
    };
    let is_regular = census.words == lines * words_per_line
        && pairs.fold(true, |all, (&byte, &next)| all & is_harmless(byte, next))
        && last_ends().all(ends_line);
    is_regular.then_some(lines)
}
