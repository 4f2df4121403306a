//! What a name on the command line stands for: a file, a generator, or standard input.

use std::io;
use std::path::Path;

use sparsely_std::descriptor::MatrixInit;
use sparsely_std::{FileError, MatrixFactory, ReadOptions, Reader, Settings};

use crate::failure::Failure;

/// Whether `path` stands for standard input or output.
pub fn is_stdio(path: &Path) -> bool {
    path == Path::new("-")
}

pub fn open_reader(
    path: &Path,
    options: ReadOptions<'_>,
    settings: &Settings,
) -> Result<Reader<'static>, FileError> {
    match generator_named(path) {
        Some((init, factory)) => factory.open(init, options, settings),
        None if is_stdio(path) => Reader::new(io::stdin(), options, settings),
        None => Reader::open(path, options, settings),
    }
}

/// What messages call the input at `path`.
pub fn display_name(path: &Path) -> &Path {
    if is_stdio(path) { Path::new("<stdin>") } else { path }
}

/// Fails if more than one of `paths` is standard input.
pub fn check_one_stdin<'a>(paths: impl IntoIterator<Item = &'a Path>) -> Result<(), Failure> {
    match paths.into_iter().filter(|&path| is_stdio(path)).count() {
        0 | 1 => Ok(()),
        _ => Err(Failure::Usage("only one file can come from standard input".into())),
    }
}

/// The generator that a name such as `L2D:100x100` stands for, unless there is such a file.
fn generator_named(path: &Path) -> Option<(MatrixInit, MatrixFactory<'static>)> {
    let (name, sizes) = path.to_str()?.split_once(':')?;
    let sizes: Vec<usize> =
        sizes.split('x').map(|size| size.parse().ok()).collect::<Option<_>>()?;
    let (init, factory) = (name.parse().ok()?, MatrixFactory::new());
    let factory = match (init, &sizes[..]) {
        (MatrixInit::Random | MatrixInit::Zero, &[rows, cols]) => factory.shape((rows, cols)),
        (MatrixInit::Laplace2d, &[x, y]) => factory.grid([x, y, 1]),
        (MatrixInit::Laplace3d, &[x, y, z]) => factory.grid([x, y, z]),
        _ => return None,
    };
    (!path.exists()).then_some((init, factory))
}
