//! Numbers in text, by the rules of Matrix Market.

use crate::internal::{NumberFault, read_index, read_natural, read_rounded};
use crate::mtx::{Cause, Field, LONGEST_NUMBER, ParseOptions, Rounding};

/// The value of nothing but digits, few enough not to overflow.
fn plain_digits(word: &[u8]) -> Option<u64> {
    let push =
        |sum: u64, digit: &u8| digit.is_ascii_digit().then(|| 10 * sum + u64::from(digit & 0xF));
    (1..20).contains(&word.len()).then(|| word.iter().try_fold(0, push))?
}

pub(crate) fn is_natural(word: &[u8]) -> bool {
    plain_digits(word).is_some()
}

/// A size, a count or an offset.
pub(crate) fn natural(word: &[u8]) -> Result<u64, Cause> {
    plain_digits(word).map_or_else(|| read_natural(word), Ok).map_err(|fault| match fault {
        NumberFault::Malformed => Cause::NotANumber,
        _ => Cause::NotASize,
    })
}

/// The index, counted from zero, of one of `limit` rows or columns.
pub(crate) fn index(
    word: &[u8],
    is_column: bool,
    limit: u64,
    options: &ParseOptions,
) -> Result<u64, Cause> {
    let outside = Cause::IndexOutside { is_column, limit };
    let read = || read_index(word, options.get_trust_indices());
    let index = plain_digits(word).map_or_else(read, Ok).map_err(|fault| match fault {
        NumberFault::Malformed => Cause::NotANumber,
        NumberFault::Fractional => Cause::FractionalIndex,
        NumberFault::Rounded => Cause::Rounded,
        NumberFault::Negative if limit == u64::MAX => Cause::NotASize,
        NumberFault::OutOfRange | NumberFault::Negative => outside,
    })?;
    let index = index.checked_sub(options.get_index_base() as u64).ok_or(Cause::ZeroIndex)?;
    if index < limit { Ok(index) } else { Err(outside) }
}

/// Whether a number is spelt as an integer or as a real one.
pub(crate) fn spelling(word: &[u8]) -> Result<Field, Cause> {
    let ([b'+' | b'-', digits @ ..] | digits) = word;
    if word.len() > LONGEST_NUMBER {
        Err(Cause::TooLong { limit: LONGEST_NUMBER })
    } else if is_natural(digits) && word != b"-0" {
        Ok(Field::Integer)
    } else if fast_float2::parse::<f64, _>(word).is_ok_and(f64::is_finite) {
        Ok(Field::Real)
    } else {
        read_rounded::<f64>(Rounding::Any, word, true).map(|_| Field::Real)
    }
}
