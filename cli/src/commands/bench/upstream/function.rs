//! rocsparse-bench's names for the operations that sparsely has.

use std::str::FromStr;

use sparsely_std::SparseFormat::{self, BlockedEll, Coo, CooAos, Csc, Csr, Ell, Hyb};

#[derive(Clone, Copy, Debug)]
pub struct Function {
    pub name: &'static str,
    pub routine: Routine,
}

#[derive(Clone, Copy, Debug)]
pub enum Routine {
    Spmv(SparseFormat),
    Spmm(SparseFormat),
    SpmmBatched(SparseFormat),
    Spsv(SparseFormat),
    Spsm(SparseFormat),
    Spgemm,
    SpgemmReuse,
    Sddmm,
    ToDense(SparseFormat),
    ToSparse(SparseFormat),
    CsrToCsc,
    CsrToHyb,
    Gtsv,
    Gpsv,
}

const ALL: &[(&str, Routine)] = &[
    ("csrmv", Routine::Spmv(Csr)),
    ("coomv", Routine::Spmv(Coo)),
    ("coomv_aos", Routine::Spmv(CooAos)),
    ("ellmv", Routine::Spmv(Ell)),
    ("hybmv", Routine::Spmv(Hyb)),
    ("csrmm", Routine::Spmm(Csr)),
    ("coomm", Routine::Spmm(Coo)),
    ("bellmm", Routine::Spmm(BlockedEll)),
    ("csrmm_batched", Routine::SpmmBatched(Csr)),
    ("coomm_batched", Routine::SpmmBatched(Coo)),
    ("bellmm_batched", Routine::SpmmBatched(BlockedEll)),
    ("csrsv", Routine::Spsv(Csr)),
    ("coosv", Routine::Spsv(Coo)),
    ("csrsm", Routine::Spsm(Csr)),
    ("coosm", Routine::Spsm(Coo)),
    ("csrgemm", Routine::Spgemm),
    ("csrgemm_reuse", Routine::SpgemmReuse),
    ("sddmm", Routine::Sddmm),
    ("sparse_to_dense_coo", Routine::ToDense(Coo)),
    ("sparse_to_dense_csr", Routine::ToDense(Csr)),
    ("sparse_to_dense_csc", Routine::ToDense(Csc)),
    ("dense_to_sparse_coo", Routine::ToSparse(Coo)),
    ("dense_to_sparse_csr", Routine::ToSparse(Csr)),
    ("dense_to_sparse_csc", Routine::ToSparse(Csc)),
    ("csr2csc", Routine::CsrToCsc),
    ("csr2hyb", Routine::CsrToHyb),
    ("gtsv_interleaved_batch", Routine::Gtsv),
    ("gpsv_interleaved_batch", Routine::Gpsv),
];

impl FromStr for Function {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let found = ALL.iter().find(|(name, _)| *name == text);
        found.map(|&(name, routine)| Self { name, routine }).ok_or_else(|| {
            let names: Vec<_> = ALL.iter().map(|(name, _)| *name).collect();
            format!(
                "sparsely has no function {text}. It has: {}; and the jobs of `sparsely bench --help`",
                names.join(", ")
            )
        })
    }
}
