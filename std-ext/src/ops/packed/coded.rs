//! Values in fewer bytes, where that loses nothing.

use std::fmt::Debug;

use super::{Allot, Listing, Packed};
use crate::internal::cast;
use crate::{Complex, Error, Scalar};

/// How the values of one matrix are stored.
pub(super) trait Code<T>: Debug + Send + Sync + 'static {
    /// What is stored for each entry.
    type Item: Copy + Debug + Default + Send + Sync;

    fn encode(&self, value: T) -> Self::Item;

    fn decode(&self, item: Self::Item) -> T;
}

/// A form that takes any [`Code`].
pub(super) trait Pack {
    fn pack<T: Scalar>(
        self,
        a: &Listing<T>,
        code: impl Code<T>,
        allot: &mut Allot<'_>,
    ) -> Result<Box<dyn Packed<T>>, Error>;
}

/// Packs `a` with the quickest short code that holds all its values.
pub(super) fn pack<T: Scalar>(
    a: &Listing<T>,
    form: impl Pack,
    allot: &mut Allot<'_>,
) -> Result<Box<dyn Packed<T>>, Error> {
    match Table::new(&a.items) {
        Some(table) if table.len == 1 => form.pack(a, Same(table.values[0]), allot),
        _ if a.items.iter().all(|&value| Small::holds(value)) => form.pack(a, Small, allot),
        Some(table) => form.pack(a, table, allot),
        None => form.pack(a, Full, allot),
    }
}

/// Each value as it is.
#[derive(Debug)]
struct Full;

impl<T: Scalar> Code<T> for Full {
    type Item = T;

    fn encode(&self, value: T) -> T {
        value
    }

    #[inline(always)]
    fn decode(&self, value: T) -> T {
        value
    }
}

/// One value for every entry, as in a graph.
#[derive(Debug)]
struct Same<T>(T);

impl<T: Scalar> Code<T> for Same<T> {
    type Item = ();

    fn encode(&self, _: T) {}

    #[inline(always)]
    fn decode(&self, (): ()) -> T {
        self.0
    }
}

/// A 16-bit integer, as for counts. Unlike a [`Table`], it decodes in vector registers.
#[derive(Debug)]
struct Small;

impl Small {
    fn holds<T: Scalar>(value: T) -> bool {
        bits::<T>(Self.decode(Self.encode(value))) == bits(value)
    }
}

impl<T: Scalar> Code<T> for Small {
    type Item = i16;

    fn encode(&self, value: T) -> i16 {
        cast(value.parts().0).unwrap_or(0)
    }

    #[inline(always)]
    fn decode(&self, integer: i16) -> T {
        cast(integer).unwrap_or(T::ZERO)
    }
}

/// A byte that names one of at most 256 values, such as constant coefficients.
#[derive(Debug)]
struct Table<T> {
    values: [T; 256],
    len: usize,
    /// A hash table of the codes, with linear probing.
    codes: [Option<u8>; BUCKETS],
}

const BUCKETS: usize = 1024;

impl<T: Scalar> Table<T> {
    fn new(values: &[T]) -> Option<Self> {
        let mut table = Self { values: [T::ZERO; 256], len: 0, codes: [None; BUCKETS] };
        for &value in values {
            if let Err(bucket) = table.find(value) {
                table.codes[bucket] = Some(u8::try_from(table.len).ok()?);
                table.values[table.len] = value;
                table.len += 1;
            }
        }
        Some(table)
    }

    /// The code of `value`, or the bucket where it belongs.
    fn find(&self, value: T) -> Result<u8, usize> {
        let (re, im) = bits(value);
        let hash = (re ^ im.rotate_left(32)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let mut bucket = (hash >> (64 - BUCKETS.ilog2())) as usize;
        loop {
            let code = self.codes[bucket].ok_or(bucket)?;
            if bits(self.values[usize::from(code)]) == (re, im) {
                return Ok(code);
            }
            bucket = (bucket + 1) % BUCKETS;
        }
    }
}

/// Unlike the values themselves, these are equal for NaN and differ for the two zeros.
fn bits<T: Scalar>(value: T) -> (u64, u64) {
    let Complex::<f64> { re, im } = cast(value).unwrap_or_default();
    (re.to_bits(), im.to_bits())
}

impl<T: Scalar> Code<T> for Table<T> {
    type Item = u8;

    fn encode(&self, value: T) -> u8 {
        self.find(value).unwrap_or(0)
    }

    #[inline(always)]
    fn decode(&self, code: u8) -> T {
        self.values[usize::from(code)]
    }
}
