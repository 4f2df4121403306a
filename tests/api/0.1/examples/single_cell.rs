//! Loads the first cells of a single-cell count matrix, which may have billions of entries.
//! Rows are genes and columns are cells, as in the `matrix.mtx.gz` of 10x Genomics.
//!
//! ```sh
//! cargo run --release -p sparsely-std --example single_cell matrix.mtx.gz 50000
//! ```

use std::error::Error;
use std::path::Path;

use sparsely_std::{CscVec, FileError, ReadOptions, Reader, Settings};

/// Six bytes for each entry, and offsets that count past 2³².
type Counts = CscVec<u16, u32, u64>;

/// The total count of every cell, in memory that does not depend on the number of entries.
fn depths(path: &Path, settings: &Settings) -> Result<Vec<u64>, FileError> {
    let reader = Reader::open(path, ReadOptions::new(), settings)?;
    let mut depths = vec![0; reader.shape().1 as usize];
    for batch in reader.batches::<u32, u32>()? {
        batch?.entries().for_each(|entry| depths[entry.col] += u64::from(entry.value));
    }
    Ok(depths)
}

/// The first `cells` columns. Reading twice keeps the peak memory close to their size.
fn first_cells(path: &Path, cells: u64, settings: &Settings) -> Result<Counts, FileError> {
    Reader::open(path, ReadOptions::new().cols(..cells).lean(true), settings)?.load()
}

fn main() -> Result<(), Box<dyn Error>> {
    let [_, path, cells] = &Vec::from_iter(std::env::args())[..] else {
        return Err("usage: single_cell FILE CELLS".into());
    };
    let (path, settings) = (Path::new(path), Settings::new());
    let depths = depths(path, &settings)?;
    println!("{} cells with {} counts", depths.len(), depths.iter().sum::<u64>());

    let counts = first_cells(path, cells.parse::<u64>()?.min(depths.len() as u64), &settings)?;
    let most = counts.pattern().lanes().map(|cell| cell.len()).max().unwrap_or(0);
    println!("kept {} cells, with up to {most} genes each", counts.shape().1);
    Ok(())
}

#[test]
fn sums_every_cell_and_keeps_the_first() {
    let text =
        "%%MatrixMarket matrix coordinate integer general\n4 3 4\n4 1 2\n1 1 5\n2 2 1\n3 3 9\n";
    let (file, settings) = (tempfile::NamedTempFile::new().unwrap(), Settings::new());
    std::fs::write(&file, text).unwrap();
    assert_eq!(depths(file.path(), &settings).unwrap(), [7, 1, 9]);
    assert_eq!(first_cells(file.path(), 2, &settings).unwrap().values(), [5, 2, 1]);
}
