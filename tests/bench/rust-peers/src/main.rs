//! Times sprs and faer on one thread, and prints JSON.
//!
//! ```text
//! rust-peers JOB FILE            the milliseconds of each that has the job
//! rust-peers bandwidth THREADS   the bytes that memory gives in a millisecond
//! rust-peers small FILE...       our speed-up over sprs for reading and one product
//! ```

use std::error::Error;
use std::hint::black_box;
use std::time::{Duration, Instant};

use faer::sparse::linalg::{matmul, triangular_solve};
use faer::sparse::{SparseColMatRef, SymbolicSparseColMatRef};
use faer::{Accum, Conj, Mat, Par};
use sparsely_std::descriptor::Operation;
use sparsely_std::{CsrVec, load, spmv};
use sprs::{CsMatI, TriMatI};

type Sprs = CsMatI<f64, u32>;
type Times = Vec<(&'static str, f64)>;

/// The best time in milliseconds, from at least `runs` runs and `millis` milliseconds.
fn best_of<R>(runs: usize, millis: u64, mut job: impl FnMut() -> R) -> f64 {
    let end = Instant::now() + Duration::from_millis(millis);
    let times = (0..).take_while(|&run| run < runs || Instant::now() < end).map(|_| {
        let start = Instant::now();
        let result = black_box(job());
        (start.elapsed().as_secs_f64() * 1e3, result).0
    });
    times.fold(f64::INFINITY, f64::min)
}

/// These peers take seconds for some jobs, which then run only once.
fn best<R>(job: impl FnMut() -> R) -> f64 {
    best_of(1, 300, job)
}

fn operand(row: usize) -> f64 {
    1.0 + (row % 7) as f64 / 8.0
}

fn read_with_sprs(path: &str) -> Option<TriMatI<f64, u32>> {
    sprs::io::read_matrix_market(path).ok()
}

fn time_kernel(job: &str, path: &str) -> Result<Times, Box<dyn Error>> {
    let ours: CsrVec<f64> = load(path)?;
    let ((rows, cols), (pattern, values)) = (ours.shape(), ours.into_parts());
    let (offsets, indices) = pattern.into_arrays();
    let a = Sprs::new((rows, cols), offsets, indices, values);
    let (offsets, indices, values) = a.to_csc().into_raw_storage();
    let by_col = SymbolicSparseColMatRef::new_checked(rows, cols, &offsets, None, &indices);
    let by_col = SparseColMatRef::new(by_col, &values);

    let width = if job == "spmm" { 16 } else { 1 };
    let (x, mut y) = (Mat::from_fn(cols, width, |row, _| operand(row)), Mat::zeros(rows, width));
    let faer = best(|| match job {
        "spgemm" => drop(black_box(matmul::sparse_sparse_matmul(by_col, by_col, 1.0, Par::Seq))),
        "spsv" => {
            y.copy_from(&x);
            triangular_solve::solve_unit_lower_triangular_in_place(
                by_col,
                Conj::No,
                y.as_mut(),
                Par::Seq,
            );
        }
        _ => matmul::sparse_dense_matmul(
            y.as_mut(),
            Accum::Replace,
            by_col,
            x.as_ref(),
            1.0,
            Par::Seq,
        ),
    });

    let (x, mut y) = (x.col_as_slice(0), vec![0.0; rows]);
    let sprs = match job {
        "spgemm" => best(|| &a * &a),
        "spsv" => best(|| {
            y.copy_from_slice(x);
            sprs::linalg::trisolve::lsolve_csr_dense_rhs(a.view(), &mut y)
        }),
        "spmm" => {
            let b = ndarray::Array2::from_shape_fn((cols, width), |(row, _)| operand(row));
            let mut c = ndarray::Array2::zeros((rows, width));
            best(|| sprs::prod::csr_mulacc_dense_rowmaj(a.view(), b.view(), c.view_mut()))
        }
        _ => best(|| sprs::prod::mul_acc_mat_vec_csr(a.view(), x, &mut y[..])),
    };
    Ok(vec![("sprs", sprs), ("faer", faer)])
}

/// sprs reads `real` files into floats, and no others.
fn time_reading(path: &str) -> Times {
    let mut is_read = true;
    let time = best(|| is_read &= black_box(read_with_sprs(path)).is_some());
    if is_read { vec![("sprs", time)] } else { Vec::new() }
}

/// Sums an array far larger than the caches.
fn bandwidth(threads: usize) -> f64 {
    let words = vec![1u64; 32 << 20];
    let sum =
        |share: &[u64]| black_box(share.iter().fold(0u64, |sum, &word| sum.wrapping_add(word)));
    let time = best_of(3, 0, || {
        std::thread::scope(|scope| {
            for share in words.chunks(words.len().div_ceil(threads)) {
                scope.spawn(move || sum(share));
            }
        });
    });
    size_of_val(&words[..]) as f64 / time
}

/// Our speed-up for reading `path` and multiplying once, if both libraries read it.
fn small_speedup(path: &str) -> Option<f64> {
    let (rows, cols) = load::<CsrVec<f64>>(path).ok().zip(read_with_sprs(path))?.0.shape();
    let (x, mut y): (Vec<_>, _) = ((0..cols).map(operand).collect(), vec![0.0; rows]);
    let theirs = best_of(5, 20, || {
        let a: Option<Sprs> = read_with_sprs(path).map(|triplets| triplets.to_csr());
        a.map(|a| sprs::prod::mul_acc_mat_vec_csr(a.view(), &x[..], &mut y[..]))
    });
    let ours = best_of(5, 20, || {
        load::<CsrVec<f64>>(path).map(|a| spmv(Operation::None, 1.0, &a, &x, 0.0, &mut y))
    });
    Some(theirs / ours)
}

fn print<'a>(members: impl IntoIterator<Item = (&'a str, f64)>) {
    let members: Vec<_> =
        members.into_iter().map(|(name, value)| format!("{name:?}: {value}")).collect();
    println!("{{{}}}", members.join(", "));
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["bandwidth", threads] => println!("{}", bandwidth(threads.parse()?)),
        ["small", ref paths @ ..] => {
            print(paths.iter().filter_map(|&path| Some((path, small_speedup(path)?))))
        }
        ["read", path] => print(time_reading(path)),
        ["load" | "write", _] => print([]),
        [job @ ("spmv" | "spmm" | "spsv" | "spgemm"), path] => print(time_kernel(job, path)?),
        _ => return Err("usage: rust-peers JOB FILE | bandwidth THREADS | small FILE...".into()),
    }
    Ok(())
}
