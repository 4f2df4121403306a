//! A use of each name that the manual shows in its prose and tables, with one module for each page.

mod descriptors;
mod environment;
mod files;
mod firmware;
mod fuzzing;
mod gpu;
mod operations;
