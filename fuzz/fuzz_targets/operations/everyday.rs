//! The everyday operations, on rows in any order, against the elements that `get` gives.

use sparsely_std::algebra::{self, Expression, MatrixNorm, Tolerance};
use sparsely_std::descriptor::*;
use sparsely_std::*;

use crate::{Input, Owned};

type Rows = SparseMatrix<f64, i32>;

fn at(a: &CsrVec<f64, i32>, row: usize, col: usize) -> f64 {
    a.get(row, col).unwrap_or(0.0)
}

fn cells((rows, cols): (usize, usize)) -> impl Iterator<Item = (usize, usize)> {
    (0..rows).flat_map(move |row| (0..cols).map(move |col| (row, col)))
}

/// Asserts that `found` is a valid matrix of these elements.
fn holds(found: &CsrVec<f64, i32>, shape: (usize, usize), element: impl Fn(usize, usize) -> f64) {
    let pattern = found.pattern();
    CsrPattern::new(shape, pattern.base(), pattern.offsets(), pattern.indices()).unwrap();
    assert!(cells(shape).all(|(row, col)| at(found, row, col) == element(row, col)));
}

/// The matrix that `core` and `settings` both make of `expression`.
fn stored(expression: &impl Expression<f64>, settings: &Settings) -> CsrVec<f64, i32> {
    let plain = expression.evaluate().unwrap();
    assert_eq!(settings.evaluate(expression).as_ref(), Ok(&plain));
    plain
}

pub fn all(any: &Owned, input: &mut Input<'_>, settings: &Settings) {
    let conversion =
        Conversion::new().storage_mode(StorageMode::Unsorted).base(input.pick(IndexBase::ALL));
    let rows: CsrVec<f64, i32> = conversion.convert(any).unwrap();
    let a = &Rows::from(rows);
    parts(a, input, settings);
    arithmetic(a, input);
    elements(any, input, settings);
}

fn parts(a: &Rows, input: &mut Input<'_>, settings: &Settings) {
    let (shape @ (height, width), offset) =
        (a.shape(), isize::from(input.byte().cast_signed() / 2));
    let lower =
        |i: usize, j: usize| if j as isize - i as isize <= offset { at(a, i, j) } else { 0.0 };
    holds(&stored(&algebra::tril(a, offset), settings), shape, lower);

    let [rows, cols] = [height, width]
        .map(|len| Vec::from_iter((0..input.below(9)).map(|_| input.below(len + 1))));
    match algebra::submatrix(a, &rows, &cols, &mut vec![0; width + cols.len()]) {
        Ok(part) => holds(&stored(&part, settings), (rows.len(), cols.len()), |i, j| {
            at(a, rows[i], cols[j])
        }),
        Err(_) => assert!(rows.contains(&height) || cols.contains(&width)),
    }

    let placed =
        [(); 2].map(|()| ((input.below(2 * height + 1), input.below(2 * width + 1)), a.into()));
    let whole = (2 * height + 1, 2 * width + 1);
    if let Ok(blocks) = algebra::blocks(whole, &placed) {
        let within = |i: usize, j: usize| {
            placed.map(|((top, left), _)| at(a, i.wrapping_sub(top), j.wrapping_sub(left)))
        };
        holds(&stored(&blocks, settings), whole, |i, j| within(i, j).iter().sum());
    }

    let mut nonzero = a.clone();
    nonzero.drop_zeros().unwrap();
    assert_eq!(Ok(nonzero.into_csr()), a.clone().into_csr().retain(|at| at.value != 0.0));
}

fn arithmetic(a: &Rows, input: &mut Input<'_>) {
    let (shape, transpose) = (a.shape(), &a.t().to_matrix().unwrap());
    let cols = Vec::from_iter((0..shape.1).map(|_| input.below(shape.1)));
    let b = &a.submatrix(.., &cols).unwrap();
    holds(&(a - b).unwrap(), shape, |i, j| at(a, i, j) - at(b, i, j));
    holds(&a.hadamard(b).unwrap(), shape, |i, j| at(a, i, j) * at(b, i, j));
    assert_eq!(
        a.is_close(b, Tolerance::EXACT),
        Ok(cells(shape).all(|(i, j)| at(a, i, j) == at(b, i, j)))
    );
    assert_eq!(a.is_symmetric(), a.is_close(transpose, Tolerance::EXACT));
    assert_eq!(a.col_sums(), transpose.row_sums());
    assert_eq!(a.norm(MatrixNorm::One), transpose.norm(MatrixNorm::Infinity));

    let (product, mask) = (&(a * transpose).unwrap(), &(b * transpose).unwrap().triu(0).unwrap());
    let masked = a.masked_product(transpose, mask).unwrap();
    holds(&masked, mask.shape(), |i, j| mask.get(i, j).map_or(0.0, |_| at(product, i, j)));
    let (count, labels) = mask.connected_components().unwrap();
    assert!(
        mask.entries().all(|at| labels[at.row] == labels[at.col]) && count + mask.nnz() >= shape.0
    );
}

fn elements(any: &Owned, input: &mut Input<'_>, settings: &Settings) {
    let triplets: CooVec<f64, i32> =
        Conversion::new().storage_mode(StorageMode::Unsorted).convert(any).unwrap();
    let symmetry = input.pick(&[Symmetry::General, Symmetry::Symmetric]);
    let plain: Result<CsrVec<f64, i32>, _> =
        Assembly::new().symmetry(symmetry).sum_both_sides(true).assemble(&triplets);
    let mapped = AssemblyPlan::assemble(&triplets, symmetry, settings).map(|(k, _)| k);
    assert_eq!(mapped, plain.map(Rows::from));

    let Ok(mut k) = mapped else { return };
    let (x, unknown) = (input.numbers(k.ncols()), input.below(k.ncols() + 1));
    let (mut b, value) = ((&k * &x).unwrap(), x.get(unknown).copied().unwrap_or(0.0));
    // Whether or not it is refused, `x` stays a solution.
    let _ = k.fix_unknowns(&mut b, &[(unknown, value)]);
    assert_eq!(&k * &x, Ok(b));
}
