//! Validation for `const fn` constructors, which cannot use `?`, iterators or trait methods.

/// `?` for a `Result<(), Error>`.
macro_rules! const_try {
    ($result:expr) => {
        if let Err(error) = $result {
            return Err(error);
        }
    };
}

/// [`is_inside`](crate::matrix::index::is_inside).
macro_rules! const_is_inside {
    ($index:expr, $len:expr, $base:expr) => {{
        let index = $index as i128 - $base as i128;
        index >= 0 && index < $len as i128
    }};
}

/// Returns the error of [`check_range`](crate::matrix::index::check_range), if there is one.
macro_rules! const_check_range {
    ($array:expr, $indices:expr, $len:expr, $base:expr) => {
        let mut position = 0;
        while position < $indices.len() {
            if !const_is_inside!($indices[position], $len, $base) {
                return Err(Error::BadIndex { array: $array, position });
            }
            position += 1;
        }
    };
}

/// Defines `with_values` for a borrowed pattern, given how to count its slots.
macro_rules! const_with_values {
    ($pattern:ident => $slots:expr) => {
        /// [`Matrix::new`] as a `const fn`, for a matrix in flash.
        ///
        /// # Errors
        /// As [`Matrix::new`].
        pub const fn with_values<T: crate::Value>(
            self,
            values: &[T],
        ) -> Result<Matrix<Self, &[T]>, Error> {
            const_try!(Array::Values.check_length(self.const_slots(), values.len()));
            Ok(Matrix { pattern: self, values })
        }

        pub(super) const fn const_slots(&self) -> usize {
            let $pattern = self;
            $slots
        }
    };
}
