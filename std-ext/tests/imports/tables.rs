use sparsely_std::descriptor::IndexBase;
use sparsely_std::mtx::{Field, Remedy};
use sparsely_std::{ReadOptions, Reader, Settings, TextForm, load_from};

use crate::{PLAIN, assert_refused, open, read};

const TRIPLETS: ReadOptions<'_> = PLAIN.text(TextForm::Triplets);
const EDGES: ReadOptions<'_> = PLAIN.text(TextForm::Edges);
const TABLE: ReadOptions<'_> = PLAIN.text(TextForm::Table);

#[test]
fn a_table_as_people_save_it() {
    for text in [
        "1.5,0\n-2,4\n",
        "\u{FEFF}1.5, 0,\r\n\r\n-2, 4,\r\n,,\r\n",
        "1.5\t0\r-2\t4\x1A",
        "# numpy\n  1.5e+00   0 # first\n -2  4",
        "\"1.5\"|\"0\"\n-2|4",
        "sep=;\n1,5;0\n-2;4",
        "first column,\"second, last\"\n1.5,0\n-2,4",
        "A title\n1.5 0\n-2 4",
        ",0,1\n0,1.5,0\n1,-2,4",
        "gene\ta b\tc\nx\t1.5\t0\ny\t-2\t4",
        "\"V1\" \"V2\"\n\"1\" 1.5 0\n\"2\" -2 4",
    ] {
        assert_eq!(read(text, TABLE), "1.5 0; -2 4", "{text:?}");
    }
    assert_eq!(read("(1+2j) -1e-1i 3", TABLE), "1+2i 0-0.1i 3");
    assert_eq!(open(b"1,2", TABLE).unwrap().header().field(), Field::Integer);
}

#[test]
fn a_table_with_two_readings_or_a_gap_is_refused() {
    for (text, message) in [
        ("1,2\n3\n", "2:2: the row has 1 field, not 2"),
        ("1,,2\n", "1:3: the cell is empty"),
        ("1\t\t2\n\t3\t4\n", "1:3: the cell is empty"),
        ("1,2\n#N/A,3\n", "2:1: `#N/A` is not a number"),
        ("NA\n1\n", "1:1: `NA` is not a number"),
        ("a,b\nkg,m\n1,2\n", "2:1: a second row without numbers"),
        ("a,b\nabout 1,2\n3,4\n", "3:1: the first column holds both names and numbers"),
        ("x\n1,5\n", "2:1: the row has 2 fields, but the title row has 1"),
        ("1;1,234\n", "1:3: the comma may be a decimal one or mark thousands"),
        ("0,5;1.234\n", "1:5: the values have both points and commas"),
        ("0,1\n0.5,2.0\n", "1:1: this row may be data, or the names that pandas gives"),
        ("a,b\n", "2:1: the file has no rows of numbers"),
    ] {
        assert_refused(text, TABLE, message);
    }
    assert_eq!(read("1,234;0,5\n", TABLE), "1.234 0.5");
    assert_eq!(read("0,1\n0.5,2.0\n", TABLE.shape((1, 2))), "0.5 2");
    assert_refused("1,2\n", TABLE.shape((2, 1)), "the table is 1 x 2, not 2 x 1");
}

#[test]
fn triplets_are_those_of_spconvert() {
    let text = "1.0000000e+00 2.0000000e+00 1.5\n1 1 0\n1 2 1\n2 3 0\n";
    assert_eq!(read(text, TRIPLETS), "0 2.5 0; 0 0 0");
    assert_eq!(open(text.as_bytes(), TRIPLETS).unwrap().header().entries(), 3);
    assert_eq!(read("1 1 2 -3\n", TRIPLETS), "2-3i");
    assert_eq!(read("1 1 2 -3\n", TRIPLETS.ignore_extra_columns(true)), "2");
    assert_eq!(read(",data,col,row\n0,5,1,0\n", TRIPLETS.index_base(IndexBase::Zero)), "0 5");
    assert_eq!(read("1 1 2\n", TRIPLETS.shape((2, 1))), "2; 0");
    assert_eq!(read("i,j,x\n", TRIPLETS.shape((1, 2))), "0 0");
    assert_refused("1 3 2\n", TRIPLETS.shape((2, 2)), "1:3: column `3` lies outside the matrix");
    assert_refused("1 2\n", TRIPLETS, "1:4: the row has 2 fields, not 3");
    assert_refused("1,1,1,1,2.5\n", TRIPLETS, "1:1: this looks like Abaqus");
}

#[test]
fn edges_make_a_square_matrix() {
    for text in [
        "# FromNodeId\tToNodeId\n1\t2\n",
        "% sym\n1 2 {}",
        "from node,to node\n1,2",
        "Target;Source\n2;1",
    ] {
        assert_eq!(read(text, EDGES), "0 1; 0 0", "{text:?}");
    }
    for text in [
        "1 2 0.5",
        "1 2 {'weight': 0.5}",
        "Source,Target,Type,Weight\n1,2,Directed,0.5",
        "u,v,cost\n1,2,0.5",
    ] {
        assert_eq!(read(text, EDGES), "0 0.5; 0 0", "{text:?}");
    }
    for (text, remedy, options) in [
        ("0 1 1\n", Remedy::IndexBaseZero, EDGES.index_base(IndexBase::Zero)),
        ("1 2 1 1700000000\n", Remedy::IgnoreExtraColumns, EDGES.ignore_extra_columns(true)),
        ("1 2 likes\n", Remedy::IgnoreExtraColumns, EDGES.ignore_extra_columns(true)),
    ] {
        assert_eq!(open(text.as_bytes(), EDGES).unwrap_err().remedy(), Some(remedy), "{text:?}");
        assert_eq!(read(text, options), "0 1; 0 0", "{text:?}");
    }
    assert_eq!(open(b"1 1e+05", EDGES).unwrap_err().remedy(), Some(Remedy::TrustIndices));
    assert_eq!(open(b"1 1e+05", EDGES.trust_indices(true)).unwrap().shape(), (100_000, 100_000));
}

#[test]
fn a_line_end_may_fall_between_two_reads() {
    for shift in 0..4 {
        let text = format!("#{}\r\n{}x\r\n", " ".repeat(shift), "1\r\n".repeat(30_000));
        assert_refused(text, TABLE, "30002:1: `x` is not a number");
    }
}

#[test]
fn a_line_must_fit_the_budget() {
    let (line, settings) = ("1 ".repeat(1 << 20), Settings::new().max_memory(1 << 20));
    let error = Reader::new(line.as_bytes(), TABLE, &settings).unwrap_err();
    assert!(error.to_string().contains("the budget is 1048576"), "{error}");
}

#[test]
fn only_a_vector_needs_no_option() {
    assert_eq!(load_from::<Vec<f32>>(&b"# b\n2\n7\n0.1\n"[..]).unwrap(), [2.0, 7.0, 0.1]);
    assert_refused("1\n2 3\n", PLAIN.plain_vector(true), "2:3: the row has 2 fields, not 1");
    let forms = |text: &str| open(text.as_bytes(), PLAIN).unwrap_err().text_forms().to_vec();
    assert_eq!(forms("0.5\n"), [TextForm::Table]);
    assert_eq!(forms(&"0\t1\n".repeat(50_000)), [TextForm::Edges, TextForm::Table]);
    assert_eq!(forms("1 2 0.5 1\n"), [TextForm::Triplets, TextForm::Table]);
    assert_eq!(forms("2 2 1\n1 2 0.5\n"), []);
    assert_eq!(read("%%MatrixMarket matrix array real general\n1 1\n5\n", EDGES), "5");
}
