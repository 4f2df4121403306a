//! The variable registry, and the sources of matrices other than Matrix Market.

mod binary;
mod env;
mod generate;
mod tns;
