//! What `sparse_tensor.new` calls when it is lowered with `enable-runtime-library=true`.
//!
//! The tensor is then an object of MLIR's runtime, whose `newSparseTensor` would take our reader
//! for its own. Ours calls that function to make an empty tensor, and inserts the entries.

use std::ffi::c_void;
use std::ptr;

use sparsely_std::{Complex, Value};

use super::levels::{Entries, Level};
use super::memref::{Element, Memref};
use super::reader::TensorReader;
use super::upstream::Upstream;
use super::{OrExit, or_exit, required, wrong_version};

type Words = *const Memref<u64>;
type Tensor = *mut c_void;
type NewTensor = unsafe extern "C" fn(
    Words,
    Words,
    Words,
    Words,
    Words,
    u32,
    u32,
    u32,
    u32,
    *mut c_void,
) -> Tensor;

// MLIR's `Action`, and the bits of its `LevelType`.
const EMPTY: u32 = 0;
const FROM_READER: u32 = 1;
const DENSE: u64 = 0x1_0000;
const COMPRESSED: u64 = 0x4_0000 | 0x10_0000;
const NOT_UNIQUE: u64 = 1;

#[unsafe(no_mangle)]
unsafe extern "C" fn _mlir_ciface_newSparseTensor(
    dim_sizes: Words,
    lvl_sizes: Words,
    lvl_types: Words,
    dim2lvl: Words,
    lvl2dim: Words,
    position_type: u32,
    coordinate_type: u32,
    value_type: u32,
    action: u32,
    source: *mut c_void,
) -> Tensor {
    let upstream = or_exit(Upstream::find());
    // SAFETY: it is this function's own type.
    let new: NewTensor = or_exit(unsafe { upstream.function("_mlir_ciface_newSparseTensor") });
    let (p, c, v) = (position_type, coordinate_type, value_type);
    // SAFETY: these are the caller's arguments, and an empty tensor needs no source.
    let new = |action, source| unsafe {
        new(dim_sizes, lvl_sizes, lvl_types, dim2lvl, lvl2dim, p, c, v, action, source)
    };
    if !TensorReader::is_live(source.cast()) {
        return new(action, source);
    }
    if action != FROM_READER {
        super::exit(&wrong_version(&format!("newSparseTensor got a reader for action {action}")));
    }
    // SAFETY: the reader is live, and in the versions that get here both memrefs are of words.
    let (reader, [dim2lvl, lvl_types]) = unsafe {
        (
            &*source.cast::<TensorReader>(),
            [dim2lvl, lvl_types].map(|words| required(words.as_ref()).to_vec()),
        )
    };
    let read = || {
        let entries =
            Entries::sorted(&Level::decode_all(&dim2lvl, reader.shape())?, reader.positions())?;
        check_widths(&entries, &lvl_types, position_type, coordinate_type)?;
        let filling =
            TensorBuilder { upstream, reader, entries, tensor: new(EMPTY, ptr::null_mut()) };
        // The numbers of MLIR's `PrimaryType`.
        match value_type {
            1 => filling.insert::<f64, f64>("F64"),
            2 => filling.insert::<f32, f32>("F32"),
            5 => filling.insert::<i64, i64>("I64"),
            6 => filling.insert::<i64, i32>("I32"),
            7 => filling.insert::<i64, i16>("I16"),
            8 => filling.insert::<i64, i8>("I8"),
            9 => filling.insert::<Complex<f64>, Complex<f64>>("C64"),
            10 => filling.insert::<Complex<f32>, Complex<f32>>("C32"),
            _ => Err(format!("sparsely does not have the element type {value_type}")),
        }
    };
    or_exit(reader.or_cannot_read(read()))
}

/// Fails where the runtime, unless it is built with assertions, would cut a number short.
fn check_widths(
    entries: &Entries,
    types: &[u64],
    position_type: u32,
    coordinate_type: u32,
) -> OrExit<()> {
    let check = |what: &str, number: u64, overhead_type: u32| {
        // MLIR's `OverheadType`: index, and then 64, 32, 16 and 8 bits.
        let bits = 64 >> (overhead_type.clamp(1, 4) - 1);
        match number.checked_shr(bits) {
            Some(1..) => Err(format!("the {what} {number} does not fit {bits} bits")),
            _ => Ok(()),
        }
    };
    let mut unique = true;
    for (level, &kind) in types.iter().enumerate() {
        unique &= kind & NOT_UNIQUE == 0;
        if kind & DENSE == 0 {
            let largest = entries.iter().filter_map(|(at, _)| at.get(level)).max();
            check("coordinate", largest.copied().unwrap_or(0), coordinate_type)?;
        }
        if kind & COMPRESSED != 0 {
            let stored = if unique { entries.distinct(level) } else { entries.iter().len() };
            check("position", stored as u64, position_type)?;
        }
    }
    Ok(())
}

/// An empty tensor of the runtime's, and what goes into it.
struct TensorBuilder<'a> {
    upstream: Upstream,
    reader: &'a TensorReader,
    entries: Entries,
    tensor: Tensor,
}

impl TensorBuilder<'_> {
    /// `V` is the tensor's value type, and `suffix` the runtime's name for that.
    fn insert<Loaded: Value, V: TryFrom<Loaded>>(&self, suffix: &str) -> OrExit<Tensor> {
        type Insert<V> = unsafe extern "C" fn(Tensor, &Memref<u64>, &Element<V>);
        // SAFETY: these are the types in `SparseTensorRuntime.h`.
        let (insert, end): (Insert<V>, unsafe extern "C" fn(Tensor)) = unsafe {
            (
                self.upstream.function(&format!("_mlir_ciface_lexInsert{suffix}"))?,
                self.upstream.function("endLexInsert")?,
            )
        };
        let value = self.reader.values::<Loaded, V>()?;
        for (coordinates, entry) in self.entries.iter() {
            let value = value(entry)?;
            // SAFETY: the entries ascend and lie within the levels, and the runtime only reads both.
            unsafe {
                insert(self.tensor, &Memref::borrowing(coordinates), &Element::borrowing(&value));
            }
        }
        // SAFETY: the tensor is the runtime's.
        unsafe { end(self.tensor) };
        Ok(self.tensor)
    }
}
