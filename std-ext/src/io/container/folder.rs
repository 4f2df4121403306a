//! A 10x Genomics folder, which holds a matrix beside its barcodes and features.

use std::io;
use std::path::{Path, PathBuf};

use super::Candidates;

/// The matrix in `folder`.
///
/// GEO puts a sample's name before `matrix.mtx`, and Cell Ranger 2 puts the file in a further
/// folder that is named after the genome.
pub(crate) fn matrix_in(folder: &Path) -> io::Result<PathBuf> {
    let list = |folder: &Path| -> io::Result<Vec<PathBuf>> {
        folder.read_dir()?.map(|entry| Ok(entry?.path())).collect()
    };
    let is_matrix = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        name.trim_end_matches(".gz").ends_with("matrix.mtx")
            && !name.starts_with("._")
            && !path.is_dir()
    };
    let (mut found, others): (Vec<_>, Vec<_>) = list(folder)?.into_iter().partition(is_matrix);
    if found.is_empty() {
        found.extend(
            others.iter().flat_map(|inner| list(inner).unwrap_or_default()).filter(is_matrix),
        );
    }
    found.sort();
    let mut all = Candidates::default();
    found
        .iter()
        .for_each(|path| all.push(&path.strip_prefix(folder).unwrap_or(path).to_string_lossy()));
    let reason = match &found[..] {
        [only] => return Ok(only.clone()),
        [] => "is a directory, and holds no matrix.mtx or matrix.mtx.gz".into(),
        _ => format!("is a directory with several matrices; name one of: {all}"),
    };
    Err(io::Error::new(io::ErrorKind::IsADirectory, reason))
}
