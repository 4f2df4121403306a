//! Moves the values of a conversion, apart from its pattern.

use super::Conversion;
use crate::descriptor::{Action, Operation};
use crate::{Error, StorageMut, Symmetry, Value};

/// Where a value of the source goes.
#[derive(Clone, Copy, Debug)]
pub struct Placement {
    pub(super) row: usize,
    pub(super) col: usize,
    pub(super) from: usize,
    pub(super) to: usize,
    /// Whether it adds to a value that is already there.
    pub(super) repeat: bool,
}

/// The values without their type, so that each format is compiled once for all types.
pub trait Values {
    /// The size of one value.
    fn value_bytes(&self) -> usize;

    /// Makes the output `len` zeros.
    fn reset(&mut self, len: usize) -> Result<(), Error>;

    fn place(&mut self, placement: Placement);
}

/// A pattern alone has none.
impl Values for () {
    fn value_bytes(&self) -> usize {
        0
    }

    fn reset(&mut self, _: usize) -> Result<(), Error> {
        Ok(())
    }

    fn place(&mut self, _: Placement) {}
}

/// The values of a source, on their way to storage `V`.
pub(super) struct Transfer<'a, V: StorageMut> {
    conversion: &'a Conversion,
    from: &'a [V::Item],
    to: V,
    /// The first overflow.
    outcome: Result<(), Error>,
}

impl<'a, V: StorageMut> Transfer<'a, V> {
    pub(super) fn new(conversion: &'a Conversion, from: &'a [V::Item], to: V) -> Self {
        Self { conversion, from, to, outcome: Ok(()) }
    }

    pub(super) fn finish(self) -> Result<V, Error> {
        self.outcome.map(|()| self.to)
    }
}

impl<V: StorageMut<Item: Value>> Values for Transfer<'_, V> {
    fn value_bytes(&self) -> usize {
        size_of::<V::Item>()
    }

    fn reset(&mut self, len: usize) -> Result<(), Error> {
        self.to.try_resize(len, Value::ZERO)?;
        self.to.as_mut_slice().fill(Value::ZERO);
        Ok(())
    }

    fn place(&mut self, placement @ Placement { row, col, .. }: Placement) {
        let Conversion { action, operation, .. } = *self.conversion;
        if action == Action::Numeric
            && move_value(operation, self.from, self.to.as_mut_slice(), placement).is_none()
            && self.outcome.is_ok()
        {
            self.outcome = Err(Error::ValueOverflow { row, col });
        }
    }
}

/// `None` if the value, or its sum with the one that is there, does not fit `T`.
pub(super) fn move_value<T: Value>(
    operation: Operation,
    from: &[T],
    to: &mut [T],
    placement: Placement,
) -> Option<()> {
    let (mut value, to) = (*from.get(placement.from)?, to.get_mut(placement.to)?);
    if T::COMPLEX && operation == Operation::ConjugateTranspose {
        value = Symmetry::Hermitian.mirror(value)?;
    }
    *to = if placement.repeat { to.checked_sum(value)? } else { value };
    Some(())
}
