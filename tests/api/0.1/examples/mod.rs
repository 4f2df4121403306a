//! The release's examples, unchanged.

mod conjugate_gradients;
mod fuzz_a_solver;
mod gpu_conjugate_gradients;
mod pruned_layer;
mod single_cell;
