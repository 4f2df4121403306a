//! Well-known formats that are not read, and how to get a matrix out of each.

use crate::io::import::{is_natural, natural, spelling};
use crate::io::source::lines::{Lines, words};
use crate::mtx::Place;
use crate::{FileError, FileErrorKind};

const FROM_MATLAB: &str = "in MATLAB or Octave, `[i, j, v] = find(A); writematrix([i j v; size(A) 0], \
    'a.csv')` writes triplets; in Python, pass the matrix from `scipy.io.loadmat` to `scipy.io.mmwrite`";
const FROM_HDF5: &str = "load it in Python with h5py, `anndata.read_h5ad` or `scanpy.read_10x_h5`, \
    and pass the matrix to `scipy.sparse.save_npz`";
const FROM_PYTHON: &str =
    "load it in Python, and pass the matrix to `scipy.sparse.save_npz` or `numpy.save`";
const FROM_R: &str = "load it in R, and pass the matrix to `Matrix::writeMM`";
const AS_CSV: &str = "save it as CSV";

/// The first bytes of each format, its name, and the way out.
const SIGNATURES: [(&[u8], &str, &str); 15] = [
    (b"MATLAB 5.0 MAT-file", "a MATLAB file", FROM_MATLAB),
    (
        b"MATLAB 7.3 MAT-file",
        "a MATLAB file in HDF5",
        "in MATLAB, `[i, j, v] = find(A); \
        writematrix([i j v; size(A) 0], 'a.csv')` writes triplets",
    ),
    (
        b"# Created by Octave",
        "an Octave file",
        "in Octave, `[i, j, v] = find(A); \
        dlmwrite('a.csv', [i j v; size(A) 0])` writes triplets",
    ),
    (b"\x89HDF\r\n\x1A\n", "an HDF5 file", FROM_HDF5),
    (b"CDF\x01", "a NetCDF file", FROM_PYTHON),
    (b"CDF\x02", "a NetCDF file", FROM_PYTHON),
    (b"\x80\x04\x95", "a Python pickle", FROM_PYTHON),
    (b"\x80\x05\x95", "a Python pickle", FROM_PYTHON),
    (b"RDX2\n", "an R data file", FROM_R),
    (b"RDX3\n", "an R data file", FROM_R),
    (b"X\n\0\0\0", "an R data file", FROM_R),
    (b"\0\x12\x7B\x50", "a PETSc binary file", "view it with `PETSC_VIEWER_ASCII_MATRIXMARKET`"),
    (b"%%NVAMGBin", "an AMGX binary file", "write it with `matrix_writer=matrixmarket`"),
    (b"PAR1\x15", "a Parquet file", AS_CSV),
    (b"\xD0\xCF\x11\xE0", "an Excel workbook or other Office file", AS_CSV),
];

fn refusal(format: &'static str, export: &'static str) -> FileError {
    FileError::from(FileErrorKind::Foreign { format, export }).at(Place::START)
}

/// The error for a file whose first bytes show its format.
pub(crate) fn by_signature(start: &[u8]) -> Option<FileError> {
    let known = SIGNATURES.iter().find(|(signature, ..)| start.starts_with(signature));
    known.map(|&(_, format, export)| refusal(format, export))
}

/// The error for a zip archive with a member at `path`, if that makes it another program's file.
#[cfg(feature = "zip")]
pub(crate) fn by_member(path: &str) -> Option<FileError> {
    match path {
        "xl/workbook.xml" => Some(refusal("an Excel workbook", AS_CSV)),
        _ if path.ends_with("/data.pkl") => Some(refusal("a PyTorch file", FROM_PYTHON)),
        _ => None,
    }
}

/// The error for text without a banner, of which these are the first `lines`.
pub(crate) fn by_lines(lines: &Lines, is_whole: bool) -> Option<FileError> {
    if is_abaqus(lines.clone())? {
        Some(abaqus())
    } else if is_metis(lines.clone(), is_whole)? {
        let export = "for a graph without weights, `awk '!/^%/ && n++ { for (k = 1; k <= NF; k++) \
            print n - 1, $k }'` writes an edge list";
        Some(refusal("a METIS graph", export))
    } else {
        None
    }
}

pub(crate) fn abaqus() -> FileError {
    let export = "`*MATRIX OUTPUT, FORMAT=COORDINATE` writes triplets";
    refusal(
        "Abaqus's matrix input, with a node and a degree of freedom for each row and column",
        export,
    )
}

/// Whether these fields are a node and a degree of freedom, twice, and a value.
pub(crate) fn is_abaqus_entry(fields: &[&[u8]]) -> bool {
    // Internal nodes are negative.
    let is_node = |word: &[u8]| is_natural(word.strip_prefix(b"-").unwrap_or(word));
    let is_freedom = |word| natural(word).is_ok_and(|freedom| (1..100).contains(&freedom));
    matches!(*fields, [a, i, b, j, value] if is_node(a) && is_node(b) && is_freedom(i) && is_freedom(j)
        && value.contains(&b'.') && spelling(value).is_ok())
}

fn is_abaqus(mut lines: Lines) -> Option<bool> {
    let mut is_any = false;
    while lines.advance_to_data(b"*").ok()? {
        let fields = lines.text().split(|byte| matches!(byte, b',' | b' ' | b'\t'));
        if !is_abaqus_entry(&Vec::from_iter(fields.filter(|field| !field.is_empty()))) {
            return Some(false);
        }
        is_any = true;
    }
    Some(is_any)
}

/// The counts of vertices and edges, perhaps a code for weights, and a line for each vertex.
fn is_metis(mut lines: Lines, is_whole: bool) -> Option<bool> {
    let naturals = |lines: &Lines| -> Option<Vec<u64>> {
        words(lines.text()).map(|word| natural(word).ok()).collect()
    };
    lines.advance_to_data(b"%").ok()?;
    let [vertices, edges, ref codes @ ..] = naturals(&lines)?[..] else { return None };
    let (code, constraints) = (*codes.first().unwrap_or(&0), *codes.get(1).unwrap_or(&1));
    if codes.len() > 2 || ![0, 1, 10, 11, 100, 101, 110, 111].contains(&code) {
        return None;
    }
    let (mut seen, mut total, mut lengths) = (0, 0, Vec::new());
    while lines.advance().ok()? {
        if !lines.text().starts_with(b"%") {
            let len = naturals(&lines)?.len() as u64;
            (seen, total) = (seen + u64::from(len > 0), total + u128::from(len));
            lengths.push(len);
        }
    }
    let weights = u128::from(code / 100) + u128::from(code / 10 % 10) * u128::from(constraints);
    let neighbours = 2 * u128::from(edges) * u128::from(1 + code % 10);
    let expected = weights.saturating_mul(vertices.into()).saturating_add(neighbours);
    lengths.retain(|&len| len > 0);
    lengths.dedup();
    Some(
        seen > 0
            && seen <= vertices
            && if is_whole { total == expected } else { lengths.len() > 2 },
    )
}
