//! What the user docs of release 0.1 show. It only has to compile, and must not be edited.

#![allow(unused, clippy::all, reason = "this code is frozen, and never runs")]

mod examples;
#[path = "embedded/layer.rs"]
mod layer;
mod names;
#[path = "embedded/plate.rs"]
mod plate;
mod snippets;
mod stand_ins;

type Outcome = Result<(), Box<dyn std::error::Error>>;

fn main() {}
