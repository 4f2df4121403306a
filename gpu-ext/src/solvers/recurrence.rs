//! Queues the iterations of a method, with their coefficients and their tests on the device.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::tape::{FIELD_BITS, Operation, Register, Tape};
use crate::Error;
use crate::compile::{Kernel, MOST_WARPS, PROGRAM, Program, REGISTERS};
use crate::host::internal::{End, Recurrence, Step};
use crate::host::solvers::VectorSpace;
use crate::host::{Array, Real, Scalar};
use crate::runtime::{Argument, Arguments, Buffer, Device, Function, Span};

/// The sums that can be left in parts until the tape next runs. A norm takes three.
const SLOTS: usize = 4;
/// The values and the tests that can be queued between two waits.
const LOG: usize = 1024;

const FIELD: usize = 1 << FIELD_BITS;
const _: () = assert!(REGISTERS <= FIELD && MOST_WARPS < FIELD && LOG <= FIELD);

/// The state of one solve. Clones share it.
#[derive(Clone, Debug)]
pub(super) struct Queue<T>(Arc<Shared<T>>);

#[derive(Debug)]
struct Shared<T> {
    device: Device,
    tape: Tape,
    ledger: Mutex<Ledger<T>>,
    registers: Buffer<T>,
    /// For each slot, the part of a sum that each warp has found.
    partials: Buffer<T>,
    /// The number of the test that has ended the cycle, or zero, and then the values for the host.
    log: Buffer<T>,
    combine: Function,
    add_pair: Function,
    dots: Function,
    squares: Function,
    interpret: Function,
}

/// What the host has queued since it last read the log, and what it found there.
#[derive(Debug, Default)]
struct Ledger<T> {
    slots: usize,
    sent: usize,
    /// What each test means, and how many values were sent before it.
    tests: Vec<(End<Error>, usize)>,
    received: VecDeque<T>,
    ended: Option<End<Error>>,
}

impl<T: Scalar> Queue<T> {
    pub(super) fn new(device: &Device) -> Result<Self, Error> {
        let kernel = Kernel::without_indices(Program::Recurrence, T::DATA_TYPE);
        Ok(Self(Arc::new(Shared {
            device: device.clone(),
            tape: Tape::default(),
            ledger: Mutex::default(),
            registers: Buffer::allocate(REGISTERS, device)?,
            partials: Buffer::allocate(SLOTS * MOST_WARPS, device)?,
            log: Buffer::zeros(LOG, device)?,
            combine: device.function(kernel, c"combine")?,
            add_pair: device.function(kernel, c"add_pair")?,
            dots: device.function(kernel, c"dots")?,
            squares: device.function(kernel, c"squares")?,
            interpret: device.function(kernel, c"interpret")?,
        })))
    }

    /// Whether no solve has a clone.
    pub(super) fn is_idle(&self) -> bool {
        Arc::strong_count(&self.0) == 1
    }
}

impl<T: Scalar> Shared<T> {
    fn ledger(&self) -> MutexGuard<'_, Ledger<T>> {
        self.ledger.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Queues the instructions that have been recorded.
    fn run_tape(&self, ledger: &mut Ledger<T>) -> Result<(), Error> {
        let mut pending = self.tape.pending();
        let starts = (pending.first..).step_by(PROGRAM);
        let queued = pending.words.chunks(PROGRAM).zip(starts).try_for_each(|(words, first)| {
            let (program, len, first) = (Instructions(words), words.len(), first % REGISTERS);
            let arguments: &[&dyn Argument] =
                &[&program, &len, &first, &self.partials, &self.registers, &self.log];
            // SAFETY: every field names a register, a slot and its warps, or a place in the log.
            unsafe { self.interpret.launch(self.device.warp(), arguments) }
        });
        pending.first += pending.words.len();
        pending.words.clear();
        ledger.slots = 0;
        queued
    }

    /// Waits for all that is queued, and takes the values that were sent before the cycle ended.
    fn read_log(&self, ledger: &mut Ledger<T>) -> Result<(), Error> {
        self.run_tape(ledger)?;
        let mut log = [T::ZERO; LOG];
        self.log.download(&mut log)?;
        let mut valid = std::mem::take(&mut ledger.sent);
        let failed = (log[0].re().to_f64() as usize).checked_sub(1);
        if let Some((end, before)) = failed.and_then(|test| ledger.tests.drain(..).nth(test)) {
            (ledger.ended, valid) = (Some(end), before);
        }
        ledger.tests.clear();
        ledger.received.extend(&log[1..=valid]);
        Ok(())
    }

    /// The ledger, with room for a value and for a test, unless the cycle is known to have ended.
    fn open_ledger(&self) -> Result<Option<MutexGuard<'_, Ledger<T>>>, Error> {
        let mut ledger = self.ledger();
        if ledger.sent.max(ledger.tests.len()) + 1 == LOG {
            self.read_log(&mut ledger)?;
        }
        Ok(ledger.ended.is_none().then_some(ledger))
    }

    /// The first of `count` free slots, and the warps that share a sum of `len` terms.
    fn reserve(&self, count: usize, len: usize) -> Result<(usize, usize), Error> {
        let mut ledger = self.ledger();
        if ledger.slots + count > SLOTS {
            self.run_tape(&mut ledger)?;
        }
        ledger.slots += count;
        Ok((ledger.slots - count, len.div_ceil(self.device.warp()).min(MOST_WARPS)))
    }

    /// An operand of a sum, which must have `len` elements.
    fn term<'b>(&self, len: usize, x: &'b Buffer<T>) -> Result<Span<'b, T>, Error> {
        Array::Y.check_length(len, x.len())?;
        x.check_solved().and_then(|()| x.input_on(&self.device))
    }

    /// Queues the dot products of one pair or of two, in one pass.
    fn sums<const N: usize>(
        &self,
        pairs: [[&Buffer<T>; 2]; N],
    ) -> Result<[Register<'_, false>; N], Error> {
        let (len, mut terms) = (pairs[0][0].len(), [Span::EMPTY; 4]);
        for (term, vector) in terms.iter_mut().zip(pairs.as_flattened()) {
            *term = self.term(len, vector)?;
        }
        let ([x, y, u, v], (slot, warps)) = (&terms, self.reserve(N, len)?);
        let threads = warps * self.device.warp();
        // SAFETY: the lengths agree, and each pair has a slot with a place for each warp.
        unsafe { self.dots.launch(threads, &[x, y, u, v, &warps, &slot, &self.partials])? };
        Ok(std::array::from_fn(|pair| self.tape.record(Operation::Sum, [slot + pair, warps, 0])))
    }
}

