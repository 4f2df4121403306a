//! The product of one panel of groups.

use std::array::from_fn;

use super::{Grouped, Kind, LANES, PANEL_ROWS, Panel, Run, STEP};
use crate::internal::blend;
use crate::ops::packed::encoding::Encoding;
use crate::ops::spmv::Operands;
use crate::runtime::vector::{Vectors, stream, stream_all, total};
use crate::{Index, Scalar};

impl Grouped {
    /// Computes the part `y` of the product that belongs to one panel, whose `values` are given.
    pub(in crate::ops::packed) fn multiply<T: Scalar, E: Encoding<T>>(
        &self,
        panel: usize,
        values: (E, &[E::Item]),
        Operands { alpha, x, beta }: Operands<'_, T>,
        vectors: Vectors,
        y: &mut [T],
    ) {
        assert_eq!(x.len(), self.width);
        let panel = &self.panels[panel];
        let (cols, x) = (&self.cols[panel.cols.clone()], &x[panel.reach.clone()]);
        // SAFETY: the columns were listed from the least of the panel's reach, and lie within it.
        // So do those that follow from them in a diagonal, being columns of the panel too.
        let sum = |sums: &mut [T]| unsafe {
            match panel.is_narrow() {
                true => sum_rows::<T, E, u16>(
                    panel,
                    bytemuck::cast_slice(cols),
                    values,
                    x,
                    vectors,
                    sums,
                ),
                false => sum_rows(panel, cols, values, x, vectors, sums),
            }
        };
        if alpha == T::ONE && beta == T::ZERO { sum(y) } else { blend_sums(alpha, &sum, beta, y) }
    }
}

#[inline(never)]
fn blend_sums<T: Scalar>(alpha: T, sum: &dyn Fn(&mut [T]), beta: T, y: &mut [T]) {
    // Clearing room for a whole panel would take longer than the product of a tiny matrix.
    let (mut few, mut many);
    let sums = if y.len() <= 64 {
        few = [T::ZERO; 64];
        &mut few[..y.len()]
    } else {
        many = [T::ZERO; PANEL_ROWS];
        &mut many[..y.len()]
    };
    sum(sums);
    y.iter_mut().zip(sums).for_each(|(y, sum)| *y = blend(alpha, *sum, beta, *y));
}

/// Sets `y` to the sums of the panel's rows.
///
/// # Safety
/// Each column is that of an element of `x`, and in a diagonal so are the next seven.
#[inline(never)]
unsafe fn sum_rows<T: Scalar, E: Encoding<T>, C: Index>(
    panel: &Panel,
    mut cols: &[C],
    (encoding, mut items): (E, &[E::Item]),
    x: &[T],
    vectors: Vectors,
    y: &mut [T],
) {
    let mut order = &panel.order[..];
    // SAFETY: the caller promises that the element exists.
    let x = move |col: C, lane: usize| unsafe { *x.get_unchecked(col.to_usize() + lane) };
    let value = move |item| encoding.decode(item);
    vectors.run(
        #[inline(always)]
        move || {
            for &Run { kind, count, len } in &panel.runs {
                let (listed, rows) =
                    (usize::from(count) * kind.listed(), usize::from(count) * kind.height());
                let run = (len, take(&mut order, listed), take(&mut cols, listed * len));
                let items = take(&mut items, rows * len);
                match kind {
                    Kind::Single => blocks::<1, 8, _, _, _>(run, items, value, x, y),
                    Kind::Pair => blocks::<2, STEP, _, _, _>(run, items, value, x, y),
                    Kind::Triple => blocks::<3, STEP, _, _, _>(run, items, value, x, y),
                    Kind::Diagonal => diagonals(run, items, value, x, y),
                    Kind::Slice => slices(run, items, value, x, y),
                }
            }
        },
    );
}

#[inline(always)]
fn take<'a, A>(rest: &mut &'a [A], len: usize) -> &'a [A] {
    let front;
    (front, *rest) = rest.split_at(len);
    front
}

/// The length of the rows of a run, its listed rows, and its columns.
type Listed<'a, C> = (usize, &'a [u16], &'a [C]);

#[inline(always)]
fn slices<T: Scalar, C: Copy, S: Copy>(
    (len, rows, cols): Listed<'_, C>,
    items: &[S],
    value: impl Fn(S) -> T,
    x: impl Fn(C, usize) -> T,
    y: &mut [T],
) {
    let (mut cols, mut items) = (cols.as_chunks::<LANES>().0, items.as_chunks::<LANES>().0);
    for rows in rows.as_chunks::<LANES>().0 {
        let mut sums = [T::ZERO; LANES];
        for (cols, items) in take(&mut cols, len).iter().zip(take(&mut items, len)) {
            stream(cols);
            stream(items);
            for lane in 0..LANES {
                sums[lane] += value(items[lane]) * x(cols[lane], 0);
            }
        }
        for lane in 0..LANES {
            y[usize::from(rows[lane])] = sums[lane];
        }
    }
}

#[inline(always)]
fn diagonals<T: Scalar, C: Copy, S: Copy>(
    (len, rows, mut cols): Listed<'_, C>,
    items: &[S],
    value: impl Fn(S) -> T,
    x: impl Fn(C, usize) -> T,
    y: &mut [T],
) {
    let mut items = items.as_chunks::<LANES>().0;
    for &row in rows {
        let mut sums = [T::ZERO; LANES];
        for (&col, items) in take(&mut cols, len).iter().zip(take(&mut items, len)) {
            stream_all(items);
            for lane in 0..LANES {
                sums[lane] += value(items[lane]) * x(col, lane);
            }
        }
        y[usize::from(row)..][..LANES].copy_from_slice(&sums);
    }
}

/// Groups of `H` rows, `W` columns at a time.
#[inline(always)]
fn blocks<const H: usize, const W: usize, T: Scalar, C: Copy, S: Copy>(
    (len, rows, mut cols): Listed<'_, C>,
    mut items: &[S],
    value: impl Fn(S) -> T,
    x: impl Fn(C, usize) -> T,
    y: &mut [T],
) {
    for &first in rows {
        let (cols, last_cols) = take(&mut cols, len).as_chunks::<W>();
        let (items, last_items) = take(&mut items, H * len).split_at(H * W * cols.len());
        let mut lanes = [[T::ZERO; W]; H];
        for (cols, items) in cols.iter().zip(items.as_chunks::<W>().0.as_chunks::<H>().0) {
            let x: [T; W] = from_fn(|lane| x(cols[lane], 0));
            stream(cols);
            stream_all(items);
            for (lanes, items) in lanes.iter_mut().zip(items) {
                for lane in 0..W {
                    lanes[lane] += value(items[lane]) * x[lane];
                }
            }
        }
        let mut sums = lanes.map(total);
        for (&col, items) in last_cols.iter().zip(last_items.as_chunks::<H>().0) {
            stream(items);
            let x = x(col, 0);
            for row in 0..H {
                sums[row] += value(items[row]) * x;
            }
        }
        y[usize::from(first)..][..H].copy_from_slice(&sums);
    }
}
