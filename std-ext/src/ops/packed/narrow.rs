//! Rows whose columns count from their first one, in 16 bits.

use std::ops::Range;

use super::coded::{Code, Pack};
use super::{Allot, Listing, Operands, Packed};
use crate::internal::blend;
use crate::ops::rows::sum_terms;
use crate::ops::tasks::{SHARE, cut};
use crate::{Error, Scalar};

/// Whether every row of the sorted `a` spans few enough columns.
pub(super) fn suits<T: Scalar>(a: &Listing<T>) -> bool {
    (0..a.shape.0).all(|row| match *a.cols_of(row) {
        [first, ref rest @ .., last] => last - first <= u16::MAX.into() && rest.len() < 1 << 16,
        _ => true,
    })
}

#[derive(Debug)]
struct Narrow<T, C: Code<T>> {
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
        Ok(Box::new(Narrow { panels, starts, rows, cols, items, code }))
    }
}

impl<T: Scalar, C: Code<T>> Packed<T> for Narrow<T, C> {
    fn name(&self) -> &'static str {
        "narrow rows"
    }

    fn panels(&self) -> &[Range<usize>] {
        &self.panels
    }

    fn multiply(
        &self,
        panel: usize,
        Operands { alpha, x, beta, .. }: Operands<'_, T>,
        y: &mut [T],
    ) {
        let mut start = self.starts[panel];
        for (&[first, len], y) in self.rows[self.panels[panel].clone()].iter().zip(y) {
            let (span, x) = (start..start + len as usize, &x[first as usize..]);
            start = span.end;
            let term = |col: u16, item| self.code.decode(item) * x[usize::from(col)];
            let sum = sum_terms(&self.cols[span.clone()], &self.items[span], term);
            *y = blend(alpha, sum, beta, *y);
        }
    }
}
