//! What the commands that compute share: their flags, their operands, and the way to a GPU.

mod arrays;
mod backend;
mod flags;
mod offload;
mod operation;
mod precision;
mod solver;
mod spgemm;
mod storage;
mod stored;
mod triangle;
mod whole;

pub use arrays::{filled, zeros};
pub use backend::{BackendFlag, gpu_config};
pub use flags::{ComputeFlags, parse_diag_type, parse_fill_mode, parse_operation, parse_scalar};
pub use offload::{Offload, Run};
pub use operation::{OperationFlags, check_overflow};
pub use precision::{Computation, Precision, scalar};
pub use solver::{AnySolver, SolverFlags, analyse};
pub use spgemm::{sparse_product, spgemm};
pub use storage::{StorageFlags, formats, parse_block};
pub use stored::{Stored, Widths, from_csr};
pub(crate) use stored::{any_width, in_widths};
pub use triangle::{TriangleFlags, explain_solve_error};
pub use whole::{Rearrangement, Whole};
