//! rocALUTION and rocSPARSEIO files: every record stays inside its shape, the loaders agree
//! with `core`'s decoder, and what they load is written and read back unchanged.

#![no_main]

use sparsely_std::binary::Record;
use sparsely_std::{Assembly, Axis, ByCol, ByRow, Complex, CompressedPattern, CooVec, Entry};
use sparsely_std::{
    FileErrorKind, FileFormat, Matrix, ReadOptions, Reader, Settings, WriteOptions,
};

type C = Complex<f64>;
type Compressed<A> = Matrix<CompressedPattern<A, Vec<u32>, Vec<u32>>, Vec<C>>;

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let (medium, mut decoded) = (&mut &*file, Vec::new());
    let mut next = Record::first(medium).map(Some);
    while let Ok(Some(record)) = next {
        let entries: Result<Vec<_>, _> = record.entries::<C, _>(file).and_then(Iterator::collect);
        if let Ok(entries) = &entries {
            let (rows, cols) = record.shape();
            assert!(entries.iter().all(|at| at.row < rows && at.col < cols));
            assert_eq!(record.count(medium), Ok(entries.len() as u64));
        }
        // The loader is asked for the first record by its number, which a name would overrule.
        if record.name(medium, &mut [0; _]) == Ok(b"1") {
            return;
        }
        decoded.push(entries);
        next = record.next(medium);
    }
    if let Err(error) = next {
        return assert!(error.offset() <= file.len() as u64);
    }
    let first = decoded.first().and_then(|entries| entries.as_deref().ok());
    compare::<ByRow>(file, first);
    compare::<ByCol>(file, first);
});

fn compare<A: Axis>(file: &[u8], decoded: Option<&[Entry<C, u64>]>) {
    let settings = Settings::new().threads(1).max_memory(1 << 20);
    let load = |file: &[u8], settings| {
        Reader::new(file, ReadOptions::new().record("1"), settings)
            .and_then(Reader::load::<Compressed<A>>)
    };
    // What is written may take more memory than the file that it came from.
    let roomy = settings.clone().max_memory(1 << 26);
    match (load(file, &settings), decoded) {
        (Ok(loaded), Some(entries)) => {
            let mut coo = CooVec::<C>::empty(loaded.shape());
            entries
                .iter()
                .for_each(|at| coo.push(at.row as usize, at.col as usize, at.value).unwrap());
            assert_eq!(bits(&loaded), bits::<A>(&Assembly::new().assemble(&coo).unwrap()));
            // rocALUTION's file has an offset for each row.
            let by_rows = (loaded.shape().0.max(loaded.shape().1) < 1 << 12)
                .then_some(FileFormat::Rocalution);
            for format in by_rows.into_iter().chain([FileFormat::Rocsparseio]) {
                let mut saved = Vec::new();
                WriteOptions::new().format(format).save_to(&mut saved, &loaded, &roomy).unwrap();
                let again = load(&saved, &roomy).unwrap();
                assert_eq!(
                    (again.shape(), bits(&again)),
                    (loaded.shape(), bits(&loaded)),
                    "{format}"
                );
            }
        }
        (Ok(_), None) => panic!("a file that core refuses was loaded"),
        (Err(error), Some(_)) => {
            assert!(!matches!(error.kind(), FileErrorKind::Binary(_)), "{error}")
        }
        (Err(_), None) => {}
    }
}

/// Without zeros, which a dense record does not keep, and with one spelling of NaN.
fn bits<A: Axis>(matrix: &Compressed<A>) -> Vec<(usize, usize, [Option<u64>; 2])> {
    let part = |part: f64| (!part.is_nan()).then_some(part.to_bits());
    let entries = matrix.entries().filter(|at| at.value != C::default());
    entries.map(|at| (at.row, at.col, [at.value.re, at.value.im].map(part))).collect()
}
