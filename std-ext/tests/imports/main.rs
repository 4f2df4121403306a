//! The formats of other programs, and text without a banner.

mod harwell_boeing;
mod numpy;
mod systems;
mod tables;

use sparsely_std::{Complex, DenseVec, FileError, ReadOptions, Reader, Settings};

const PLAIN: ReadOptions<'_> = ReadOptions::new();

fn open<'a>(file: &'a [u8], options: ReadOptions<'_>) -> Result<Reader<'a>, FileError> {
    Reader::new(file, options, &Settings::new())
}

/// The elements of a file, with `;` between the rows, or else its error.
fn read(file: impl AsRef<[u8]>, options: ReadOptions<'_>) -> String {
    let loaded = open(file.as_ref(), options).and_then(Reader::load::<DenseVec<Complex<f64>>>);
    let spelt = |value: Complex<f64>| match value.im {
        0.0 => value.re.to_string(),
        _ => value.to_string(),
    };
    loaded.map_or_else(
        |error| error.to_string(),
        |a| {
            let row =
                |row| Vec::from_iter((0..a.ncols()).map(|col| spelt(a.get(row, col).unwrap())));
            Vec::from_iter((0..a.nrows()).map(|number| row(number).join(" "))).join("; ")
        },
    )
}

#[track_caller]
fn assert_refused(file: impl AsRef<[u8]>, options: ReadOptions<'_>, message: &str) {
    let found = read(file, options);
    assert!(found.starts_with(message), "{found}");
}

#[test]
fn smtx_is_known_by_its_content() {
    assert_eq!(read("2, 3, 3\n0 2 3 \n0 2 1 \n", PLAIN), "1 0 1; 0 1 0");
    assert_eq!(read("% layer\r\n3 2 1\r\n0 0 0 1\r\n1", PLAIN), "0 0; 0 0; 0 1");
    assert_eq!(read("1 2 0\n0 0\n", PLAIN), "0 0");
    assert_refused("2 3 3\n0 2 3\n0 3 1\n", PLAIN, "3:3: the index 3 is not one of the 3 from 0");
    assert_refused("2 3 3\n0 2 3\n0 2", PLAIN, "3:1: the line should hold 3 indices, not 2");
    assert_refused("2 3 3\n0 2 3\n0 1 1\n1 1 1\n", PLAIN, "1:1: no banner");

    let offsets: String = (0..=40_000).map(|offset| format!("{offset} ")).collect();
    let long = format!("40000 1 40000\n{offsets}\n{}", "0 ".repeat(40_000));
    assert_eq!(open(long.as_bytes(), PLAIN).unwrap().load::<Vec<u8>>().unwrap(), [1; 40_000]);
}

#[test]
fn tensor_toolbox_has_a_line_for_each_part_of_its_header() {
    assert_eq!(read("sptensor\n2\n2 3\n2\n1 1 1.5\n2 2 -7\n", PLAIN), "1.5 0 0; 0 -7 0");
    let cube = open(b"sptensor\r\n3\r\n2 3 4\r\n0\r\n", PLAIN).unwrap();
    assert_eq!(cube.tensor_shape(), Some(&[2, 3, 4][..]));
    assert_refused("sptensor\n2\n2 3\n2\n1 1 1.5\n", PLAIN, "6:1: the file ends after 1 of its 2");
    assert_refused("sptensor\n2\n2 3\n1 1 1.5\n", PLAIN, "4:3: this line of the header must");
    assert_refused("sptensor\n3\n2 3\n0\n", PLAIN, "3:1: the first line gives rank 3");
}

#[test]
fn a_folder_stands_for_its_matrix() {
    let folder = tempfile::tempdir().unwrap();
    let load = || sparsely_std::load::<Vec<f64>>(&folder).map_err(|error| error.kind().to_string());
    let save =
        |name, value: f64| sparsely_std::save(folder.path().join(name), &vec![value]).unwrap();
    assert!(load().unwrap_err().contains("holds no matrix.mtx"));
    std::fs::create_dir(folder.path().join("hg19")).unwrap();
    save("hg19/matrix.mtx", 1.0);
    assert_eq!(load(), Ok(vec![1.0]));
    save("matrix.mtx.gz", 2.0);
    assert_eq!(load(), Ok(vec![2.0]));
    save("GSM1_matrix.mtx", 3.0);
    assert!(load().unwrap_err().ends_with("name one of: GSM1_matrix.mtx, matrix.mtx.gz"));
}

#[test]
fn a_format_that_is_not_read_is_named() {
    for (file, name) in [
        (&b"MATLAB 5.0 MAT-file, Platform: GLNXA64"[..], "a MATLAB file"),
        (b"\x89HDF\r\n\x1A\n\0\0", "an HDF5 file"),
        (b"% a path\n4 3\n2\n1 3\n2 4\n3\n", "a METIS graph"),
        (b"3 2 001\n2 7\n1 7 3 9\n2 9\n", "a METIS graph"),
        (b"1,1, 1,1,  4.2e+06\n-1,2, 1,1, -1.5e+05\n", "Abaqus's matrix input"),
    ] {
        assert_refused(file, PLAIN, &format!("1:1: this looks like {name}"));
    }
}
