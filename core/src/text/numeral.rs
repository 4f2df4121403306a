//! The grammar of a number. A word is a number as a whole or not at all.

use nom::branch::alt;
use nom::bytes::complete::{take_while, take_while1};
use nom::combinator::{all_consuming, opt, verify};
use nom::sequence::preceded;
use nom::{IResult, Parser};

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
    /// The value of each digit, from the first that is not zero.
    pub(crate) fn digits(&self) -> impl Iterator<Item = u8> + Clone {
        let digits = self.whole.iter().chain(self.fraction).map(|digit| digit & 0xF);
        digits.skip_while(|&digit| digit == 0)
    }

    /// The power of ten that the last digit stands for.
    pub(crate) fn last_place(&self) -> i64 {
        i64::from(self.exponent).wrapping_sub(self.fraction.len() as i64)
    }
}

fn decimal(input: &[u8]) -> Parsed<'_, Decimal<'_>> {
    let digits = || take_while(|byte: u8| byte.is_ascii_digit());
    let mantissa = (digits(), opt(preceded(one_of(b"."), digits())));
    let has_digit = |(whole, fraction): &(&[u8], Option<&[u8]>)| {
        !whole.is_empty() || fraction.is_some_and(|fraction| !fraction.is_empty())
    };
    let (input, (whole, fraction)) = verify(mantissa, has_digit).parse(input)?;

    let lettered = preceded(one_of(b"eEdD"), (opt(sign).map(|sign| sign == Some(true)), power));
    // Fortran drops the letter to make room for a third digit, and always writes a point.
    let bare = (sign, verify(power, |digits: &[u8]| digits.len() == 3 && fraction.is_some()));
    let (input, exponent) = opt(alt((lettered, bare))).parse(input)?;
    let exponent = exponent.map_or(0, |(negative, digits)| {
        let push = |sum: i32, digit: &u8| sum.min(99_999_999) * 10 + i32::from(digit & 0xF);
        digits.iter().fold(0, push) * if negative { -1 } else { 1 }
    });
    Ok((input, Decimal { whole, fraction: fraction.unwrap_or_default(), exponent }))
}

fn power(input: &[u8]) -> Parsed<'_, &[u8]> {
    take_while1(|byte: u8| byte.is_ascii_digit()).parse(input)
}

fn named(input: &[u8]) -> Parsed<'_, Magnitude<'_>> {
    let is = |name: &[u8]| input.eq_ignore_ascii_case(name);
    if is(b"inf") || is(b"infinity") {
        Ok((&[], Magnitude::Infinite))
    } else if is(b"nan") {
        Ok((&[], Magnitude::NotANumber))
    } else {
        Err(nom::Err::Error(()))
    }
}

/// Whether the sign is a minus.
fn sign(input: &[u8]) -> Parsed<'_, bool> {
    one_of(b"+-").map(|sign| sign == b'-').parse(input)
}

/// nom's own works on characters, and would bring UTF-8 and its panics into firmware.
fn one_of(bytes: &[u8]) -> impl Fn(&[u8]) -> Parsed<'_, u8> {
    move |input| match input.split_first() {
        Some((first, rest)) if bytes.iter().any(|byte| byte == first) => Ok((rest, *first)),
        _ => Err(nom::Err::Error(())),
    }
}
