//! What `sparse_tensor.new` calls when it is lowered with `enable-runtime-library=false`.

use std::any::Any;
use std::ffi::c_char;
use std::path::{Path, PathBuf};

use sparsely_std::mtx::Field;
use sparsely_std::tns::Tensor;
use sparsely_std::{Complex, FileError, FileErrorKind, FileFormat, Reader, Value};

use super::levels::Level;
use super::memref::Memref;
use super::{Fatal, exit, or_exit, variable};
use crate::hosted::text;

/// A whole tensor. Generated code allocates by the count of entries, and with mirror images only
/// the end of the file shows that.
pub struct TensorReader {
    path: PathBuf,
    shape: Vec<u64>,
    coordinates: Vec<u64>,
    /// A `Vec` of the value type asked for, or of `i64` for any integer.
    values: Box<dyn Any>,
}

impl TensorReader {
    fn new(path: &Path, expected: &[u64], value_type: u32) -> Fatal<Self> {
        let reader = super::open(path, header_complaint)?;
        let (rows, cols) = reader.shape();
        let shape = reader.tensor_shape().map_or(vec![rows, cols], Vec::from);
        let agrees = |(&expected, &size): (&u64, &u64)| expected == 0 || expected == size;
        if expected.len() != shape.len() || !expected.iter().zip(&shape).all(agrees) {
            let (shape, expected) = (spelt(&shape, "0"), spelt(expected, "?"));
            let path = path.display();
            return Err(format!(
                "Dimension size mismatch in {path}: it is {shape}, not {expected}"
            ));
        }

        let field = reader.header().field();
        let declares_reals =
            field == Field::Real && reader.format() == Some(FileFormat::MatrixMarket);
        let refuse = |why: &str| {
            let path = path.display();
            Err(format!(
                "Tensor element type {value_type} not compatible with values in file {path}: {why}"
            ))
        };
        // The numbers of MLIR's `PrimaryType`. Its pattern entries are 1 + 1i in a complex type.
        match value_type {
            9 => Self::load(reader, path, Complex::new(1.0f64, 1.0)),
            10 => Self::load(reader, path, Complex::new(1.0f32, 1.0)),
            1..=8 if field == Field::Complex => refuse("they are complex"),
            1 => Self::load(reader, path, 1.0f64),
            2 => Self::load(reader, path, 1.0f32),
            5..=8 if declares_reals => refuse("they are real"),
            5..=8 => Self::load(reader, path, 1i64),
            _ => refuse("sparsely does not have that type"),
        }
    }

    fn load<T: Value>(reader: Reader<'_>, path: &Path, pattern_value: T) -> Fatal<Self> {
        let is_pattern = reader.header().field() == Field::Pattern;
        let tensor: Tensor<T> = reader.load().map_err(|error| format!("Cannot read {error}"))?;
        let (shape, coordinates, mut values) = tensor.into_parts();
        if is_pattern {
            values.fill(pattern_value);
        }
        Ok(Self { path: path.into(), shape, coordinates, values: Box::new(values) })
    }

    fn positions(&self) -> std::slice::ChunksExact<'_, u64> {
        self.coordinates.chunks_exact(self.shape.len())
    }

    /// Stores the level coordinates entry by entry, and says whether they are sorted.
    fn store_coordinates<C>(&self, dim2lvl: &Memref<u64>, buffer: &Memref<C>) -> Fatal<bool>
    where
        C: Copy + TryFrom<u64>,
    {
        let decode = |word| Level::decode(word, self.shape.len());
        let levels = dim2lvl.to_vec().into_iter().map(decode).collect::<Fatal<Vec<_>>>()?;
        let stored = |position| levels.iter().map(move |level| level.of(position));
        let narrow = |coordinate| {
            C::try_from(coordinate).map_err(|_| {
                format!("the coordinate {coordinate} does not fit {} bits", 8 * size_of::<C>())
            })
        };
        let len = self.positions().len() * levels.len();
        buffer.fill(len, self.positions().flat_map(stored).map(narrow))?;
        Ok(self.positions().is_sorted_by(|a, b| stored(a).le(stored(b))))
    }

    fn store_values<Loaded: Value, V>(&self, buffer: &Memref<V>) -> Fatal<()>
    where
        V: Copy + TryFrom<Loaded>,
    {
        let values = self.values.downcast_ref::<Vec<Loaded>>();
        let values = values.ok_or("the reader was created for another value type")?;
        let narrow = |(&value, position): (&Loaded, &[u64])| {
            V::try_from(value).map_err(|_| {
                let position: Vec<_> = position.iter().map(|index| index + 1).collect();
                format!(
                    "the value {value:?} at {position:?} does not fit {} bits",
                    8 * size_of::<V>()
                )
            })
        };
        buffer.fill(values.len(), values.iter().zip(self.positions()).map(narrow))
    }
}

fn header_complaint(error: &FileError) -> &'static str {
    if matches!(error.kind(), FileErrorKind::Io(_)) { "Cannot find file" } else { "Cannot read" }
}

/// A shape as MLIR spells it.
fn spelt(shape: &[u64], zero: &str) -> String {
    let size = |&size: &u64| if size == 0 { zero.into() } else { size.to_string() };
    shape.iter().map(size).collect::<Vec<_>>().join("x")
}

fn required<T>(argument: Option<T>) -> T {
    argument.unwrap_or_else(|| exit("Cannot use a null reader or memref"))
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
    Box::new(or_exit(TensorReader::new(or_exit(path), &required(shape).to_vec(), value_type)))
}

#[unsafe(no_mangle)]
extern "C" fn _mlir_ciface_getSparseTensorReaderDimSizes(
    sizes: Option<&mut std::mem::MaybeUninit<Memref<u64>>>,
    reader: Option<&mut TensorReader>,
) {
    // SAFETY: generated code reads the sizes before it deletes the reader.
    required(sizes).write(unsafe { Memref::viewing(&mut required(reader).shape) });
}

#[unsafe(no_mangle)]
extern "C" fn getSparseTensorReaderNSE(reader: Option<&TensorReader>) -> u64 {
    required(reader).positions().len() as u64
}

#[unsafe(no_mangle)]
extern "C" fn delSparseTensorReader(_reader: Option<Box<TensorReader>>) {}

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
                let sorted = reader
                    .store_values::<$Loaded, $V>(required(values))
                    .and_then(|()| reader.store_coordinates(required(dim2lvl), required(coordinates)));
                or_exit(sorted.map_err(|why| format!("Cannot read {}: {why}", reader.path.display())))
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
