//! Each rank reads one part of the file, and sends each entry to the rank that owns its row.

use std::error::Error;
use std::ops::Range;
use std::path::Path;

use mpi::Count;
use mpi::collective::SystemOperation;
use mpi::datatype::{Partition, PartitionMut};
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, CommunicatorCollectives, Equivalence};
use sparsely_std::{Assembly, CooVec, CsrVec, Entry, PartTally, ReadOptions, Reader, Settings};

/// The rows that `rank` owns of a matrix with `size` rows.
pub fn share(size: usize, rank: usize, ranks: usize) -> Range<usize> {
    let each = size.div_ceil(ranks);
    size.min(rank * each)..size.min((rank + 1) * each)
}

/// Where each rank's elements start, when they follow each other.
pub fn starts(counts: &[Count]) -> Vec<Count> {
    counts.iter().scan(0, |sum, count| Some(std::mem::replace(sum, *sum + count))).collect()
}

/// This rank's rows, with all their columns.
pub fn own_rows(path: &Path, world: &SimpleCommunicator) -> Result<CsrVec<f64>, Box<dyn Error>> {
    let (rank, ranks) = (world.rank() as usize, world.size() as usize);
    let reader = Reader::open(path, ReadOptions::new(), &Settings::new())?;
    let header = reader.header();
    let part = reader.part::<f64, u32>(rank as u64, ranks as u64)?;
    combined(part.tally, world).check(&header)?;
    let (size, cols) = part.entries.shape();
    if size != cols {
        return Err(sparsely_std::Error::NotSquare.into());
    }

    let owner = |entry: &Entry<f64>| entry.row / size.div_ceil(ranks);
    let mut entries: Vec<_> = part.entries.entries().collect();
    entries.sort_by_key(owner);
    let (mut sent, mut received): (Vec<Count>, Vec<Count>) = (vec![0; ranks], vec![0; ranks]);
    entries.iter().for_each(|entry| sent[owner(entry)] += 1);
    world.all_to_all_into(&sent[..], &mut received[..]);

    let counts = (&sent[..], &received[..]);
    let rows = exchange(entries.iter().map(|entry| entry.row as u32), counts, world);
    let cols = exchange(entries.iter().map(|entry| entry.col as u32), counts, world);
    let values = exchange(entries.iter().map(|entry| entry.value), counts, world);

    let own = share(size, rank, ranks);
    let mut matrix = CooVec::<f64>::empty((own.len(), size));
    for ((row, col), value) in rows.into_iter().zip(cols).zip(values) {
        matrix.push(row as usize - own.start, col as usize, value)?;
    }
    Ok(Assembly::new().assemble(&matrix)?)
}

/// The tally of the whole file.
fn combined(own: PartTally, world: &SimpleCommunicator) -> PartTally {
    let (own, mut sums) = ([own.stored, own.below.into(), own.above.into()], [0u64; 3]);
    world.all_reduce_into(&own[..], &mut sums[..], SystemOperation::sum());
    PartTally { stored: sums[0], below: sums[1] > 0, above: sums[2] > 0 }
}

fn exchange<T: Equivalence + Default + Clone>(
    items: impl Iterator<Item = T>,
    (sent, received): (&[Count], &[Count]),
    world: &SimpleCommunicator,
) -> Vec<T> {
    let outgoing: Vec<T> = items.collect();
    let mut incoming = vec![T::default(); received.iter().sum::<Count>() as usize];
    world.all_to_all_varcount_into(
        &Partition::new(&outgoing[..], sent, starts(sent)),
        &mut PartitionMut::new(&mut incoming[..], received, starts(received)),
    );
    incoming
}
