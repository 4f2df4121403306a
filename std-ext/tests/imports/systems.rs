//! Matrix Market whose entries are not the end of the file, or not as many as it says.

use sparsely_std::mtx::Remedy;
use sparsely_std::{Complex, CsrVec, Reader};

use crate::{PLAIN, assert_refused, open, read};

fn system(words: &str, rest: &str) -> String {
    format!("%%MatrixMarket matrix coordinate real general\n%%AMGX {words}\n{rest}")
}

fn right_hand_side(text: &str) -> Option<Vec<f64>> {
    open(text.as_bytes(), PLAIN).unwrap().right_hand_side().map(|b| b.load().unwrap())
}

#[test]
fn a_right_hand_side_may_start_with_its_sizes() {
    for (words, vectors) in [
        ("rhs", "7\n8"),
        ("1 1 rhs", "% b\r\n2\r\n7\r\n8\r\n"),
        ("rhs", "2 1\n7\n8\n"),
        ("rhs solution", "2\n7\n8\n2\n0\n0\n"),
        ("rhs solution", "7\n8\n0\n0\n"),
    ] {
        let text = system(words, &format!("2 2 2\n1 1 1.5\n2 1 2\n{vectors}"));
        assert_eq!(read(&text, PLAIN), "1.5 0; 2 0");
        assert_eq!(right_hand_side(&text), Some(vec![7.0, 8.0]), "{vectors:?}");
    }
    assert_eq!(right_hand_side(&system("rhs", "1 1 1\n1 1 1\n")), None);
    assert_eq!(right_hand_side(&system("solution", "1 1 1\n1 1 1\n5\n")), None);

    let text = system("rhs", "1 1 1\n1 1 1 0\n1\n7 8\n").replace("real", "complex");
    let b = open(text.as_bytes(), PLAIN).unwrap().right_hand_side().unwrap();
    assert_eq!(b.load::<Vec<Complex<f32>>>().unwrap(), [Complex::new(7.0, 8.0)]);
}

#[test]
fn a_diagonal_that_is_stored_apart_belongs_to_the_matrix() {
    let text = system("diagonal rhs base0", "2 2 1\n0 1 2\n5\n6\n2\n7\n8\n");
    assert_eq!((&*read(&text, PLAIN), right_hand_side(&text)), ("5 2; 0 6", Some(vec![7.0, 8.0])));
    let lean = open(text.as_bytes(), PLAIN.lean(true)).and_then(Reader::load::<CsrVec<f64>>);
    assert_eq!(lean.unwrap().values(), [5.0, 2.0, 6.0]);
    assert_eq!(read(system("2 2 diagonal", "2 2 0\n1 2 3 4\n"), PLAIN), "1 2; 3 4");
}

#[test]
fn what_follows_the_entries_must_be_what_is_promised() {
    let refused = |rest, message| assert_refused(system("rhs", rest), PLAIN, message);
    refused("3 3 1\n1 1 1\n2 2 2\n", "5:1: more entries than declared");
    refused("3 3 1\n1 1 1\n7\n8\n", "7:1: 2 numbers follow the entries");
    refused("2 2 1\n1 1 1\n3\n7\n8\n", "5:1: the right-hand side must be 2 x 1");
    refused("2 2 1\n1 1 1\n7\nx\n", "6:1: `x` is not a number");
    refused("2 2 2\n1 1 1\n", "5:1: the file ends after 1 of its 2 entries");
}

#[test]
fn entries_can_be_counted_anew() {
    let banner = "%%MatrixMarket matrix coordinate real symmetric\n";
    for count in [0, 1, 5_000_000_000u64] {
        let text = format!("{banner}3 3 {count}\n2 1 4\n\n% gone\n1 3 5");
        let error = open(text.as_bytes(), PLAIN).and_then(Reader::load::<CsrVec<f64>>).unwrap_err();
        assert_eq!(error.remedy(), Some(Remedy::Recount));
        assert_eq!(read(&text, PLAIN.recount(true)), "0 4 5; 4 0 0; 5 0 0");
        // Entries on both sides make this read the file again.
        open(text.as_bytes(), PLAIN.recount(true).lean(true)).and_then(Reader::check).unwrap();
    }
    assert_eq!(read(system("rhs", "2 2 9\n1 1 1\n7\n8\n"), PLAIN.recount(true)), "1 0; 0 0");
    let twice = format!("{banner}1 1 1\n1 1 1\n").repeat(2);
    assert_refused(twice, PLAIN.recount(true), "4:");
}
