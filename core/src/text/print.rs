//! One line of output, built in place.

use crate::copy_bytes;
use crate::scalar::notation::NumberSink;

/// Room for two indices, a complex value, their separators, and a store of eight digits beyond.
pub const LINE_BYTES: usize = 128;

/// The least number with more than eight digits.
pub const EIGHT_DIGITS: u64 = 100_000_000;
const ZEROS: u64 = u64::from_ne_bytes([b'0'; 8]);

/// The value of each of eight digits, with the most significant first.
pub type Digits = [u8; 8];

/// Text that is appended to a caller's buffer.
#[derive(Debug)]
pub struct Line<'a> {
    buffer: &'a mut [u8; LINE_BYTES],
    len: usize,
}

impl<'a> Line<'a> {
    /// An empty line at the start of `buffer`.
    #[inline]
    pub fn new(buffer: &'a mut [u8; LINE_BYTES]) -> Self {
        Self { buffer, len: 0 }
    }

    /// The text so far.
    #[inline]
    pub fn as_bytes(&self) -> &[u8] {
        self.buffer.get(..self.len).unwrap_or_default()
    }

    /// Appends one byte.
    #[inline]
    pub fn byte(&mut self, byte: u8) {
        self.store(&[byte], 1);
    }

    /// Appends bytes.
    #[inline]
    pub fn text(&mut self, text: &[u8]) {
        // Two stores that overlap are quicker than a call, and take most floats.
        match (text.first_chunk::<12>(), text.last_chunk::<12>()) {
            (Some(first), Some(last)) if text.len() <= 24 => {
                self.store(first, text.len() - 12);
                self.store(last, 12);
            }
            _ => self.store(text, text.len()),
        }
    }

    /// Appends an integer, given as whether it is negative and its magnitude.
    #[inline]
    pub fn integer(&mut self, (negative, magnitude): (bool, u64)) {
        self.sign(negative);
        self.natural(magnitude);
    }

    /// Appends a minus, or nothing.
    #[inline]
    pub fn sign(&mut self, negative: bool) {
        self.store(b"-", negative.into());
    }

    /// Appends a count or an index.
    #[inline]
    pub fn natural(&mut self, natural: u64) {
        if natural >= EIGHT_DIGITS {
            self.len = Line { buffer: self.buffer, len: self.len }.long_natural(natural);
            return;
        }
        self.digits(eight_digits(natural).to_le_bytes());
    }

    /// Appends digits, without leading zeros.
    #[inline]
    pub fn digits(&mut self, digits: Digits) {
        let digits = u64::from_le_bytes(digits);
        let leading_zeros = (digits | 1 << 56).trailing_zeros() / 8;
        let text = (digits | ZEROS) >> (8 * leading_zeros);
        self.store(&text.to_le_bytes(), 8 - leading_zeros as usize);
    }

    /// Gives the new length. Taking a copy of the line lets the caller keep its own in registers.
    #[inline(never)]
    fn long_natural(mut self, natural: u64) -> usize {
        self.natural(natural / EIGHT_DIGITS);
        self.store(&(eight_digits(natural % EIGHT_DIGITS) | ZEROS).to_le_bytes(), 8);
        self.len
    }

    /// Stores all of `bytes` and keeps `len` of them: a store of fixed size needs no branch.
    #[inline]
    fn store(&mut self, bytes: &[u8], len: usize) {
        let room = self.buffer.get_mut(self.len..).and_then(|room| room.get_mut(..bytes.len()));
        if let Some(room) = room {
            copy_bytes(bytes, room);
            self.len += len;
        }
    }
}

macro_rules! write_floats {
    ($($name:ident: $float:ty),+) => {$(
        #[inline]
        fn $name(&mut self, value: $float) {
            if value.is_finite() {
                let mut buffer = zmij::Buffer::new();
                let digits = buffer.format_finite(value).as_bytes();
                return self.text(digits.strip_suffix(b".0").unwrap_or(digits));
            }
            if value.is_sign_negative() {
                self.byte(b'-');
            }
            self.text(if value.is_nan() { b"nan" } else { b"inf" });
        }
    )+};
}

/// Floats get the shortest digits that read back exactly.
impl NumberSink for Line<'_> {
    #[inline]
    fn write_integer(&mut self, integer: (bool, u64)) {
        self.integer(integer);
    }

    write_floats!(write_f32: f32, write_f64: f64);
}

/// A digit in each byte, the first in the lowest, by halving all lanes three times.
#[inline]
fn eight_digits(natural: u64) -> u64 {
    let fours = (natural / 10_000) | ((natural % 10_000) << 32);
    let hundreds = ((fours * 10_486) >> 20) & 0x7F_0000_007F;
    let twos = hundreds | ((fours - 100 * hundreds) << 16);
    let tens = ((twos * 103) >> 10) & 0x000F_000F_000F_000F;
    tens | ((twos - 10 * tens) << 8)
}
