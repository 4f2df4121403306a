//! The reader that generated code holds while it makes a tensor from a file.

use std::any::Any;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use sparsely_std::mtx::Field;
use sparsely_std::tns::Tensor;
use sparsely_std::{Complex, FileError, FileErrorKind, FileFormat, Reader, Value};

use super::{OrExit, counted_from_one, duplicates};

/// The address of each reader. `newSparseTensor` gets other objects through the same parameter.
fn open_readers() -> MutexGuard<'static, Vec<usize>> {
    static LIVE: Mutex<Vec<usize>> = Mutex::new(Vec::new());
    LIVE.lock().unwrap_or_else(PoisonError::into_inner)
}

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
    pub fn new(path: &Path, expected: &[u64], value_type: u32) -> OrExit<Box<Self>> {
        let reader = super::open(path, header_error_message)?;
        let (rows, cols) = reader.shape();
        let shape = reader.tensor_shape().map_or(vec![rows, cols], Vec::from);
        let agrees = |(&expected, &size): (&u64, &u64)| expected == 0 || expected == size;
        if expected.len() != shape.len() || !expected.iter().zip(&shape).all(agrees) {
            let (shape, expected) = (format_shape(&shape, "0"), format_shape(expected, "?"));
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

    fn load<T: Value>(reader: Reader<'_>, path: &Path, pattern_value: T) -> OrExit<Box<Self>> {
        let is_pattern = reader.header().field() == Field::Pattern;
        let tensor: Tensor<T> = reader.load().map_err(|error| format!("Cannot read {error}"))?;
        let (shape, mut coordinates, mut values) = tensor.into_parts();
        if is_pattern {
            values.fill(pattern_value);
        }
        duplicates::sum(shape.len(), &mut coordinates, &mut values)
            .map_err(|why| cannot_read(path, &why))?;
        let reader =
            Box::new(Self { path: path.into(), shape, coordinates, values: Box::new(values) });
        open_readers().push(std::ptr::from_ref(&*reader).addr());
        Ok(reader)
    }

    pub fn is_live(reader: *const Self) -> bool {
        open_readers().contains(&reader.addr())
    }

    pub fn shape(&self) -> &[u64] {
        &self.shape
    }

    pub fn positions(&self) -> std::slice::ChunksExact<'_, u64> {
        self.coordinates.chunks_exact(self.shape.len())
    }

    /// A function from the number of an entry to its value, as a `V`.
    pub fn values<Loaded: Value, V: TryFrom<Loaded>>(&self) -> OrExit<impl Fn(usize) -> OrExit<V>> {
        let values = self.values.downcast_ref::<Vec<Loaded>>();
        let values = values.ok_or("the reader was created for another value type")?;
        Ok(|entry: usize| {
            let value = values[entry];
            V::try_from(value).map_err(|_| {
                let position = counted_from_one(self.positions().nth(entry).unwrap_or_default());
                let bits = 8 * size_of::<V>();
                format!("the value {value:?} at {position:?} does not fit {bits} bits")
            })
        })
    }

    /// Names the file in a fault.
    pub fn or_cannot_read<T>(&self, outcome: OrExit<T>) -> OrExit<T> {
        outcome.map_err(|why| cannot_read(&self.path, &why))
    }
}

impl Drop for TensorReader {
    fn drop(&mut self) {
        open_readers().retain(|&address| address != std::ptr::from_ref(self).addr());
    }
}

fn cannot_read(path: &Path, why: &str) -> String {
    format!("Cannot read {}: {why}", path.display())
}

fn header_error_message(error: &FileError) -> &'static str {
    if matches!(error.kind(), FileErrorKind::Io(_)) { "Cannot find file" } else { "Cannot read" }
}

/// A shape as MLIR spells it.
fn format_shape(shape: &[u64], zero: &str) -> String {
    let size = |&size: &u64| if size == 0 { zero.into() } else { size.to_string() };
    shape.iter().map(size).collect::<Vec<_>>().join("x")
}
