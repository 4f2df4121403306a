//! What the readers of other programs' formats share.
//!
//! Each finds its true header when it is opened, and then lists its entries through a [`Cursor`],
//! with values as the file has them. Only the step from there to a type is generic.

mod compressed;
mod numbers;

use std::fmt;
use std::rc::Rc;

pub(crate) use compressed::{Compressed, Naturals};
pub(crate) use numbers::{index, is_natural, natural, spelling};

use crate::internal::{Cast, Wide, read_rounded};
use crate::io::source::stored_arrays::StoredArrays;
use crate::mtx::{Cause, Field, Header, Rounding};
use crate::{Entry, FileError, FileFormat, Value};

/// A value as its file has it.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Stored<'a> {
    /// That of a pattern.
    One,
    /// The real part, and the imaginary one if there is one.
    Text(&'a [u8], Option<&'a [u8]>),
    Binary([Wide; 2]),
}

/// A walk through the entries of a file.
pub(crate) trait Cursor {
    /// The next entry, which lies within the shape.
    fn next(&mut self) -> Result<Option<Entry<Stored<'_>, u64>>, FileError>;

    /// The error for the real or the imaginary part of the latest value.
    fn refuse(&self, is_imaginary: bool, cause: Cause) -> FileError;
}

/// An open file, whose entries can be listed any number of times.
#[derive(Clone)]
pub(crate) struct Imported {
    pub(crate) format: FileFormat,
    pub(crate) header: Header,
    rounding: Rounding,
    pub(crate) comments: Rc<Vec<u8>>,
    /// The same entries, in a form that can be copied.
    pub(crate) stored_arrays: Option<Rc<StoredArrays>>,
    start: Rc<dyn Fn() -> Box<dyn Cursor>>,
}

impl Imported {
    /// The file whose `first` entry the cursor stands before.
    pub(crate) fn new(
        format: FileFormat,
        header: Header,
        first: impl Cursor + Clone + 'static,
    ) -> Self {
        let start: Rc<dyn Fn() -> Box<dyn Cursor>> = Rc::new(move || Box::new(first.clone()));
        Self {
            format,
            header,
            rounding: Rounding::Any,
            comments: Rc::default(),
            stored_arrays: None,
            start,
        }
    }

    pub(crate) fn with_rounding(self, rounding: Rounding) -> Self {
        // A copy would not notice a rounding.
        let may_refuse = match rounding {
            Rounding::KeepIntegers => self.header.field() == Field::Integer,
            _ => rounding != Rounding::Any,
        };
        Self { rounding, stored_arrays: self.stored_arrays.filter(|_| !may_refuse), ..self }
    }

    /// The stored entries, without their mirror images.
    pub(crate) fn entries<T: Value>(
        &self,
    ) -> impl Iterator<Item = Result<Entry<T, u64>, FileError>> + use<T> {
        let (mut cursor, header, rounding) = ((self.start)(), self.header, self.rounding);
        std::iter::from_fn(move || {
            let Entry { row, col, value } = match cursor.next() {
                Ok(entry) => entry?,
                Err(error) => return Some(Err(error)),
            };
            let (is_imaginary, cause) = match convert::<T>(value, header.field(), rounding) {
                Ok(value) if row != col || header.symmetry().allows_on_diagonal(value) => {
                    return Some(Ok(Entry { row, col, value }));
                }
                Ok(_) => (false, Cause::SkewDiagonal),
                Err(fault) => fault,
            };
            Some(Err(cursor.refuse(is_imaginary, cause)))
        })
    }
}

impl fmt::Debug for Imported {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Imported");
        fields.field("format", &self.format).field("header", &self.header).finish_non_exhaustive()
    }
}

/// The value as a `T`, or else whether its imaginary part is at fault, and how.
fn convert<T: Value>(
    value: Stored<'_>,
    field: Field,
    rounding: Rounding,
) -> Result<T, (bool, Cause)> {
    if field == Field::Complex && !T::COMPLEX {
        return Err((false, Cause::ComplexForReal { target: T::NAME }));
    }
    let part = |is_imaginary: bool| {
        let part = match (value, is_imaginary) {
            (Stored::One, false) => Ok(Value::ONE),
            (Stored::Text(word, _), false) | (Stored::Text(_, Some(word)), true) => {
                read_rounded::<T>(rounding, word, field != Field::Integer)
            }
            (Stored::Binary(parts), _) => narrow::<T>(parts[usize::from(is_imaginary)], rounding),
            _ => Ok(Value::ZERO),
        };
        part.map_err(|cause| (is_imaginary, cause))
    };
    Ok(T::from_parts(part(false)?, if T::COMPLEX { part(true)? } else { Value::ZERO }))
}

fn narrow<T: Value>(number: Wide, rounding: Rounding) -> Result<T::Part, Cause> {
    let target = T::NAME;
    match (T::Part::narrow(number), number, rounding) {
        (None, Wide::Float(float), _) if float.fract() != 0.0 => {
            Err(Cause::NotAnInteger { target })
        }
        (None, ..) => Err(Cause::OutOfRange { target }),
        (Some(part), Wide::Float(float), Rounding::KeepNonzero)
            if part == Value::ZERO && float != 0.0 =>
        {
            Err(Cause::Underflow { target })
        }
        (_, Wide::Integer(whole), Rounding::KeepIntegers)
            if T::Part::FLOAT && whole as f64 as i128 != whole =>
        {
            Err(Cause::RoundedInteger { target })
        }
        (Some(part), ..) => Ok(part),
    }
}
