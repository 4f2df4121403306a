//! MLIR's descriptors of a one-dimensional array and of one element.

use super::OrExit;

/// A `memref<?xT>` as `_mlir_ciface_` functions get it. Generated code vouches for its contents.
#[repr(C)]
pub struct Memref<T> {
    base: *mut T,
    data: *mut T,
    offset: i64,
    size: i64,
    stride: i64,
}

impl<T: Copy> Memref<T> {
    /// # Safety
    /// The result is only read, and not once `items` has moved or gone.
    pub unsafe fn borrowing(items: &[T]) -> Self {
        let data = items.as_ptr().cast_mut();
        Self { base: data, data, offset: 0, size: items.len() as i64, stride: 1 }
    }

    fn elements(&self) -> impl Iterator<Item = *mut T> {
        (0..self.size)
            .map(|at| self.data.wrapping_offset((self.offset + at * self.stride) as isize))
    }

    pub fn to_vec(&self) -> Vec<T> {
        // SAFETY: these are the elements that the descriptor names.
        self.elements().map(|element| unsafe { element.read() }).collect()
    }

    /// Fills the first `len` elements.
    pub fn fill(&self, len: usize, items: impl Iterator<Item = OrExit<T>>) -> OrExit<()> {
        if !usize::try_from(self.size).is_ok_and(|size| size >= len) {
            return Err(format!("a buffer has {} elements, but needs {len}", self.size));
        }
        // SAFETY: these are the elements that the descriptor names.
        self.elements()
            .zip(items)
            .try_for_each(|(to, item)| item.map(|item| unsafe { to.write(item) }))
    }
}

/// A `memref<T>`, for upstream to read.
#[repr(C)]
pub struct Element<'a, T> {
    base: &'a T,
    data: &'a T,
    offset: i64,
}

impl<'a, T> Element<'a, T> {
    pub fn borrowing(item: &'a T) -> Self {
        Self { base: item, data: item, offset: 0 }
    }
}
