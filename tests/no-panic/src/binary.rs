//! rocALUTION's and `rocSPARSEIO`'s files, both ways.

use sparsely_core::binary::{FileKind, Record, Writer, write_rocalution, write_rocalution_vector};
use sparsely_core::{CooRef, CscRef, CsrRef, DenseRef, EllRef, HybRef, Index, Value};

use crate::{Sink, any, drain, keep};

pub fn all<T: Value, I: Index>() {
    let (medium, record): (&mut &[u8], &Record) = any();
    keep!(FileKind::recognise(any()), Record::first(medium), record.next(medium));
    keep!(record.name(medium, any()), record.count(medium), record.value_type());
    keep!(record.entries::<T, _>(*medium).map(drain));

    let csr: &CsrRef<'_, T, I> = any();
    keep!(write_rocalution(any::<Sink>(), csr, any()));
    keep!(write_rocalution_vector(any::<Sink>(), any::<&[T]>(), any()));

    let mut writer = Writer::new(any::<Sink>()).wide_indices(any()).base(any());
    keep!(
        writer.vector::<T>(any(), any()),
        writer.record(any(), csr),
        writer.record(any(), any::<&CscRef<'_, T, I>>()),
        writer.record(any(), any::<&CooRef<'_, T, I>>()),
        writer.record(any(), any::<&EllRef<'_, T, I>>()),
        writer.record(any(), any::<&HybRef<'_, T, I>>()),
        writer.record(any(), any::<&DenseRef<'_, T>>()),
        writer.diagonals(any(), csr),
        writer.blocks(any(), csr, any(), any()),
        writer.diagonal_first(any(), csr),
    );
}
