//! Records arithmetic on coefficients as a program, which `kernels/recurrence.cu` runs.

use std::ops::{Add, BitAnd, Div, Mul, Neg, Not, Sub};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::compile::REGISTERS;
use crate::host::internal::{Coefficient, RealCoefficient};

/// What an instruction does. The first two join partial sums, and the last three use the log.
#[derive(Clone, Copy)]
pub(super) enum Operation {
    Sum,
    Norm,
    Negate,
    Add,
    Times,
    Over,
    TimesReal,
    OverReal,
    Re,
    Abs,
    Hypot,
    Sqrt,
    IsFinite,
    AtMost,
    Exceeds,
    Not,
    Select,
    Send,
    EndIf,
    Resume,
}

/// The bits of each of an instruction's three fields.
pub(super) const FIELD_BITS: u32 = 13;

/// The instructions that the device has not been given yet.
///
/// They are numbered from the first that was ever recorded, and each writes the register of its
/// number. The registers are a ring, so a result lasts for [`REGISTERS`] more instructions.
#[derive(Debug, Default)]
pub(super) struct Tape(Mutex<Pending>);

#[derive(Debug, Default)]
pub(super) struct Pending {
    /// The number of the first.
    pub(super) first: usize,
    pub(super) words: Vec<u64>,
}

impl Tape {
    pub(super) fn pending(&self) -> MutexGuard<'_, Pending> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn constant<const REAL: bool>(&self, value: f64) -> Register<'_, REAL> {
        Register { tape: self, place: Place::Constant(value) }
    }

    pub(super) fn record<const REAL: bool>(
        &self,
        operation: Operation,
        fields: [usize; 3],
    ) -> Register<'_, REAL> {
        debug_assert!(fields.iter().all(|field| field >> FIELD_BITS == 0));
        let pack = |word, &field| word << FIELD_BITS | field as u64;
        let word = 0xffff << 48 | fields.iter().rev().fold(operation as u64, pack);
        Register { tape: self, place: Place::Result(self.push(word)) }
    }

    fn push(&self, word: u64) -> usize {
        let Pending { first, words } = &mut *self.pending();
        words.push(word);
        *first + words.len() - 1
    }
}

/// A number that the device will compute. A `REAL` one has no imaginary part, and a test is a real
/// zero or one.
#[derive(Clone, Copy)]
pub(super) struct Register<'a, const REAL: bool> {
    tape: &'a Tape,
    place: Place,
}

#[derive(Clone, Copy)]
enum Place {
    /// It is loaded at each use, and so lasts for ever.
    Constant(f64),
    /// That of the instruction with this number.
    Result(usize),
}

impl<'a, const REAL: bool> Register<'a, REAL> {
    /// Where the number will be, once the tape has run.
    pub(super) fn index(self) -> usize {
        let number = match self.place {
            // Some other NaNs are instructions.
            Place::Constant(value) if value.is_nan() => self.tape.push(0x7ff8 << 48),
            Place::Constant(value) => self.tape.push(value.to_bits()),
            Place::Result(number) => number,
        };
        debug_assert!(self.tape.pending().first < number + REGISTERS / 2, "a register is too old");
        number % REGISTERS
    }

    fn cast<const TO: bool>(self) -> Register<'a, TO> {
        Register { tape: self.tape, place: self.place }
    }

    fn unary<const TO: bool>(self, operation: Operation) -> Register<'a, TO> {
        self.tape.record(operation, [self.index(); 3])
    }

    fn binary<const OTHER: bool>(self, operation: Operation, other: Register<'a, OTHER>) -> Self {
        let (a, b) = (self.index(), other.index());
        self.tape.record(operation, [a, b, b])
    }
}

impl<'a, const REAL: bool> Coefficient for Register<'a, REAL> {
    type Real = Register<'a, true>;
    type Test = Register<'a, true>;

    fn from_real(re: Self::Real) -> Self {
        re.cast()
    }

    fn re(self) -> Self::Real {
        match self.place {
            Place::Result(_) if !REAL => self.unary(Operation::Re),
            _ => self.cast(),
        }
    }

    fn abs(self) -> Self::Real {
        self.unary(Operation::Abs)
    }

    fn over(self, divisor: Self) -> Self {
        self.binary(if REAL { Operation::OverReal } else { Operation::Over }, divisor)
    }

    fn over_real(self, divisor: Self::Real) -> Self {
        self.binary(Operation::OverReal, divisor)
    }

    fn select(test: Self::Test, then: Self, otherwise: Self) -> Self {
        test.tape.record(Operation::Select, [test.index(), then.index(), otherwise.index()])
    }
}

impl RealCoefficient for Register<'_, true> {
    fn sqrt(self) -> Self {
        self.unary(Operation::Sqrt)
    }

    fn hypot(self, other: Self) -> Self {
        self.binary(Operation::Hypot, other)
    }

    fn is_finite(self) -> Self {
        self.unary(Operation::IsFinite)
    }

    fn at_most(self, other: Self) -> Self {
        self.binary(Operation::AtMost, other)
    }

    fn exceeds(self, other: Self) -> Self {
        self.binary(Operation::Exceeds, other)
    }
}

impl<const REAL: bool> Mul for Register<'_, REAL> {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        self.binary(if REAL { Operation::TimesReal } else { Operation::Times }, other)
    }
}

impl<const REAL: bool> Neg for Register<'_, REAL> {
    type Output = Self;

    fn neg(self) -> Self {
        self.unary(Operation::Negate)
    }
}

impl Add for Register<'_, true> {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.binary(Operation::Add, other)
    }
}

impl Sub for Register<'_, true> {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.binary(Operation::Add, -other)
    }
}

impl Div for Register<'_, true> {
    type Output = Self;

    fn div(self, divisor: Self) -> Self {
        self.over(divisor)
    }
}

impl BitAnd for Register<'_, true> {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        self.binary(Operation::TimesReal, other)
    }
}

impl Not for Register<'_, true> {
    type Output = Self;

    fn not(self) -> Self {
        self.unary(Operation::Not)
    }
}
