//! From a path, any [`Read`] or a generator to a matrix.

mod batches;
mod binary;
mod bulk;
mod entry_stream;
mod factory;
mod listed;
mod load;
mod open;
mod options;
mod part;
mod recognise;
mod selection;
mod sorted;
mod stored;
mod tensor;
mod text;

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

pub use batches::Batches;
pub use factory::MatrixFactory;
pub use load::Load;
pub use options::ReadOptions;
pub use part::{Part, PartTally};

use self::listed::Listed;
use self::selection::Selection;
use crate::binary::Record;
use crate::generate::Generator;
use crate::io::container::{Wrapping, matrix_in};
use crate::io::import::Imported;
use crate::io::mtx::{Collector, Comments, Preamble};
use crate::io::source::input::{Input, metered};
use crate::io::source::plain_file::PlainFile;
use crate::mtx::Header;
use crate::{Container, FileError, FileFormat, Settings};

/// Loads the matrix at `path`, with its symmetry expanded.
///
/// ```no_run
/// let a: sparsely_std::CsrVec<f64> = sparsely_std::load("matrix.mtx.gz")?;
/// # Ok::<(), sparsely_std::FileError>(())
/// ```
///
/// # Errors
/// As [`Reader::open`] and [`Reader::load`].
pub fn load<M: Load>(path: impl AsRef<Path>) -> Result<M, FileError> {
    Reader::open(path, ReadOptions::new().plain_vector(M::IS_VECTOR), &Settings::new())?.load()
}

/// Loads the matrix that `source` holds, with its symmetry expanded.
///
/// ```
/// let text = "%%MatrixMarket matrix coordinate real symmetric\n2 2 1\n2 1 0.5\n";
/// let a: sparsely_std::CsrVec<f32> = sparsely_std::load_from(text.as_bytes())?;
/// assert_eq!(a.values(), [0.5, 0.5]);
/// # Ok::<(), sparsely_std::FileError>(())
/// ```
///
/// # Errors
/// As [`Reader::new`] and [`Reader::load`].
pub fn load_from<M: Load>(source: impl Read) -> Result<M, FileError> {
    Reader::new(source, ReadOptions::new().plain_vector(M::IS_VECTOR), &Settings::new())?.load()
}

/// A source whose header has been read, so that the types of the matrix can be chosen to suit it.
///
/// Every [`FileFormat`] and [`Container`] is recognised by content, but for a
/// [plain tensor](ReadOptions::plain_tensor) and other [text](ReadOptions::text) without a banner.
/// A source need not be [`Send`], so a reader stays on the thread that opened it.
#[derive(Debug)]
pub struct Reader<'a> {
    body: Body<'a>,
    header: Header,
    selection: Selection,
    wrapping: Wrapping,
    right_hand_side: Option<Imported>,
    /// The file as it was before it was unwrapped, if it can be read again.
    origin: Option<PlainFile>,
    options: ReadOptions<'static>,
    settings: Settings,
    path: Option<PathBuf>,
}

#[derive(Debug)]
enum Body<'a> {
    Text(Box<Preamble<'a>>),
    Listed(Listed),
}

impl<'a> Reader<'a> {
    /// Reads the header of the file at `path`, or of the matrix in a 10x Genomics folder.
    ///
    /// # Errors
    /// The file cannot be read, its header is refused, or it lacks what the options ask for.
    pub fn open(
        path: impl AsRef<Path>,
        options: ReadOptions<'_>,
        settings: &Settings,
    ) -> Result<Self, FileError> {
        let path = path.as_ref();
        let unreadable = |error: io::Error| name(error.into(), Some(path), None);
        let input = match Input::open(path, settings) {
            Err(_) if path.is_dir() => {
                return Self::open(matrix_in(path).map_err(unreadable)?, options, settings);
            }
            input => input.map_err(unreadable)?,
        };
        let origin = input.as_file().cloned();
        let reader = Self::start(input, Some(path), options, settings);
        reader.map_err(|error| name(error, Some(path), origin.as_ref()))
    }

    /// Reads the header from `source`, which needs no buffer of its own.
    ///
    /// Only Matrix Market is read once and in order. So from a stream, as from a container, a large
    /// file of any other format is first copied to a temporary file.
    ///
    /// # Errors
    /// As [`open`](Self::open).
    pub fn new(
        source: impl Read + 'a,
        options: ReadOptions<'_>,
        settings: &Settings,
    ) -> Result<Self, FileError> {
        Self::start(Input::Stream(metered(source, None, settings)), None, options, settings)
    }

    /// Reads from a generator, as if from a file of real numbers.
    ///
    /// # Errors
    /// The options ask for rows or columns that it lacks.
    pub fn generate(
        generator: Generator,
        options: ReadOptions<'_>,
        settings: &Settings,
    ) -> Result<Self, FileError> {
        Self::of(Body::Listed(Listed::Generated(generator)), options, settings)
    }

    /// The header of the source, in Matrix Market's terms.
    pub fn header(&self) -> Header {
        self.header
    }

    /// The shape of what is read, after the options' ranges and operation.
    pub fn shape(&self) -> (u64, u64) {
        self.selection.shape()
    }

