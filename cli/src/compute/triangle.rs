//! `--uplo` and `--diag`: the triangle that a solve reads.

use clap::Args;
use sparsely_std::descriptor::{DiagType, FillMode, SpsmAlgorithm};
use sparsely_std::{Error, SolveOptions, SparseFormat};

use super::flags::{ComputeFlags, parse_diag_type, parse_fill_mode};
use super::storage::StorageFlags;
use crate::failure::Failure;

#[derive(Args, Clone)]
#[command(next_help_heading = "Solving")]
pub struct TriangleFlags {
    /// Read the lower or the upper triangle of A, and ignore the other [default: L, with --diag]
    #[arg(long, value_name = "L|U", value_parser = parse_fill_mode)]
    uplo: Option<FillMode>,
    /// Use the stored diagonal (N), or take it as all ones (U) [default: N]
    #[arg(long, value_name = "N|U", value_parser = parse_diag_type)]
    diag: Option<DiagType>,
}

impl TriangleFlags {
    /// Whether the user picked a triangle.
    pub fn is_chosen(&self) -> bool {
        self.uplo.is_some() || self.diag.is_some()
    }

    pub fn options(
        &self,
        compute: &ComputeFlags,
        storage: &StorageFlags,
    ) -> Result<(SolveOptions, SparseFormat), Failure> {
        let (_, format) = storage.choose(SpsmAlgorithm::ALL, |_, _| Ok(()))?;
        let options = SolveOptions::new().operation(compute.operation);
        let options = self.uplo.map_or(options, |uplo| options.fill_mode(uplo));
        Ok((self.diag.map_or(options, |diag| options.diag_type(diag)), format))
    }
}

/// Says which flags pick a triangle.
pub fn explain_solve_error(error: Error) -> Failure {
    match error {
        Error::BothTriangles => Failure::Operation(
            "A is not triangular: it has entries above and below its diagonal\n\
             help: --uplo L or --uplo U solves with that triangle alone, and ignores the other"
                .into(),
        ),
        _ => error.into(),
    }
}
