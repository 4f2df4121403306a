//! The formats of other programs: a header's count is true, and what loads is saved as `.npz`,
//! `.npy` and CSV that load the same.
//!
//! The first byte chooses the options. With its top bit, the rest is the arrays of a `.npz`.

#![no_main]

use std::io::Write;

use sparsely_std::descriptor::IndexBase;
use sparsely_std::mtx::Layout;
use sparsely_std::{Complex, CooVec, CsrVec, DenseVec, FileFormat, ReadOptions, Reader, Settings};
use sparsely_std::{TextForm, WriteOptions};

type Value = Complex<f64>;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [choice, rest @ ..] = data else { return };
    let has = |bit: u8| choice >> bit & 1 == 1;
    let file = if has(7) { archive(rest) } else { rest.to_vec() };
    let options = ReadOptions::new()
        .index_base(if has(2) { IndexBase::Zero } else { IndexBase::One })
        .ignore_extra_columns(has(3))
        .recount(has(4))
        .plain_vector(has(5))
        .keep_comments(true);
    let options = if has(6) { options.shape((3, 3)) } else { options };
    let forms = [TextForm::Triplets, TextForm::Edges, TextForm::Table];
    let options = forms.get(usize::from(choice & 3)).map_or(options, |&form| options.text(form));
    let settings = Settings::new().threads(1).max_memory(1 << 22);

    let Ok(reader) = Reader::new(&file[..], options.expand(false), &settings) else { return };
    let header = reader.header();
    if let Some(vector) = reader.right_hand_side() {
        assert_eq!(vector.load::<Vec<Value>>().unwrap().len() as u64, header.shape().0);
    }
    let Ok(stored) = reader.load::<CooVec<Value, u64>>() else { return };
    assert!(header.layout() == Layout::Array || stored.nnz() as u64 == header.entries());
    assert!(stored.entries().all(|at| at.row < stored.nrows() && at.col < stored.ncols()));

    let (rows, cols) = header.shape();
    let whole = Reader::new(&file[..], options, &settings).and_then(Reader::load::<CsrVec<Value>>);
    let (Ok(whole), 1..100, 1..100) = (whole, rows, cols) else { return };
    let copies = [
        FileFormat::MatrixMarket,
        FileFormat::Npy,
        FileFormat::Npz,
        FileFormat::Text(TextForm::Table),
    ]
    .map(|format| {
        let mut saved = Vec::new();
        WriteOptions::new().format(format).save_to(&mut saved, &whole, &settings).unwrap();
        let reader = Reader::new(&saved[..], ReadOptions::new().text(TextForm::Table), &settings);
        // NaN differs from itself, but prints the same.
        format!("{:?}", reader.and_then(Reader::load::<DenseVec<Value>>).unwrap())
    });
    assert!(copies.iter().all(|copy| *copy == copies[0]), "{copies:?}");
});

/// A zip archive of `NAME:CONTENT` between `~`, since mutation would never get past a checksum.
fn archive(members: &[u8]) -> Vec<u8> {
    let mut archive = rawzip::ZipArchiveWriter::new(Vec::new());
    for member in members.split(|&byte| byte == b'~').take(8) {
        let mut parts = member.splitn(2, |&byte| byte == b':');
        let name = parts.next().unwrap_or_default().escape_ascii().to_string();
        let name = format!("{name:.16}.npy");
        let (mut entry, config) = archive.new_file(name.as_str()).start().unwrap();
        let mut content = config.wrap(&mut entry);
        content.write_all(parts.next().unwrap_or_default()).unwrap();
        let (_, sizes) = content.finish().unwrap();
        entry.finish(sizes).unwrap();
    }
    archive.finish().unwrap()
}
