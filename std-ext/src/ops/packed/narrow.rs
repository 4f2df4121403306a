//! Rows whose columns count from their first one, in 16 bits.

use std::ops::Range;

use super::coded::{Code, Pack};
use super::{Allot, Listing, Operands, Packed};
use crate::internal::blend;
use crate::ops::tasks::{SHARE, cut};
use crate::vector::stream;
use crate::{Error, Scalar};

/// Whether every row of the sorted `a` spans few enough columns.
pub(super) fn suits<T: Scalar>(a: &Listing<T>) -> bool {
    (0..a.shape.0).map(|row| a.cols_of(row)).all(|cols| {
        let first = cols.first().map_or(0, |&col| col as usize);
        let window = first..a.shape.1.min(first.saturating_add(1 << 16));
        cols.len() <= 1 << 16
            && cols.iter().fold(true, |all, &col| all & window.contains(&(col as usize)))
    })
}

#[derive(Debug)]
struct Narrow<T, C: Code<T>> {
    /// The number of columns, which no entry reaches.
    width: usize,
    panels: Vec<Range<usize>>,
    /// The first entry of each panel.
    starts: Vec<usize>,
    /// The first column and the length of each row.
    rows: Vec<[u32; 2]>,
    cols: Vec<u16>,
    items: Vec<C::Item>,
    code: C,
}

pub(super) struct Packer;

impl Pack for Packer {
    fn pack<T: Scalar>(
        self,
        a: &Listing<T>,
        code: impl Code<T>,
        allot: &mut Allot<'_>,
    ) -> Result<Box<dyn Packed<T>>, Error> {
        assert!(suits(a), "the kernel relies on it");
        let (mut rows, mut cols) = (allot.room(a.shape.0)?, allot.room(a.cols.len())?);
        for row in (0..a.shape.0).map(|row| a.cols_of(row)) {
            let first = row.first().copied().unwrap_or(0);
            rows.push([first, row.len() as u32]);
            cols.extend(row.iter().map(|col| (col - first) as u16));
        }
        let items =
            allot.collect(a.items.len(), a.items.iter().map(|&value| code.encode(value)))?;
        let panels = cut(a.shape.0, SHARE, |row| a.offsets[row] as usize + row);
        let starts = panels.iter().map(|rows| a.offsets[rows.start] as usize).collect();
        Ok(Box::new(Narrow { width: a.shape.1, panels, starts, rows, cols, items, code }))
    }
}

impl<T: Scalar, C: Code<T>> Packed<T> for Narrow<T, C> {
    fn name(&self) -> &'static str {
        "narrow rows"
    }

    fn panels(&self) -> &[Range<usize>] {
        &self.panels
    }

    fn multiply(&self, panel: usize, operands: Operands<'_, T>, y: &mut [T]) {
        let Operands { alpha, x, beta, vectors } = operands;
        assert_eq!(x.len(), self.width);
        let (rows, mut start) = (&self.rows[self.panels[panel].clone()], self.starts[panel]);
        vectors.run(
            #[inline(always)]
            move || {
                for (&[first, len], y) in rows.iter().zip(y) {
                    let (span, x) = (start..start + len as usize, &x[first as usize..]);
                    start = span.end;
                    // SAFETY: `pack` checked that `first + col` is below the width, the length of `x`.
                    let x = |col: u16| unsafe { *x.get_unchecked(usize::from(col)) };
                    let sum = dot(&self.cols[span.clone()], &self.items[span], &self.code, x);
                    *y = blend(alpha, sum, beta, *y);
                }
            },
        );
    }
}

#[inline(always)]
fn dot<T: Scalar, C: Code<T>>(
    cols: &[u16],
    items: &[C::Item],
    code: &C,
    x: impl Fn(u16) -> T,
) -> T {
    const LANES: usize = 8;

    let ((cols, last_cols), (items, last_items)) =
        (cols.as_chunks::<LANES>(), items.as_chunks::<LANES>());
    let mut sums = [T::ZERO; LANES];
    for (cols, items) in cols.iter().zip(items) {
        stream(cols);
        stream(items);
        for lane in 0..LANES {
            sums[lane] += code.decode(items[lane]) * x(cols[lane]);
        }
    }
    let [a, b, c, d] = std::array::from_fn(|lane| sums[lane] + sums[lane + LANES / 2]);
    let last = last_cols.iter().zip(last_items);
    last.fold((a + c) + (b + d), |sum, (&col, &item)| sum + code.decode(item) * x(col))
}
