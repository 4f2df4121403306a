//! A matrix in the one form that the solvers are compiled for.

mod survey;

use std::ops::Range;

pub(crate) use survey::{Signs, Survey};

use crate::analysis::ordering::graph::Graph;
use crate::analysis::{RowList, Rows, Source, Walk};
use crate::descriptor::{IndexBase, Operation};
use crate::internal::Operator;
use crate::runtime::allocator::Allocator;
use crate::runtime::vector::Vectors;
use crate::{Array, CsrPattern, CsrVec, Error, Matrix, PermutationVec, Scalar, Settings};

/// A copy of `op(A)` as CSR whose rows are sorted, repeat no column, and hold their diagonal.
#[derive(Debug)]
pub(crate) struct System<T> {
    pub(crate) a: CsrVec<T>,
    /// The slot of each diagonal entry, if the matrix is square.
    pub(crate) diagonal: Vec<u32>,
    origin: Origin,
}

/// The way from the caller's values to ours.
#[derive(Debug)]
struct Origin {
    slots: usize,
    /// Where each term comes from, and the slot that it is added to. Without any, values are copied.
    terms: Vec<[u32; 2]>,
}

impl<T: Scalar> System<T> {
    pub(crate) fn new(
        pattern: &dyn Walk,
        values: &[T],
        operation: Operation,
        settings: &Settings,
    ) -> Result<Self, Error> {
        let allocator = &mut Allocator::new(settings);
        let list = RowList::new(pattern, Operator::general(operation).for_type::<T>(), allocator)?;
        let (list, origin) = canonical(list, pattern.slots(), None, allocator)?;
        let mut system = Self::of(list, origin, allocator)?;
        system.set_values(values).map(|()| system)
    }

    /// A square matrix as it is.
    pub(crate) fn square(
        pattern: &dyn Walk,
        values: &[T],
        settings: &Settings,
    ) -> Result<Self, Error> {
        let (rows, cols) = pattern.shape();
        if rows == cols {
            Self::new(pattern, values, Operation::None, settings)
        } else {
            Err(Error::NotSquare)
        }
    }

    fn of(list: RowList, origin: Origin, allocator: &mut Allocator) -> Result<Self, Error> {
        let (diagonal, values) =
            (diagonal(list.rows(), allocator)?, allocator.zeros(list.cols.len())?);
        Ok(Self { a: csr(list.shape, list.offsets, list.cols, values)?, diagonal, origin })
    }

    pub(crate) fn set_values(&mut self, values: &[T]) -> Result<(), Error> {
        Array::Values.check_length(self.origin.slots, values.len())?;
        let ours = self.a.values_mut();
        if self.origin.terms.is_empty() && ours.len() == values.len() {
            ours.copy_from_slice(values);
        } else {
            ours.fill(T::ZERO);
            for &[source, slot] in &self.origin.terms {
                ours[slot as usize] += source.value(values);
            }
        }
        if ours.iter().fold(true, |all, value| all & value.is_finite()) {
            return Ok(());
        }
        let row = self.a.entries().find(|entry| !entry.value.is_finite()).map_or(0, |at| at.row);
        Err(Error::NotFinite { row })
    }

    /// The pattern as a graph, which is directed unless every entry has a mirror image.
    pub(crate) fn graph(&self) -> Graph<'_> {
        Graph {
            offsets: self.a.pattern().offsets().into(),
            neighbours: self.a.pattern().indices().into(),
        }
    }

    /// `P A Pᵀ`, which has yet to be given the values of this system.
    pub(crate) fn reordered(&self, p: &PermutationVec, settings: &Settings) -> Result<Self, Error> {
        let (allocator, a) = (&mut Allocator::new(settings), rows(&self.a));
        let spans = p.order().iter().map(|&row| a.span(row as usize));
        let ends = spans.clone().scan(0, |end, span| {
            *end += span.len() as u32;
            Some(*end)
        });
        let (len, slots) = (a.cols.len(), spans.flatten());
        let list = RowList {
            shape: a.shape,
            offsets: allocator.collect(p.len() + 1, std::iter::once(0).chain(ends))?,
            cols: allocator
                .collect(len, slots.clone().map(|slot| p.positions()[a.cols[slot] as usize]))?,
            sources: allocator.collect(len, slots.map(|slot| u32::of_slot(slot, false)))?,
        };
        let (list, origin) = canonical(list, len, None, allocator)?;
        Self::of(list, origin, allocator)
    }

    /// Stores zeros where an entry has no mirror image.
    pub(crate) fn mirror_pattern(&mut self, settings: &Settings) -> Result<(), Error> {
        let (allocator, rows) = (&mut Allocator::new(settings), rows(&self.a));
        let graph = Graph::of(self.a.as_any().pattern(), allocator)?;
        let list = RowList::copied(rows, allocator)?;
        let (list, widening) = canonical(list, rows.cols.len(), Some(&graph), allocator)?;
        let mut wider = Self::of(list, widening, allocator)?;
        wider.set_values(self.a.values())?;
        if !self.origin.terms.is_empty() {
            let moved = |&[source, slot]: &[u32; 2]| [source, wider.origin.terms[slot as usize][1]];
            let terms =
                allocator.collect(self.origin.terms.len(), self.origin.terms.iter().map(moved))?;
            wider.origin = Origin { slots: self.origin.slots, terms };
        }
        *self = wider;
        Ok(())
    }
}

