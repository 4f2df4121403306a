//! The types of numpy's numbers.

use std::fmt;

use crate::binary::NumberType;
use crate::internal::{Cast, Wide};
use crate::mtx::Field;

/// A type as numpy names it, such as `<f8`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Dtype {
    /// One of `biufc`, or `S` or `U` for text.
    pub(super) kind: u8,
    /// The bytes of one element.
    pub(super) size: usize,
    is_big_endian: bool,
}

impl Dtype {
    pub(super) const fn new(kind: u8, size: usize) -> Self {
        Self { kind, size, is_big_endian: false }
    }

    pub(super) fn parse(name: &str) -> Option<Self> {
        let (&[order, kind], size) = (name.as_bytes().first_chunk()?, name.get(2..)?.parse().ok()?);
        let size = match (kind, size) {
            (b'b', 1) | (b'i' | b'u', 1 | 2 | 4 | 8) | (b'f', 2 | 4 | 8) | (b'c', 8 | 16) => size,
            (b'S', 1..=64) => size,
            (b'U', 1..=64) => 4 * size,
            _ => return None,
        };
        b"<>|=".contains(&order).then_some(Self { kind, size, is_big_endian: order == b'>' })
    }

    /// `None` for text.
    pub(super) fn field(self) -> Option<Field> {
        match self.kind {
            b'b' | b'i' | b'u' => Some(Field::Integer),
            b'f' => Some(Field::Real),
            b'c' => Some(Field::Complex),
            _ => None,
        }
    }

    /// The same type in other binary files, if they have it.
    pub(super) fn number_type(self) -> Option<NumberType> {
        Some(match (self.kind, self.size) {
            _ if self.is_big_endian => return None,
            (b'i', 4) => NumberType::I32,
            (b'i', 8) => NumberType::I64,
            (b'f', 4) => NumberType::F32,
            (b'f', 8) => NumberType::F64,
            (b'c', 8) => NumberType::ComplexF32,
            (b'c', 16) => NumberType::ComplexF64,
            _ => return None,
        })
    }

    pub(super) fn decode(self, bytes: &[u8]) -> [Wide; 2] {
        match self.kind {
            b'c' => {
                let (re, im) = bytes.split_at(self.size / 2);
                [self.decode_part(re), self.decode_part(im)]
            }
            _ => [self.decode_part(bytes), Wide::Integer(0)],
        }
    }

    #[inline]
    pub(super) fn decode_part(self, bytes: &[u8]) -> Wide {
        let push = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
        let bits = match *bytes {
            _ if self.is_big_endian => bytes.iter().fold(0, push),
            [a, b, c, d] => u32::from_le_bytes([a, b, c, d]).into(),
            _ => bytes
                .try_into()
                .map_or_else(|_| bytes.iter().rev().fold(0, push), u64::from_le_bytes),
        };
        let unused = 64 - 8 * bytes.len();
        match (self.kind, bytes.len()) {
            (b'b', _) => Wide::Integer((bits != 0).into()),
            (b'u', _) => Wide::Integer(bits.into()),
            (b'i', _) => Wide::Integer(((bits << unused) as i64 >> unused).into()),
            (_, 2) => Wide::Float(half(bits as u16)),
            (_, 4) => Wide::Float(f32::from_bits(bits as u32).into()),
            _ => Wide::Float(f64::from_bits(bits)),
        }
    }

    /// Appends a value in little-endian order, if this type holds it exactly.
    pub(super) fn encode(self, value: [Wide; 2], out: &mut Vec<u8>) -> Option<()> {
        let parts = if self.kind == b'c' { &value[..] } else { &value[..1] };
        let size = self.size / parts.len();
        for &part in parts {
            let bits = match (self.kind, part) {
                (b'i', _) => i64::narrow(part)? as u64,
                (b'u' | b'b', _) => u64::narrow(part)?,
                (_, Wide::Integer(whole)) if whole as f64 as i128 != whole => return None,
                _ if size == 4 => f32::narrow(part)?.to_bits().into(),
                _ => f64::narrow(part)?.to_bits(),
            };
            out.extend_from_slice(&bits.to_le_bytes()[..size]);
        }
        Some(())
    }
}

impl fmt::Display for Dtype {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let order = if self.size == 1 || self.kind == b'S' { '|' } else { '<' };
        write!(f, "{order}{}{}", char::from(self.kind), self.size)
    }
}

/// The value of an IEEE binary16.
fn half(bits: u16) -> f64 {
    let (exponent, fraction) = (bits >> 10 & 0x1F, f64::from(bits & 0x3FF));
    let magnitude = match exponent {
        0 => 2.0 * fraction,
        0x1F if fraction == 0.0 => f64::INFINITY,
        0x1F => f64::NAN,
        _ => (1024.0 + fraction) * f64::from(1 << exponent),
    };
    magnitude / f64::from(1 << 25) * if bits >> 15 == 0 { 1.0 } else { -1.0 }
}
