//! The grammar of a number. A word is a number as a whole or not at all.

use nom::branch::alt;
use nom::combinator::{all_consuming, opt, verify};
use nom::sequence::preceded;
use nom::{IResult, Parser};

use super::token::spells;

type Parsed<'a, T> = IResult<&'a [u8], T, ()>;

/// A number as it is spelt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Numeral<'a> {
    pub(crate) word: &'a [u8],
    pub(crate) negative: bool,
    pub(crate) magnitude: Magnitude<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Magnitude<'a> {
    Finite(Decimal<'a>),
    Infinite,
    NotANumber,
}

/// The digits on both sides of the point, times ten to the `exponent`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Decimal<'a> {
    pub(crate) whole: &'a [u8],
    pub(crate) fraction: &'a [u8],
    pub(crate) exponent: i32,
}

impl<'a> Numeral<'a> {
    /// The number that `word` spells, if it spells one.
    pub(crate) fn parse(word: &'a [u8]) -> Option<Self> {
        let magnitude = alt((decimal.map(Magnitude::Finite), named));
        let (_, (negative, magnitude)) = all_consuming((opt(sign), magnitude)).parse(word).ok()?;
        Some(Self { word, negative: negative == Some(true), magnitude })
    }
}

impl Decimal<'_> {
    /// The value of the digit at `position`, counted from the left.
    pub(crate) fn digit(&self, position: usize) -> Option<u8> {
        let in_fraction = || self.fraction.get(position.wrapping_sub(self.whole.len()));
        self.whole.get(position).or_else(in_fraction).map(|digit| digit & 0xF)
    }

    /// The number of digits before the point, once the exponent has moved it.
    pub(crate) fn point(&self) -> isize {
        (self.whole.len() as isize).saturating_add(self.exponent as isize)
    }

    /// Whether the last digit stands for ten or more.
    pub(crate) fn lacks_units(&self) -> bool {
        self.exponent as isize > self.fraction.len() as isize
    }
}

fn decimal(input: &[u8]) -> Parsed<'_, Decimal<'_>> {
    let mantissa = (digits, opt(preceded(byte_that(|byte| byte == b'.'), digits)));
    let has_digit = |(whole, fraction): &(&[u8], Option<&[u8]>)| {
        !whole.is_empty() || fraction.is_some_and(|fraction| !fraction.is_empty())
    };
    let (input, (whole, fraction)) = verify(mantissa, has_digit).parse(input)?;

    let letter = byte_that(|byte| matches!(byte | 0x20, b'e' | b'd'));
    let (input, (letter, negative, power)) = (opt(letter), opt(sign), digits).parse(input)?;
    let is_exponent = match (letter, negative) {
        (Some(_), _) => !power.is_empty(),
        // Fortran drops the letter to make room for a third digit, and always writes a point.
        (None, Some(_)) => power.len() == 3 && fraction.is_some(),
        (None, None) => true,
    };
    if !is_exponent {
        return Err(nom::Err::Error(()));
    }
    let push = |sum: i32, digit: &u8| sum.min(99_999_999) * 10 + i32::from(digit & 0xF);
    let exponent = power.iter().fold(0, push) * if negative == Some(true) { -1 } else { 1 };
    Ok((input, Decimal { whole, fraction: fraction.unwrap_or_default(), exponent }))
}

/// nom's `take_while` keeps a panic path when it is optimised for size.
fn digits(input: &[u8]) -> Parsed<'_, &[u8]> {
    let len = input.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let (digits, rest) = input.split_at_checked(len).unwrap_or_default();
    Ok((rest, digits))
}

fn named(input: &[u8]) -> Parsed<'_, Magnitude<'_>> {
    if spells(input, b"inf") || spells(input, b"infinity") {
        Ok((&[], Magnitude::Infinite))
    } else if spells(input, b"nan") {
        Ok((&[], Magnitude::NotANumber))
    } else {
        Err(nom::Err::Error(()))
    }
}

/// Whether the sign is a minus.
fn sign(input: &[u8]) -> Parsed<'_, bool> {
    byte_that(|byte| matches!(byte, b'+' | b'-')).map(|sign| sign == b'-').parse(input)
}

/// nom's `satisfy` works on characters, and would bring UTF-8 and its panics into firmware.
fn byte_that(suits: impl Fn(u8) -> bool) -> impl Fn(&[u8]) -> Parsed<'_, u8> {
    move |input| match input {
        [first, rest @ ..] if suits(*first) => Ok((rest, *first)),
        _ => Err(nom::Err::Error(())),
    }
}