/// Sorts the rows, merges repeats, and adds the diagonal and any edges of `more`.
fn canonical(
    mut list: RowList,
    slots: usize,
    more: Option<&Graph<'_>>,
    allocator: &mut Allocator,
) -> Result<(RowList, Origin), Error> {
    let (shape, len) = (list.shape, list.cols.len());
    i32::try_from(shape.0.saturating_add(len).max(shape.1)).map_err(|_| Error::IndexOverflow)?;
    let own = |row: usize| (shape.0 == shape.1).then_some(row as u32);
    let has_own = |row| own(row).is_none_or(|own| list.cols_of(row).binary_search(&own).is_ok());
    if more.is_none()
        && list.sources.is_empty()
        && len == slots
        && list.rows().are_sorted(Vectors::of(allocator.settings()))
        && (0..shape.0).all(has_own)
    {
        return Ok((list, Origin { slots, terms: Vec::new() }));
    }
    list.sort_rows(allocator)?;
    let mut offsets = allocator.with_capacity(shape.0 + 1)?;
    let mut cols =
        allocator.with_capacity(more.map_or(len + shape.0, |more| more.neighbours.len()))?;
    let (mut terms, mut merged) = (allocator.with_capacity(len)?, Vec::new());
    offsets.push(0);
    for row in 0..shape.0 {
        merged.extend_from_slice(more.map_or(list.cols_of(row), |more| more.around(row as u32)));
        merged.extend(own(row));
        merged.sort();
        merged.dedup();
        let mut at = 0;
        for entry in list.span(row) {
            at += merged[at..].iter().take_while(|&&col| col < list.cols[entry]).count();
            terms.push([list.source(entry), (cols.len() + at) as u32]);
        }
        cols.append(&mut merged);
        offsets.push(cols.len() as u32);
    }
    Ok((RowList { shape, offsets, cols, sources: Vec::new() }, Origin { slots, terms }))
}

/// The slot of each diagonal entry of a canonical matrix.
pub(crate) fn diagonal(a: Rows<'_>, allocator: &mut Allocator) -> Result<Vec<u32>, Error> {
    let len = if a.shape.0 == a.shape.1 { a.shape.0 } else { 0 };
    let slot = |(row, span): (u32, Range<usize>)| {
        (span.start + a.cols[span].partition_point(|&col| col < row)) as u32
    };
    allocator.collect(len, (0..).zip(a.spans(0..len)).map(slot))
}

pub(crate) fn csr<T: Scalar>(
    shape: (usize, usize),
    offsets: Vec<u32>,
    cols: Vec<u32>,
    values: Vec<T>,
) -> Result<CsrVec<T>, Error> {
    Matrix::new(CsrPattern::assume_valid(shape, IndexBase::Zero, offsets, cols), values)
}

pub(crate) fn rows<T: Scalar>(a: &CsrVec<T>) -> Rows<'_> {
    Rows::of(*a.view().pattern()).expect("its indices have 32 bits")
}

/// `Aᴴ`, with sorted rows.
pub(crate) fn adjoint<T: Scalar>(a: &CsrVec<T>, settings: &Settings) -> Result<CsrVec<T>, Error> {
    let (operator, allocator) =
        (Operator::general(Operation::ConjugateTranspose), &mut Allocator::new(settings));
    let list = RowList::<u32>::new(a.as_any().pattern(), operator, allocator)?;
    let values = (0..list.cols.len()).map(|entry| list.source(entry).value(a.values()));
    let values = allocator.collect(list.cols.len(), values)?;
    csr(list.shape, list.offsets, list.cols, values)
}
