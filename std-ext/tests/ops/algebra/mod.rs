//! The everyday operations: against a dense model, on threads against `core`, and at the edges.

mod edges;
mod elements;
mod model;
mod small;
mod threads;
