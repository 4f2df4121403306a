//! Our side of `beside_scipy.py`, which has the same operands and operations.
//!
//! `bench-operations FILE SECONDS` reads the name of an operation from each line of its input, runs
//! it for that long, and answers with its least time in milliseconds and a checksum of its result.

use std::hint::black_box;
use std::time::{Duration, Instant};

use sparsely_std::algebra::{MatrixNorm, Norm, Tolerance};
use sparsely_std::{AssemblyPlan, CooVec, Entry, Error, PermutationVec, Settings, SparseMatrix};
use sparsely_std::{Symmetry, load};

type Failure = Box<dyn std::error::Error>;

/// A sum of the magnitudes in a result, with weights that tell their places apart.
trait Checksum {
    fn checksum(&self) -> f64;
}

impl Checksum for SparseMatrix {
    fn checksum(&self) -> f64 {
        self.entries().map(|at| at.value.abs() * weight(at.row + 2 * at.col)).sum()
    }
}

impl<T: Copy + Into<f64>> Checksum for Vec<T> {
    fn checksum(&self) -> f64 {
        self.iter().enumerate().map(|(at, &value)| value.into().abs() * weight(at)).sum()
    }
}

impl Checksum for f64 {
    fn checksum(&self) -> f64 {
        *self
    }
}

fn weight(at: usize) -> f64 {
    1.0 + (at % 7) as f64 / 8.0
}

fn weights(len: usize) -> Vec<f64> {
    (0..len).map(weight).collect()
}

/// The numbers below `len`, in an order that looks random.
fn shuffled(len: usize) -> Vec<usize> {
    let mix = |bits: u32| (bits ^ bits >> 15).wrapping_mul(2_654_435_761);
    let mut numbers = Vec::from_iter(0..len);
    numbers.sort_by_key(|&number| mix(mix(number as u32)));
    numbers
}

fn permutation(len: usize) -> Result<PermutationVec, Error> {
    Vec::from_iter(shuffled(len).into_iter().map(|number| number as u32)).try_into()
}

/// A matrix of the shape of `a`, with what `change` makes of each of its entries.
fn changed(
    a: &SparseMatrix,
    change: impl Fn(usize, Entry<f64>) -> (usize, f64),
) -> Result<SparseMatrix, Error> {
    let triplets = a.entries().enumerate().map(|(slot, at)| (at.row, change(slot, at)));
    SparseMatrix::from_triplets(a.shape(), triplets.map(|(row, (col, value))| (row, col, value)))
}

struct Timer(Duration);

impl Timer {
    /// Times `run` on what `prepare` gives, which is not timed.
    fn after<S, R: Checksum>(
        &self,
        prepare: impl Fn() -> S,
        mut run: impl FnMut(S) -> Result<R, Error>,
    ) -> Result<(f64, f64), Error> {
        let (end, mut least, mut runs) = (Instant::now() + self.0, f64::INFINITY, 0);
        loop {
            let (state, start) = (prepare(), Instant::now());
            let result = black_box(run(state)?);
            (least, runs) = (least.min(start.elapsed().as_secs_f64() * 1e3), runs + 1);
            if runs >= 3 && Instant::now() >= end {
                return Ok((least, result.checksum()));
            }
        }
    }

    fn of<R: Checksum>(
        &self,
        mut run: impl FnMut() -> Result<R, Error>,
    ) -> Result<(f64, f64), Error> {
        self.after(|| (), |()| run())
    }

    /// Times a change to a fresh copy of `a`.
    fn in_place(
        &self,
        a: &SparseMatrix,
        change: impl Fn(&mut SparseMatrix) -> Result<(), Error>,
    ) -> Result<(f64, f64), Error> {
        self.after(|| a.clone(), |mut a| change(&mut a).map(|()| a))
    }
}

