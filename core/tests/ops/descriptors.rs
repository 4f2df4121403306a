//! The tables of `docs/descriptors.md`, against the code.

use std::collections::BTreeSet;

use sparsely_core::descriptor::*;
use sparsely_core::*;

const PAGE: &str = include_str!("../../../docs/descriptors.md");

/// The cells of each row of the table under `heading`.
fn table(heading: &str) -> Vec<Vec<&'static str>> {
    let section = PAGE.split("\n## ").find(|section| section.starts_with(heading)).unwrap();
    let rows = section.lines().filter_map(|line| line.strip_prefix('|')?.strip_suffix('|')).skip(2);
    rows.map(|row| row.split('|').map(str::trim).collect()).collect()
}

/// What stands between backticks.
fn quoted(cell: &str) -> impl Iterator<Item = &str> {
    cell.split('`').skip(1).step_by(2)
}

#[test]
fn the_page_lists_each_descriptor_with_its_strings_and_numbers() {
    let rows = table("The descriptors");
    assert_eq!((rows.len(), CATALOGUE.len()), (27, 27));
    for (row, descriptor) in rows.iter().zip(CATALOGUE) {
        let values =
            descriptor.values().iter().map(|(number, string)| format!("`{string}` {number}"));
        assert_eq!(format!("`{}`", descriptor.name().strip_prefix("rocsparse_").unwrap()), row[0]);
        assert_eq!(Vec::from_iter(values).join(", "), row[2]);
        assert!(row[3].len() > 10, "{} says nothing of what it changes", row[0]);
    }
}

#[test]
fn strings_and_numbers_lead_back_to_their_values() {
    let mut rows = table("The descriptors").into_iter().zip(CATALOGUE);
    macro_rules! check {
        ($($name:ident)+) => {$(
            let (row, descriptor) = rows.next().unwrap();
            assert_eq!(row[1], concat!("`", stringify!($name), "`"));
            let values = $name::ALL.iter().map(|value| (value.number(), value.as_str()));
            assert_eq!(Vec::from_iter(values), descriptor.values());
            for &value in $name::ALL {
                assert_eq!(value.to_string().parse(), Ok(value));
                assert_eq!($name::try_from(i32::from(value)), Ok(value));
            }
            assert_eq!($name::try_from(99).unwrap_err().to_string(), "invalid");
            assert!("invalid".parse::<$name>().is_err());
        )+};
    }
    check! {
        MatrixInitKind MatrixInit IndexType DataType IndexBase Operation MatrixType DiagType
        FillMode StorageMode Action HybPartition AnalysisPolicy SolvePolicy Direction Order Format
        SddmmAlgorithm SpmvAlgorithm SpsvAlgorithm SpsmAlgorithm SpmmAlgorithm SpgemmAlgorithm
        SparseToDenseAlgorithm DenseToSparseAlgorithm GtsvInterleavedAlgorithm
        GpsvInterleavedAlgorithm
    }
    assert!(rows.next().is_none());
    assert!(SparseFormat::ALL.iter().all(|layout| layout.to_string().parse() == Ok(*layout)));
}

#[test]
fn the_page_lists_exactly_what_is_unsupported() {
    let mut refused = BTreeSet::new();
    let mut note = |operation, outcome: Result<(), Error>| match outcome {
        Ok(()) => {}
        Err(Error::Unsupported { what, with }) => drop(refused.insert((operation, what, with))),
        Err(error) => panic!("{operation}: {error}"),
    };
    let draw = &mut sparsely_suite::Draw::new::<f32, u16, u16>(1);
    let one = sparsely_suite::Sample { shape: (1, 1), entries: vec![(0, 0, 1.0.into())] };
    let dense = || Dense::new(DensePattern::new((1, 1), Order::Row).unwrap(), [1.0_f32]).unwrap();
    for (&format, &op) in SparseFormat::ALL
        .iter()
        .flat_map(|format| Operation::ALL.iter().map(move |op| (format, op)))
    {
        let arrays = sparsely_suite::Stored::new(&one, format, draw).arrays::<f32, u16, u16>();
        let (a, workspace) = (arrays.matrix(), &mut [0; 4]);
        for (&fill, &diag) in
            FillMode::ALL.iter().flat_map(|fill| DiagType::ALL.iter().map(move |diag| (fill, diag)))
        {
            for &matrix_type in MatrixType::ALL {
                for &algorithm in SpmvAlgorithm::ALL {
                    let options =
                        SpmvOptions::from(op).algorithm(algorithm).matrix_type(matrix_type);
                    note(
                        "SpMV",
                        spmv(
                            options.fill_mode(fill).diag_type(diag),
                            1.0,
                            &a,
                            &[1.0],
                            0.0,
                            &mut [0.0],
                        ),
                    );
                }
            }
            let options = SolveOptions::from(fill).diag_type(diag).operation(op);
            note("SpSV", spsv(options, 1.0, &a, &[1.0], &mut [0.0], workspace));
            note("SpSM", spsm(options, 1.0, &a, op, &dense(), &mut dense(), workspace));
        }
        for &algorithm in SpmmAlgorithm::ALL {
            let options = SpmmOptions::from(op).operation_b(op).algorithm(algorithm);
            note("SpMM", spmm(options, 1.0, &a, &dense(), 0.0, &mut dense()));
        }
        let mut values = arrays.values.clone();
        let c = &mut Matrix::new(arrays.pattern(), &mut values[..]).unwrap();
        let options = SddmmOptions::new().operation_a(op).operation_b(op);
        note("SDDMM", sddmm(options, 1.0, &dense(), &dense(), 0.0, c));
    }
    for (ell, coo) in [(IndexBase::Zero, IndexBase::One), (IndexBase::One, IndexBase::Zero)] {
        let ell = EllPattern::new((1, 1), ell, 0, [0_u16; 0]).unwrap();
        note(
            "Joining the parts of HYB",
            HybPattern::new(ell, CooPattern::new((1, 1), coo, [], []).unwrap()).map(drop),
        );
    }

    let mut listed = BTreeSet::new();
    for row in table("Unsupported combinations") {
        listed.extend(
            quoted(row[1])
                .flat_map(|what| quoted(row[2]).map(move |with| (what, with)))
                .map(|(what, with)| (row[0], what, with)),
        );
    }
    assert_eq!(listed, refused);
}