impl<'a, T: Scalar, S> Recurrence<'a, S> for Queue<T>
where
    S: VectorSpace<Scalar = T, Vector = Buffer<T>, Error = Error>,
{
    const QUEUED: bool = true;
    type Value = Register<'a, false>;

    fn known(&'a self, value: T::Real) -> Register<'a, true> {
        self.0.tape.constant(value.to_f64())
    }

    fn axpby(
        &self,
        _: &mut S,
        alpha: Self::Value,
        x: &Buffer<T>,
        beta: Self::Value,
        y: &mut Buffer<T>,
    ) -> Result<(), Error> {
        let Shared { device, log, registers, combine, .. } = &*self.0;
        Array::Y.check_length(x.len(), y.len())?;
        let (len, x, y) = (x.len(), x.input_on(device)?, y.output_on(device)?);
        let (alpha, beta) = (alpha.index(), beta.index());
        self.0.run_tape(&mut self.0.ledger())?;
        // SAFETY: the lengths agree, and both coefficients are registers.
        unsafe { combine.launch(len, &[log, registers, &alpha, &x, &beta, &y]) }
    }

    fn axpy_pair(
        &self,
        _: &mut S,
        [(alpha, x, y), (beta, u, v)]: [(Self::Value, &Buffer<T>, &mut Buffer<T>); 2],
    ) -> Result<(), Error> {
        let (Shared { device, log, registers, add_pair, .. }, len) = (&*self.0, x.len());
        [y.len(), u.len(), v.len()]
            .iter()
            .try_for_each(|&other| Array::Y.check_length(len, other))?;
        let (x, y) = (x.input_on(device)?, y.output_on(device)?);
        let (u, v) = (u.input_on(device)?, v.output_on(device)?);
        let (alpha, beta) = (alpha.index(), beta.index());
        self.0.run_tape(&mut self.0.ledger())?;
        // SAFETY: the lengths agree, and both coefficients are registers.
        unsafe { add_pair.launch(len, &[log, registers, &alpha, &x, &y, &beta, &u, &v]) }
    }

    fn dot(&'a self, _: &mut S, x: &Buffer<T>, y: &Buffer<T>) -> Result<Self::Value, Error> {
        self.0.sums([[x, y]]).map(|[sum]| sum)
    }

    fn dot_pair(
        &'a self,
        _: &mut S,
        pairs: [[&Buffer<T>; 2]; 2],
    ) -> Result<[Self::Value; 2], Error> {
        self.0.sums(pairs)
    }

    fn norm(&'a self, _: &mut S, x: &Buffer<T>) -> Result<Register<'a, true>, Error> {
        let Shared { device, tape, partials, squares, .. } = &*self.0;
        let (term, (slot, warps)) = (self.0.term(x.len(), x)?, self.0.reserve(3, x.len())?);
        // SAFETY: each of the three sums has a slot with a place for each warp.
        unsafe { squares.launch(warps * device.warp(), &[&term, &warps, &slot, partials])? };
        Ok(tape.record(Operation::Norm, [slot, warps, 0]))
    }

    fn end_if(&self, test: Register<'a, true>, end: End<Error>) -> Step<(), S> {
        if let Some(ledger) = self.0.open_ledger()?.as_deref_mut() {
            ledger.tests.push((end, ledger.sent));
            self.0.tape.record::<true>(Operation::EndIf, [test.index(), ledger.tests.len(), 0]);
        }
        Ok(())
    }

    fn send(&self, value: Self::Value, _: &mut T) -> Result<(), Error> {
        if let Some(mut ledger) = self.0.open_ledger()? {
            ledger.sent += 1;
            self.0.tape.record::<true>(Operation::Send, [value.index(), ledger.sent, 0]);
        }
        Ok(())
    }

    fn collect(&self, place: &mut T) -> Step<(), S> {
        let mut ledger = self.0.ledger();
        if ledger.received.is_empty() && ledger.ended.is_none() {
            self.0.read_log(&mut ledger)?;
        }
        let next = ledger.received.pop_front();
        *place = next.ok_or_else(|| ledger.ended.take().unwrap_or(End::Restart))?;
        Ok(())
    }

    fn resume(&self) {
        let ledger = &mut *self.0.ledger();
        ledger.tests.clear();
        ledger.received.clear();
        (ledger.sent, ledger.ended) = (0, None);
        self.0.tape.record::<true>(Operation::Resume, [0; 3]);
    }
}

/// A kernel's `Program`.
struct Instructions<'a>(&'a [u64]);

impl Argument for Instructions<'_> {
    fn write<'a>(&'a self, to: &mut Arguments<'a>) {
        (0..PROGRAM).for_each(|step| to.word(self.0.get(step).copied().unwrap_or(0)));
    }
}
