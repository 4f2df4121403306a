//! A matrix to be written, without its types, so that its writers are compiled once.

use crate::Entry;
use crate::internal::Wide;
use crate::mtx::Field;

pub(crate) type Listing<'a> = Box<dyn Iterator<Item = Entry<[Wide; 2], u64>> + 'a>;

#[derive(Clone, Copy)]
pub(crate) struct Untyped<'a> {
    pub(crate) shape: (u64, u64),
    pub(crate) field: Field,
    /// Whether the values have single precision.
    pub(crate) is_single: bool,
    /// Lists the entries, sorted and without duplicates.
    pub(crate) entries: &'a dyn Fn() -> Listing<'a>,
}

impl Untyped<'_> {
    /// Every element, row by row.
    pub(crate) fn elements(&self) -> impl Iterator<Item = [Wide; 2]> {
        let ((rows, cols), mut entries) = (self.shape, (self.entries)().peekable());
        (0..rows * cols).map(move |at| {
            let entry = entries.next_if(|entry| entry.row * cols + entry.col == at);
            entry.map_or([Wide::Integer(0); 2], |entry| entry.value)
        })
    }
}
