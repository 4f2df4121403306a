//! Neighbouring items of a slice, as `array_windows` gives them from Rust 1.94 on.

/// Each item with the next.
#[inline]
pub fn pairs<T>(
    items: &[T],
) -> impl DoubleEndedIterator<Item = [&T; 2]> + ExactSizeIterator + Clone {
    Pairs(items)
}

/// Zipping the slice with its tail would take more flash.
struct Pairs<'a, T>(&'a [T]);

impl<T> Clone for Pairs<'_, T> {
    fn clone(&self) -> Self {
        Self(self.0)
    }
}

impl<'a, T> Iterator for Pairs<'a, T> {
    type Item = [&'a T; 2];

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let [item, rest @ ..] = self.0 else { return None };
        let next = rest.first()?;
        self.0 = rest;
        Some([item, next])
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let len = self.0.len().saturating_sub(1);
        (len, Some(len))
    }
}

impl<T> DoubleEndedIterator for Pairs<'_, T> {
    #[inline]
    fn next_back(&mut self) -> Option<Self::Item> {
        let [rest @ .., next] = self.0 else { return None };
        let item = rest.last()?;
        self.0 = rest;
        Some([item, next])
    }
}

impl<T> ExactSizeIterator for Pairs<'_, T> {}