fn time(name: &str, a: &SparseMatrix, timer: &Timer) -> Result<(f64, f64), Failure> {
    let (rows, cols) = a.shape();
    // Every third entry is moved a column to the right.
    let moved = || changed(a, |slot, at| ((at.col + usize::from(slot % 3 == 0)) % cols, at.value));
    let half = |len: usize| shuffled(len)[..len / 2].to_vec();
    let two = |run: fn(&SparseMatrix, &SparseMatrix) -> Result<SparseMatrix, Error>, b| {
        timer.of(|| run(a, &b))
    };
    Ok(match name {
        "sum" => two(|a, b| a + b, moved()?),
        "sum, same pattern" => two(|a, b| a + b, a.clone()),
        "element-wise product" => two(SparseMatrix::hadamard, moved()?),
        "times a number" => timer.of(|| a * 2.0),
        "transpose" => timer.of(|| a.t().to_matrix()),
        "scale rows" => weights(rows).pipe(|d| timer.in_place(a, |a| a.scale_rows(&d))),
        "scale columns" => weights(cols).pipe(|d| timer.in_place(a, |a| a.scale_cols(&d))),
        "map values" => timer.in_place(a, |a| {
            a.apply(|value| value * value);
            Ok(())
        }),
        "permute" => {
            (permutation(rows)?, permutation(cols)?).pipe(|(p, q)| timer.of(|| a.permute(&p, &q)))
        }
        "range of rows" => timer.of(|| a.submatrix(rows / 4..3 * rows / 4, ..)),
        "range of columns" => timer.of(|| a.submatrix(.., cols / 4..3 * cols / 4)),
        "list of rows" => half(rows).pipe(|list| timer.of(|| a.submatrix(&list, ..))),
        "list of columns" => half(cols).pipe(|list| timer.of(|| a.submatrix(.., &list))),
        "triangle" => timer.of(|| a.tril(0)),
        "diagonal" => timer.of(|| a.diagonal_at(0)),
        "vstack" => timer.of(|| SparseMatrix::vstack(&[a, a])),
        "hstack" => timer.of(|| SparseMatrix::hstack(&[a, a])),
        "blocks" => timer.of(|| SparseMatrix::from_blocks(&[[Some(a), Some(a)], [Some(a), None]])),
        "kron" => two(
            SparseMatrix::kron,
            SparseMatrix::from_diagonals((2, 2), &[(0, &[2.0]), (1, &[3.0])])?,
        ),
        "from diagonals" => {
            let (len, d) = (rows.max(cols), weights(rows.max(cols)));
            let diagonals = [-2, -1, 0, 1, 2].map(|at: isize| (at, &d[..len - at.unsigned_abs()]));
            timer.of(|| SparseMatrix::from_diagonals((len, len), &diagonals))
        }
        "row sums" => timer.of(|| a.row_sums()),
        "column sums" => timer.of(|| a.col_sums()),
        "row counts" => timer.of(|| a.row_counts()),
        "column counts" => timer.of(|| a.col_counts()),
        "row norms" => timer.of(|| a.row_norms(Norm::Two)),
        "column norms" => timer.of(|| a.col_norms(Norm::Two)),
        "1-norm" => timer.of(|| a.norm(MatrixNorm::One)),
        "infinity norm" => timer.of(|| a.norm(MatrixNorm::Infinity)),
        "Frobenius norm" => timer.of(|| a.norm(MatrixNorm::Frobenius)),
        "drop zeros" => {
            let order = shuffled(a.nnz());
            let b = changed(a, |slot, at| {
                (at.col, if order[slot].is_multiple_of(10) { 0.0 } else { at.value })
            })?;
            timer.in_place(&b, SparseMatrix::drop_zeros)
        }
        "drop small" => {
            let limit = a.norm(MatrixNorm::Max)? / 1024.0;
            timer.in_place(a, |a| a.drop_small(limit))
        }
        "symmetry" => (a + a.t())?.pipe(|both| timer.of(|| both.is_symmetric().map(f64::from))),
        "closeness" => a
            .clone()
            .pipe(|b| timer.of(|| a.is_close(&b, Tolerance::new(0.0, 1e-9)).map(f64::from))),
        "components" => timer.of(|| Ok(a.connected_components()?.0 as f64)),
        "masked product" => a.tril(-1)?.pipe(|l| timer.of(|| l.masked_product(&l, &l))),
        "refill" => refill(a, timer),
        "Dirichlet" => {
            let fixed = Vec::from_iter((0..rows).step_by(50).map(|row| (row, weight(row))));
            let whole = (a + &SparseMatrix::identity(rows)?)?;
            timer.after(
                || (whole.clone(), weights(rows)),
                |(mut a, mut b)| a.fix_unknowns(&mut b, &fixed).map(|()| a),
            )
        }
        _ => return Err(format!("there is no operation `{name}`").into()),
    }?)
}

/// Two triplets for each entry.
fn refill(a: &SparseMatrix, timer: &Timer) -> Result<(f64, f64), Error> {
    let mut triplets = CooVec::<f64>::empty(a.shape());
    a.entries().chain(a.entries()).try_for_each(|at| triplets.push(at.row, at.col, at.value))?;
    let (k, plan) = AssemblyPlan::assemble(&triplets, Symmetry::General, &Settings::new())?;
    timer.in_place(&k, |k| plan.refill(triplets.values(), k.values_mut()))
}

/// Makes an operand before the timing starts, within one expression.
trait Pipe: Sized {
    fn pipe<R>(self, next: impl FnOnce(Self) -> R) -> R {
        next(self)
    }
}

impl<T> Pipe for T {}

fn main() -> Result<(), Failure> {
    let [_, path, seconds] = &Vec::from_iter(std::env::args())[..] else {
        return Err("usage: bench-operations FILE SECONDS".into());
    };
    let (a, timer) = (load(path)?, Timer(Duration::try_from_secs_f64(seconds.parse()?)?));
    for name in std::io::stdin().lines() {
        let (milliseconds, checksum) = time(&name?, &a, &timer)?;
        println!("{milliseconds} {checksum}");
    }
    Ok(())
}
