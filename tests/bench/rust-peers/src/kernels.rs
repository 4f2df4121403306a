//! The operations of sprs on CSR, and those of faer on CSC, which it prefers.

use faer::sparse::linalg::{matmul, triangular_solve};
use faer::sparse::{SparseColMatRef, SymbolicSparseColMatRef};
use faer::{Accum, Conj, Mat, Par};
use ndarray::Array2;
use sparsely_std::{CsrVec, load};
use sprs::CsMatI;

use crate::{Failure, Figures, best, operand};

const COLUMNS: usize = 16;

pub fn time(job: &str, path: &str) -> Result<Figures<'static>, Failure> {
    let ours: CsrVec<f64> = load(path)?;
    let (shape, (pattern, values)) = (ours.shape(), ours.into_parts());
    let (offsets, indices) = pattern.into_arrays();
    let a = CsMatI::new(shape, offsets, indices, values);
    Ok(vec![("sprs", time_sprs(job, &a)), ("faer", time_faer(job, &a))])
}

fn time_sprs(job: &str, a: &CsMatI<f64, u32>) -> f64 {
    let (rows, cols) = a.shape();
    let (x, mut y) = (Vec::from_iter((0..cols).map(operand)), vec![0.0; rows]);
    match job {
        "spgemm" => best(|| a * a),
        "spsv" => best(|| {
            y.copy_from_slice(&x);
            sprs::linalg::trisolve::lsolve_csr_dense_rhs(a.view(), &mut y)
                .expect("the diagonal is stored");
        }),
        "spmm" => {
            let b = Array2::from_shape_fn((cols, COLUMNS), |(row, _)| operand(row));
            let mut c = Array2::<f64>::zeros((rows, COLUMNS));
            best(|| sprs::prod::csr_mulacc_dense_rowmaj(a.view(), b.view(), c.view_mut()))
        }
        _ => best(|| sprs::prod::mul_acc_mat_vec_csr(a.view(), &x[..], &mut y[..])),
    }
}

fn time_faer(job: &str, a: &CsMatI<f64, u32>) -> f64 {
    let ((rows, cols), (offsets, indices, values)) = (a.shape(), a.to_csc().into_raw_storage());
    let pattern = SymbolicSparseColMatRef::new_checked(rows, cols, &offsets, None, &indices);
    let (a, width) =
        (SparseColMatRef::new(pattern, &values), if job == "spmm" { COLUMNS } else { 1 });
    let (x, mut y) = (Mat::from_fn(cols, width, |row, _| operand(row)), Mat::zeros(rows, width));
    match job {
        "spgemm" => {
            best(|| matmul::sparse_sparse_matmul(a, a, 1.0, Par::Seq).expect("it fits the memory"))
        }
        "spsv" => best(|| {
            y.copy_from(&x);
            triangular_solve::solve_unit_lower_triangular_in_place(
                a,
                Conj::No,
                y.as_mut(),
                Par::Seq,
            );
        }),
        _ => best(|| {
            matmul::sparse_dense_matmul(y.as_mut(), Accum::Replace, a, x.as_ref(), 1.0, Par::Seq);
        }),
    }
}
