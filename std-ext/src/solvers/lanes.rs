//! Loops over dense vectors, to be inlined into [`Vectors::run`](crate::runtime::vector::Vectors).

use crate::Scalar;
use crate::internal::blend;
use crate::runtime::vector::total;

/// Running sums. Their number is fixed, so that every instruction set gives the same bits.
const LANES: usize = 8;

/// `y = alpha x + beta y`. With `beta` zero, `y` is not read.
#[inline(always)]
pub(crate) fn axpby<T: Scalar>(alpha: T, x: &[T], beta: T, y: &mut [T]) {
    for (y, &x) in y.iter_mut().zip(x) {
        *y = blend(alpha, x, beta, *y);
    }
}

/// `y -= factor x`.
#[inline(always)]
pub(crate) fn subtract_multiple<T: Scalar>(factor: T, x: &[T], y: &mut [T]) {
    for (y, &x) in y.iter_mut().zip(x) {
        *y -= factor * x;
    }
}

/// The sum of `conj(x[i]) y[i]`.
#[inline(always)]
pub(crate) fn dot<T: Scalar>(x: &[T], y: &[T]) -> T {
    let ((x, x_rest), (y, y_rest)) = (x.as_chunks::<LANES>(), y.as_chunks::<LANES>());
    let mut sums = [T::ZERO; LANES];
    for (x, y) in x.iter().zip(y) {
        for lane in 0..LANES {
            sums[lane] += x[lane].conj() * y[lane];
        }
    }
    let mut rest = T::ZERO;
    for (&x, &y) in x_rest.iter().zip(y_rest) {
        rest += x.conj() * y;
    }
    total(sums) + rest
}

/// `z[i] = d[i] r[i]`, and the sums of `conj(r[i]) z[i]` and of `conj(r[i]) r[i]`.
#[inline(always)]
pub(crate) fn multiply_and_dots<T: Scalar>(d: &[T], r: &[T], z: &mut [T]) -> [T; 2] {
    let ((d, d_rest), (r, r_rest)) = (d.as_chunks::<LANES>(), r.as_chunks::<LANES>());
    let ((z, z_rest), mut mixed, mut squares) =
        (z.as_chunks_mut::<LANES>(), [T::ZERO; LANES], [T::ZERO; LANES]);
    for ((d, r), z) in d.iter().zip(r).zip(z) {
        let (d, r) = (*d, *r);
        for lane in 0..LANES {
            z[lane] = d[lane] * r[lane];
            mixed[lane] += r[lane].conj() * (d[lane] * r[lane]);
            squares[lane] += r[lane].conj() * r[lane];
        }
    }
    for ((&d, &r), z) in d_rest.iter().zip(r_rest).zip(&mut *z_rest) {
        *z = d * r;
    }
    [total(mixed) + dot(r_rest, z_rest), total(squares) + dot(r_rest, r_rest)]
}
