//! Arithmetic on the dense blocks of a factor, which are stored by columns.

use matrixmultiply::CGemmOption::Standard;
use matrixmultiply::{cgemm, dgemm, sgemm, zgemm};

use crate::Scalar;
use crate::descriptor::DataType;
use crate::runtime::pool::Pool;

/// A block that starts at `values[0]`, with `step` from each column to the next.
#[derive(Clone, Copy)]
pub(super) struct Block<'a, T> {
    pub(super) values: &'a [T],
    pub(super) step: usize,
}

/// `C -= A B`, where `C` has this `shape` and `A` has `depth` columns.
#[derive(Clone, Copy)]
pub(super) struct Product<'a, T> {
    pub(super) shape: (usize, usize),
    pub(super) depth: usize,
    pub(super) a: Block<'a, T>,
    pub(super) b: Block<'a, T>,
}

impl<T: Scalar> Product<'_, T> {
    /// Subtracts it from `c`, whose columns are `step` apart. If only the `lower` triangle is asked
    /// for, the other may get anything.
    ///
    /// Threads take strips of columns. The strips depend on the shape alone, and so do the bits.
    pub(super) fn subtract_from(self, c: &mut [T], step: usize, lower: bool, pool: &Pool) {
        let (rows, cols) = self.shape;
        if rows == 0 || cols == 0 || self.depth == 0 {
            return;
        }
        // A wider strip reaches further past the diagonal, and a narrower one packs `A` more often.
        let width = if lower { (10 * rows).isqrt().next_multiple_of(8) } else { 192 };
        let strip = |(first, c): (usize, &mut [T])| {
            let top = if lower { first } else { 0 };
            let a = Block { values: &self.a.values[top..], ..self.a };
            let b = Block { values: &self.b.values[first * self.b.step..], ..self.b };
            let shape = (rows - top, width.min(cols - first));
            Product { shape, a, b, ..self }.subtract(&mut c[top..], step);
        };
        let strips = (0..cols).step_by(width).zip(c.chunks_mut(width * step));
        match rows * cols * self.depth < 1 << 20 {
            true => strips.for_each(strip),
            false => pool.for_each(strips, strip),
        }
    }

    fn subtract(self, c: &mut [T], step: usize) {
        let Self { shape: (m, n), depth: k, a, b } = self;
        let holds =
            |len: usize, rows, cols: usize, step| rows <= step && (cols - 1) * step + rows <= len;
        assert!(holds(a.values.len(), m, k, a.step) && holds(b.values.len(), k, n, b.step));
        assert!(holds(c.len(), m, n, step));
        let (pa, pb, pc) = (a.values.as_ptr(), b.values.as_ptr(), c.as_mut_ptr());
        let [sa, sb, sc] = [a.step, b.step, step].map(|step| step as isize);
        macro_rules! call {
            ($gemm:ident($($option:ident),*), $minus_one:expr, $one:expr) => {
                // SAFETY: `DATA_TYPE` names the type, a complex number is a pair of its parts, and
                // each block was checked to lie in its slice without overlapping itself.
                unsafe {
                    $gemm($($option,)* m, k, n, $minus_one, pa.cast(), 1, sa, pb.cast(), 1, sb, $one, pc.cast(), 1, sc)
                }
            };
        }
        match T::DATA_TYPE {
            DataType::F32 => call!(sgemm(), -1.0, 1.0),
            DataType::F64 => call!(dgemm(), -1.0, 1.0),
            DataType::ComplexF32 => call!(cgemm(Standard, Standard), [-1.0, 0.0], [1.0, 0.0]),
            DataType::ComplexF64 => call!(zgemm(Standard, Standard), [-1.0, 0.0], [1.0, 0.0]),
            _ => unreachable!("there are four scalars"),
        }
    }
}

/// `to[places[i]] += from[i]`.
#[inline]
pub(super) fn scatter_add<T: Scalar>(from: &[T], places: &[u32], to: &mut [T]) {
    for (&term, &place) in from.iter().zip(places) {
        to[place as usize] += term;
    }
}

/// `len` zeros, whose memory the analysis has counted.
pub(super) fn zeros<T: Scalar>(len: usize) -> Result<Vec<T>, crate::Error> {
    Ok(crate::runtime::memory::zeros(len)?)
}
