//! What the commands print when all is well.

use std::io::Read;

use serde_json::Value;

use crate::{Folder, SPRINGS, file};

#[test]
fn spmv_multiplies_a_compressed_file_by_ones() {
    let mut packed = Vec::new();
    let plain = std::fs::File::open(SPRINGS).unwrap();
    flate2::read::GzEncoder::new(plain, Default::default()).read_to_end(&mut packed).unwrap();
    let expected = file("array real general", "5 1\n1\n0\n0\n0\n3.5\n");
    assert_eq!(Folder::with(&[]).output("spmv -", packed), expected);
}

#[test]
fn spmv_takes_operands_factors_and_a_transpose() {
    let folder = Folder::with(&[
        ("a", &file("coordinate complex general", "2 3 2\n1 3 0 1\n2 1 2 0\n")),
        ("x", &file("array integer general", "1 2\n10 100\n")),
        ("y", &file("coordinate real general", "3 1 1\n2 1 0.5\n")),
    ]);
    let result = |rest| file("array complex general", rest);
    assert_eq!(folder.output("spmv a --x x --transposeA T", ""), result("3 1\n200 0\n0 0\n0 10\n"));
    let scaled = folder.output("spmv a --x x --y y --transposeA C --alpha -2 --beta 2+4i -r c", "");
    assert_eq!(scaled.replace("-0", "0"), result("3 1\n-400 0\n1 2\n0 20\n"));
    assert_eq!(folder.output("spmv a -o out", ""), "");
    assert_eq!(folder.output("convert out -", ""), result("2 1\n0 1\n2 0\n"));
}

#[test]
fn convert_keeps_what_a_file_says_and_never_rounds_an_integer() {
    let folder = Folder::with(&[]);
    let convert = |flags: &str, kind, rest| {
        folder.output(format!("convert - - {flags}").trim(), file(kind, rest))
    };
    let kept = convert("", "coordinate DOUBLE symmetric", " % note\r\n2 2 1\r\n1 2 1.50D0");
    assert_eq!(kept, file("coordinate real symmetric", "% note\n2 2 1\n2 1 1.5\n"));
    let widened = convert("", "array integer general", "2 1\n18446744073709551615\n0.5");
    assert_eq!(widened, file("array real general", "2 1\n18446744073709551615\n0.5\n"));
    let summed = convert("--expand", "coordinate pattern symmetric", "2 2 3\n2 1\n1 1\n2 1");
    assert_eq!(summed, file("coordinate integer general", "2 2 3\n1 1 1\n1 2 2\n2 1 2\n"));
    let thinned = convert("--expand", "array real skew-symmetric", "3 3\n0\n7\n0");
    assert_eq!(thinned, file("coordinate real general", "3 3 2\n1 3 -7\n3 1 7\n"));
    for (kind, rest) in
        [("array real symmetric", "2 2\n1\n2\n3\n"), ("array integer skew-symmetric", "2 2\n4\n")]
    {
        assert_eq!(convert("", kind, rest), file(kind, rest));
    }
    let mended = convert("--header array~real~general", "arary", "% note\n1 1\n7");
    assert_eq!(mended, file("array real general", "% note\n1 1\n7\n"));
}

#[test]
fn info_describes_a_matrix() {
    let folder = Folder::with(&[]);
    let info: Value = serde_json::from_str(&folder.output("info springs.mtx --json", "")).unwrap();
    assert_eq!(
        (&info["symmetry"], &info["stored"], &info["expanded"]),
        (&"symmetric".into(), &9.into(), &13.into())
    );
    assert_eq!((&info["row_length"]["max"], &info["bandwidth"]["upper"]), (&3.into(), &1.into()));
    assert!(folder.output("info springs.mtx", "").contains("5 x 5"));
}

#[test]
fn bench_reports_times_and_a_checksum_of_the_result() {
    let folder = Folder::with(&[]);
    for (job, checksum) in [("read", 40.5), ("load", 40.5), ("write", 40.5), ("spmv", 6.625)] {
        let report = folder.output(&format!("bench -f {job} --mtx springs.mtx -r d --json"), "");
        let report: Value = serde_json::from_str(&report).unwrap();
        assert_eq!(report["checksum"], checksum, "{job}");
        let time = |name: &str| report[name].as_f64().unwrap();
        assert!(time("best_ms") <= time("median_ms") && time("setup_ms") >= 0.0);
    }
}

#[test]
fn completions_and_manual_pages_know_the_flags() {
    let folder = Folder::with(&[]);
    assert!(folder.output("completions bash", "").contains("--trust-symmetry"));
    assert!(folder.output("man", "").contains(".TH sparsely 1"));
    folder.output("man pages", "");
    let page = std::fs::read_to_string(folder.0.path().join("pages/sparsely-spmv.1")).unwrap();
    assert!(page.contains("transposeA"), "{page}");
}
