//! The reader's symbols. With `enable-runtime-library=false`, `sparse_tensor.new` calls no others.

use std::ffi::c_char;

use sparsely_std::{Complex, Value};

use super::levels::Level;
use super::memref::Memref;
use super::reader::TensorReader;
use super::{OrExit, exit, or_exit, required, variable, wrong_version};
use crate::hosted::text;

/// Stores the values and the level coordinates entry by entry, and says whether they are sorted.
fn store<Loaded: Value, V: Copy + TryFrom<Loaded>, C: Copy + TryFrom<u64>>(
    reader: &TensorReader,
    dim2lvl: &Memref<u64>,
    coordinates: &Memref<C>,
    values: &Memref<V>,
) -> OrExit<bool> {
    let len = reader.positions().len();
    values.fill(len, (0..len).map(reader.values::<Loaded, V>()?))?;
    let levels = Level::decode_all(&dim2lvl.to_vec(), reader.shape())?;
    let stored = |position| levels.iter().map(move |level| level.of(position));
    let narrow = |coordinate| {
        C::try_from(coordinate).map_err(|_| {
            format!("the coordinate {coordinate} does not fit {} bits", 8 * size_of::<C>())
        })
    };
    coordinates.fill(len * levels.len(), reader.positions().flat_map(stored).map(narrow))?;
    Ok(reader.positions().is_sorted_by(|a, b| stored(a).le(stored(b))))
}

#[unsafe(no_mangle)]
pub extern "C" fn getTensorFilename(id: u64) -> *mut c_char {
    let path = variable("TENSOR", id);
    if path.is_null() {
        exit(&format!("Environment variable TENSOR{id} is not set"));
    }
    path
}

#[unsafe(no_mangle)]
unsafe extern "C" fn _mlir_ciface_createCheckedSparseTensorReader(
    path: *const c_char,
    shape: Option<&Memref<u64>>,
    value_type: u32,
) -> Box<TensorReader> {
    // SAFETY: the caller vouches for the string.
    let path = unsafe { text::path(path) }.map_err(|why| format!("Cannot find file (null): {why}"));
    or_exit(TensorReader::new(or_exit(path), &required(shape).to_vec(), value_type))
}

#[unsafe(no_mangle)]
extern "C" fn _mlir_ciface_getSparseTensorReaderDimSizes(
    sizes: Option<&mut std::mem::MaybeUninit<Memref<u64>>>,
    reader: Option<&TensorReader>,
) {
    // SAFETY: generated code reads the sizes before it deletes the reader.
    required(sizes).write(unsafe { Memref::borrowing(required(reader).shape()) });
}

#[unsafe(no_mangle)]
extern "C" fn getSparseTensorReaderNSE(reader: Option<&TensorReader>) -> u64 {
    required(reader).positions().len() as u64
}

#[unsafe(no_mangle)]
extern "C" fn delSparseTensorReader(_reader: Option<Box<TensorReader>>) {}

// LLVM 16 and 17 start or finish with one of these two, and would pass a reader between upstream's
// functions and ours.

#[unsafe(no_mangle)]
extern "C" fn createSparseTensorReader() {
    exit(&wrong_version("this program calls createSparseTensorReader"))
}

#[unsafe(no_mangle)]
extern "C" fn _mlir_ciface_newSparseTensorFromReader() {
    exit(&wrong_version("this program calls newSparseTensorFromReader"))
}

/// Exports `ReadToBuffers` for each coordinate type with each value type.
macro_rules! read_to_buffers {
    ([$($c:literal: $C:ty),+] $values:tt) => { $(read_to_buffers!($c: $C, $values);)+ };
    ($c:literal: $C:ty, [$($v:literal: $Loaded:ty => $V:ty),+]) => {$(
        const _: () = {
            #[unsafe(export_name = concat!("_mlir_ciface_getSparseTensorReaderReadToBuffers", $c, $v))]
            extern "C" fn read_to_buffers(
                reader: Option<&TensorReader>,
                dim2lvl: Option<&Memref<u64>>,
                _lvl2dim: Option<&Memref<u64>>,
                coordinates: Option<&Memref<$C>>,
                values: Option<&Memref<$V>>,
            ) -> bool {
                let reader = required(reader);
                let (coordinates, values) = (required(coordinates), required(values));
                let sorted = store::<$Loaded, $V, $C>(reader, required(dim2lvl), coordinates, values);
                or_exit(reader.or_cannot_read(sorted))
            }
        };
    )+};
}

read_to_buffers! {
    ["0": u64, "64": u64, "32": u32, "16": u16, "8": u8]
    [
        "F64": f64 => f64,
        "F32": f32 => f32,
        "I64": i64 => i64,
        "I32": i64 => i32,
        "I16": i64 => i16,
        "I8": i64 => i8,
        "C64": Complex<f64> => Complex<f64>,
        "C32": Complex<f32> => Complex<f32>
    ]
}
