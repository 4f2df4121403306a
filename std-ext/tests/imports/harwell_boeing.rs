use sparsely_std::mtx::Remedy;
use sparsely_std::{CooVec, CsrVec, Reader, Symmetry};

use crate::{PLAIN, assert_refused, open, read};

/// A 2 x 2 matrix with two entries in its first column and one in its second.
fn file(kind: &str, format: &str, values: &str) -> String {
    format!("A title\n 3 1 1 1\n{kind}   2 2 3 0\n(3I2) (3I1) {format}\n 1 3 4\n122\n{values}")
}

#[test]
fn every_kind_of_matrix() {
    assert_eq!(read(file("RUA", "(3F4.1)", " 1.5 2.0-3.0\n"), PLAIN), "1.5 0; 2 -3");
    assert_eq!(read(file("isa", "(3I1)", "123"), PLAIN), "1 2; 2 3");
    assert_eq!(read(file("isa", "(3I1)", "123"), PLAIN.as_general(true)), "1 0; 2 3");
    assert_eq!(read(file("IZA", "(3I1)", "020"), PLAIN), "0 -2; 2 0");
    assert_eq!(read(file("PSA", "", ""), PLAIN), "1 1; 1 1");
    assert_eq!(read(file("CHA", "(3F3.0)", " 1. 0. 2.\n 5. 3. 0.\n"), PLAIN), "1 2-5i; 2+5i 3");
}

#[test]
fn values_as_fortran_and_others_write_them() {
    for (format, values) in [
        ("(1P3D10.2)", "  1.50D+00  2.00D+01 -3.00D-01"),
        ("(1P,2E9.2)", " 0.15E 01 0.20E 02\r\n-0.30E 00\r\n"),
        ("(3E8.2)", &format!("{:72}00000070", "0.15+0010.20+002-.30+000")),
        ("(3(1X,ES8.1E2))", "  1.5E+00  2.0E+01 -3.0E-01"),
        ("(1P3F6.1)", "  15.0 200.0  -3.0"),
        // scipy's fields are narrower than it says.
        ("(3E9.1)", " 1.5E+00 2.0E+01-3.0E-01"),
    ] {
        assert_eq!(read(file("RUA", format, values), PLAIN), "1.5 0; 20 -0.3", "{format}");
    }
    assert_refused(file("RUA", "(3F4.1)", " 1.5  20 3.0"), PLAIN, "7:7: the value lacks a decimal");
    assert_refused(file("RUA", "(1P3E4.1)", " 1.5 2.0 3.0"), PLAIN, "7:2: the value lacks an exp");
}

#[test]
fn right_hand_sides_are_passed_over() {
    let text = file("IUA", "(3I1) (2I1)\nF 1 0", "123\n45\n").replace("3 1 1 1", "4 1 1 1 1");
    assert_eq!(read(text, PLAIN), "1 0; 2 3");
}

#[test]
fn a_symmetry_is_kept_or_expanded_as_in_matrix_market() {
    let text = file("ISA", "(3I1)", "123");
    let reader = open(text.as_bytes(), PLAIN.expand(false).keep_comments(true)).unwrap();
    assert_eq!(
        (reader.header().symmetry(), reader.comments()),
        (Symmetry::Symmetric, &b" A title\n"[..])
    );
    assert_eq!(reader.load::<CooVec<i8>>().unwrap().values(), [1, 2, 3]);
    let lean = open(text.as_bytes(), PLAIN.lean(true)).and_then(Reader::load::<CsrVec<f32>>);
    assert_eq!(lean.unwrap().values(), [1.0, 2.0, 2.0, 3.0]);
    let both_sides = text.replace("122", "121");
    let error = open(both_sides.as_bytes(), PLAIN).and_then(Reader::check).unwrap_err();
    assert_eq!(error.remedy(), Some(Remedy::AsGeneral));
}

#[test]
fn faults_have_their_place() {
    let text = file("IUA", "(3I1)", "123\n");
    for (from, to, message) in [
        ("IUA", "IUE", "3:1: Harwell-Boeing's elemental form"),
        ("IUA", "IZA", "7:1: the diagonal of a skew"),
        ("(3I2)", "(3A2)", "4:1: a Fortran format"),
        (" 1 3 4", " 0 2 3", "5:2: the first offset is 0, not 1"),
        (" 1 3 4", " 1 5 4", "5:6: the offsets fall from 5 to 4"),
        ("2 2 3 0", "2 2 5000000000 0", "5:6: the offsets count 3 entries"),
        ("122", "123", "6:3: the index 3 is not one of the 2 from 1 on"),
        ("123", "12", "7:3: the line should hold 3 values of 1 columns each"),
        ("123", "1x3", "7:2: `x` is not a number"),
        ("123\n", "", "7:1: the file ends after 0 of its 3 values"),
        ("123\n", "123\n4\n", "8:1: more follows the matrix"),
    ] {
        assert_refused(text.replace(from, to), PLAIN, message);
    }
}
