//! The fast path of writing: prints entries that it can prove plain, and leaves the rest to `core`.

use crate::internal::{Digits, EIGHT_DIGITS, LINE_BYTES, Line, Part};
use crate::mtx::{Field, Header, Layout};
use crate::runtime::vector::Vectors;
use crate::{Entry, Symmetry, Value};

/// The entries whose integers are turned into digits at once.
pub(super) const RUN: usize = 128;

/// Prints at most [`RUN`] entries to the start of `text`, which has [`LINE_BYTES`] for each, and
/// gives their length. `None` unless they fit `header` as they are, with short integers.
pub(super) fn print_plain<T: Value>(
    header: &Header,
    entries: &[Entry<T, u64>],
    vectors: Vectors,
    text: &mut [u8],
) -> Option<usize> {
    let (field, symmetry) = (header.field(), header.symmetry());
    let [rows, cols] = <[u64; 2]>::from(header.shape()).map(|len| len.min(EIGHT_DIGITS - 1));
    let [mut row_numbers, mut col_numbers] = [[0; RUN]; 2];
    let mut is_plain = header.layout() == Layout::Coordinate;
    for ((row, col), entry) in row_numbers.iter_mut().zip(&mut col_numbers).zip(entries) {
        is_plain &= (entry.row < rows) & (entry.col < cols);
        (*row, *col) = (entry.row.wrapping_add(1) as u32, entry.col.wrapping_add(1) as u32);
    }
    let all = |holds: fn(&Entry<T, u64>) -> bool| entries.iter().all(holds);
    is_plain &= match symmetry {
        Symmetry::General => true,
        Symmetry::SkewSymmetric => all(|entry| entry.row > entry.col),
        _ => all(|entry| entry.row >= entry.col),
    };
    is_plain &= match field {
        Field::Pattern => all(|entry| entry.value == T::ONE),
        Field::Complex => true,
        _ => all(|entry| entry.value.parts().1 == Value::ZERO),
    };
    is_plain.then_some(())?;

    let positions = [&digits_of(&row_numbers, vectors), &digits_of(&col_numbers, vectors)];
    if field == Field::Integer {
        let mut magnitudes = [0; RUN];
        let mut signs = [false; RUN];
        for ((magnitude, sign), entry) in magnitudes.iter_mut().zip(&mut signs).zip(entries) {
            let integer = entry.value.parts().0.to_integer().filter(|n| n.1 < EIGHT_DIGITS)?;
            (*sign, *magnitude) = (integer.0, integer.1 as u32);
        }
        let magnitudes = digits_of(&magnitudes, vectors);
        return print_lines(positions, entries.len(), text, |at, line| {
            line.byte(b' ');
            line.sign(signs[at]);
            line.digits(magnitudes[at]);
        });
    }
    print_lines(positions, entries.len(), text, |at, line| {
        let parts = <[_; 2]>::from(entries[at].value.parts());
        for part in parts.into_iter().take(field.numbers()) {
            line.byte(b' ');
            part.print(line);
        }
    })
}

#[inline(always)]
fn print_lines(
    [rows, cols]: [&[Digits; RUN]; 2],
    count: usize,
    text: &mut [u8],
    print_value: impl Fn(usize, &mut Line<'_>),
) -> Option<usize> {
    let mut len = 0;
    for at in 0..count.min(RUN) {
        let mut line = Line::new(text.get_mut(len..)?.first_chunk_mut::<LINE_BYTES>()?);
        line.digits(rows[at]);
        line.byte(b' ');
        line.digits(cols[at]);
        print_value(at, &mut line);
        line.byte(b'\n');
        len += line.as_bytes().len();
    }
    Some(len)
}

/// The digits of numbers below [`EIGHT_DIGITS`], by halving them three times.
///
/// Each step is a flat loop over the narrowest integers, so that it vectorises.
fn digits_of(numbers: &[u32; RUN], vectors: Vectors) -> [Digits; RUN] {
    vectors.run(
        #[inline(always)]
        || {
            let mut fours = [[0u16; 2]; RUN];
            for (fours, &number) in fours.iter_mut().zip(numbers) {
                *fours = [(number / 10_000) as u16, (number % 10_000) as u16];
            }
            let mut twos = [[0u16; 2]; 2 * RUN];
            for (twos, &four) in twos.iter_mut().zip(fours.as_flattened()) {
                *twos = [four / 100, four % 100];
            }
            let mut digits = [[0; 8]; RUN];
            let pairs = digits.as_flattened_mut().as_chunks_mut::<2>().0;
            for (pair, &two) in pairs.iter_mut().zip(twos.as_flattened()) {
                *pair = ((two / 10) | ((two % 10) << 8)).to_le_bytes();
            }
            digits
        },
    )
}
