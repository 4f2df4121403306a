//! `P A Pᵀ = L D Lᴴ` without pivoting, in three steps: analyse, factor and solve.

mod analysis;
mod column;
mod factor;
mod regularisation;
mod solve;
mod tree;

pub use analysis::{LdltAnalysis, LdltSizes};
pub use factor::{Inertia, Ldlt};
pub use regularisation::{Regularisation, Sign};
pub use tree::EliminationTree;