    /// The sizes of a FROSTT tensor. Unless its rank is 1 or 2, it loads only as a
    /// [`Tensor`](crate::tns::Tensor), and the header has its first two sizes.
    pub fn tensor_shape(&self) -> Option<&[u64]> {
        if let Listed::Tensor(tensor) = self.listed()? { Some(&tensor.shape) } else { None }
    }

    /// The format; `None` for a generator.
    pub fn format(&self) -> Option<FileFormat> {
        self.listed().map_or(Some(FileFormat::MatrixMarket), Listed::format)
    }

    /// The containers around it, from the outside in.
    pub fn containers(&self) -> &[Container] {
        &self.wrapping.layers
    }

    /// The path of the member, if it is in an archive.
    pub fn member(&self) -> Option<&str> {
        self.wrapping.member.as_deref()
    }

    /// The record of a binary file, with its name.
    pub fn record(&self) -> Option<(&str, &Record)> {
        let Listed::Binary(binary) = self.listed()? else { return None };
        Some((&binary.name, &binary.record))
    }

    /// The right-hand side that follows the entries of an AMGX system, as a source of its own.
    ///
    /// ```
    /// use sparsely_std::{ReadOptions, Reader, Settings};
    ///
    /// let text = "%%MatrixMarket matrix coordinate real general\n%%AMGX rhs\n1 1 1\n1 1 2\n7\n";
    /// let system = Reader::new(text.as_bytes(), ReadOptions::new(), &Settings::new())?;
    /// let b: Option<Vec<f64>> = system.right_hand_side().map(Reader::load).transpose()?;
    /// assert_eq!(b, Some(vec![7.0]));
    /// # Ok::<(), sparsely_std::FileError>(())
    /// ```
    pub fn right_hand_side(&self) -> Option<Reader<'static>> {
        let rounding = self.options.parse.get_rounding();
        let vector = self.right_hand_side.clone()?.with_rounding(rounding);
        let reader =
            Reader::of(Body::Listed(Listed::Imported(vector)), ReadOptions::new(), &self.settings);
        Some(Reader { path: self.path.clone(), origin: self.origin.clone(), ..reader.ok()? })
    }

    /// The [kept](ReadOptions::keep_comments) comments so far, each with a newline but without its
    /// mark. Those among the entries of Matrix Market text have not been read yet.
    pub fn comments(&self) -> &[u8] {
        match (&self.body, self.listed()) {
            (Body::Text(preamble), _) => preamble.comments.as_ref().map_or(&[], |kept| &kept.text),
            (_, Some(Listed::Tensor(tensor))) => &tensor.comments,
            (_, Some(Listed::Imported(imported))) => &imported.comments,
            _ => &[],
        }
    }

    /// Takes the kept comments away. Those among the entries are added as the entries are read.
    ///
    /// ```
    /// use sparsely_std::{CooVec, ReadOptions, Reader, Settings};
    ///
    /// let text = "%%MatrixMarket matrix array real general\n%early\n1 1\n5 %late\n";
    /// let options = ReadOptions::new().keep_comments(true);
    /// let mut reader = Reader::new(text.as_bytes(), options, &Settings::new())?;
    /// let comments = reader.take_comments();
    /// let _: CooVec<f64> = reader.load()?;
    /// assert_eq!(comments.into_bytes(), b"early\nlate\n");
    /// # Ok::<(), sparsely_std::FileError>(())
    /// ```
    pub fn take_comments(&mut self) -> Comments {
        let whole = |text| Comments(Arc::new(Collector::of(text).into()));
        let comments = match &mut self.body {
            Body::Text(preamble) => preamble.take_comments(),
            Body::Listed(Listed::Tensor(tensor)) => {
                Some(whole(Arc::unwrap_or_clone(std::mem::take(&mut tensor.comments))))
            }
            Body::Listed(Listed::Imported(imported)) => {
                Some(whole(Rc::unwrap_or_clone(std::mem::take(&mut imported.comments))))
            }
            Body::Listed(_) => None,
        };
        comments.unwrap_or_else(|| whole(Vec::new()))
    }

    /// Reads the rest of the source into a matrix.
    ///
    /// # Errors
    /// It cannot be read or is refused, or the matrix does not fit its types or the memory.
    pub fn load<M: Load>(self) -> Result<M, FileError> {
        self.named(M::load)
    }

    fn listed(&self) -> Option<&Listed> {
        if let Body::Listed(listed) = &self.body { Some(listed) } else { None }
    }

    fn named<R>(mut self, work: impl FnOnce(Self) -> Result<R, FileError>) -> Result<R, FileError> {
        let (path, origin) = (self.path.take(), self.origin.clone());
        self.settings = self.settings.for_job();
        work(self).map_err(|error| name(error, path.as_deref(), origin.as_ref()))
    }
}

/// Names the file. If the file changed while it was read, that replaces the decoder's error.
fn name(error: FileError, path: Option<&Path>, origin: Option<&PlainFile>) -> FileError {
    let error = origin.and_then(|file| file.check_unchanged().err()).map_or(error, FileError::from);
    path.into_iter().fold(error, FileError::in_file)
}
