//! The solvers on threads: vector operations, factorisations, multigrid and the automatic choice.

mod amg;
mod automatic;
mod direct;
mod systems;
mod vectors;
