//! Every format to every other, against the suite's own layouts, and without a heap.

use sparsely_core::descriptor::{Action, HybPartition, IndexBase, Operation, Order, StorageMode};
use sparsely_core::*;
use sparsely_suite::{Arrays, Draw, Kind, Number, Sample, Stored, all_types, same_bits};

/// Converts `source` into arrays of exactly the sizes that the queries give.
fn convert<T: Scalar, I: Index, O: Index>(
    conversion: Conversion,
    format: SparseFormat,
    source: &SparseRef<'_, T, I, O>,
    into: &mut Arrays<T, I, O>,
) -> Result<usize, Error> {
    let workspace = &mut vec![1; conversion.workspace(format, source)];
    let sizes = conversion.sizes(format, source, workspace)?;
    let dirty = |len| vec![I::truncate(9); len];
    (into.offsets, into.values) = (vec![O::PADDING; sizes.offsets()], vec![T::ONE; sizes.values()]);
    [into.indices, into.rows, into.cols] =
        [sizes.indices(), sizes.coordinates(), sizes.coordinates()].map(dirty);
    let (offsets, indices) = (&mut into.offsets[..], &mut into.indices[..]);
    let (rows, cols, values) = (&mut into.rows[..], &mut into.cols[..], &mut into.values[..]);
    macro_rules! to {
        ($pattern:ty, $arrays:expr) => {
            conversion
                .convert_in::<$pattern, _>(source, $arrays, values, workspace)
                .map(|_| sizes.width())
        };
    }
    match format {
        SparseFormat::Coo => to!(CooPattern<_>, (rows, cols)),
        SparseFormat::CooAos => to!(CooAosPattern<_>, indices),
        SparseFormat::Csr => to!(CsrPattern<_, _>, (offsets, indices)),
        SparseFormat::Csc => to!(CscPattern<_, _>, (offsets, indices)),
        SparseFormat::Ell => to!(EllPattern<_>, indices),
        SparseFormat::BlockedEll => to!(BlockedEllPattern<_>, indices),
        _ => to!(HybPattern<_>, (indices, rows, cols)),
    }
}

fn check<T: Scalar, I: Index, O: Index>(one_in: usize) {
    let draw = &mut Draw::new::<T, I, O>(one_in);
    let pairs = SparseFormat::ALL
        .iter()
        .flat_map(|&from| SparseFormat::ALL.iter().map(move |&to| (from, to)));
    for ((from, to), &kind) in pairs.flat_map(|pair| Kind::ALL.iter().map(move |kind| (pair, kind)))
    {
        if !draw.takes(kind.is_large()) {
            continue;
        }
        let stored = Stored::new(&Sample::new(kind, false, draw), from, draw);
        let source = stored.arrays::<T, I, O>();
        let (op, mode) = (draw.pick(Operation::ALL), draw.pick(StorageMode::ALL));
        let (action, drop_zeros) =
            (draw.pick(&[Action::Numeric, Action::Numeric, Action::Symbolic]), draw.rng.bool());

        // The source's entries in its own order, which for Blocked-ELL includes the blocks' zeros.
        let entries = source
            .pattern()
            .positions()
            .map(|at| (at.row, at.col, stored.values[at.value]))
            .collect::<Vec<_>>();
        let entries = entries.into_iter().filter(|entry| !drop_zeros || entry.2 != Number::ZERO);
        let entries = entries.map(|(row, col, value)| match op {
            Operation::None => (row, col, value),
            Operation::Transpose => (col, row, value),
            _ => (col, row, value.conj()),
        });
        let mut result = Sample { shape: op.orient(stored.shape), entries: entries.collect() };
        if mode == StorageMode::Sorted || to == SparseFormat::BlockedEll {
            result = result.sorted(draw);
        }
        let mut expected = Stored::new(&result, to, draw);
        for (value, position) in expected.values.iter_mut().zip(&expected.positions) {
            let is_set = position.is_some() && action == Action::Numeric;
            *value = if is_set { *value } else { Number::ZERO };
        }

        let conversion = (Conversion::new().operation(op).storage_mode(mode).action(action))
            .drop_zeros(drop_zeros)
            .base(expected.base)
            .block(expected.block)
            .hyb_width(expected.width);
        let (expected, case) = (expected.arrays::<T, I, O>(), (from, to, kind, conversion));
        let mut found = expected.clone();
        convert(conversion, to, &source.matrix(), &mut found).unwrap();
        assert_eq!(found.pattern(), expected.pattern(), "{case:?}");
        assert_eq!(found.values, expected.values, "{case:?}");
        if mode == StorageMode::Sorted {
            assert_eq!(found.pattern().storage_mode(), StorageMode::Sorted, "{case:?}");
        }
    }
}

#[test]
fn every_format_becomes_every_other() {
    check::<Complex<f64>, i64, i64>(1);
    all_types!(check(12));
}

/// Rows of 5, 1, 0 and 1 entries.
fn skewed() -> CsrRef<'static, f32, u16> {
    let pattern =
        CsrPattern::new((4, 5), IndexBase::Zero, &[0, 5, 6, 6, 7][..], &[0, 1, 2, 3, 4, 1, 3][..]);
    Matrix::new(pattern.unwrap(), &[1.0; 7][..]).unwrap()
}

#[test]
fn each_hyb_partition_has_its_width() {
    let split = |conversion: Conversion| {
        let sizes = conversion.sizes(SparseFormat::Hyb, &skewed(), &mut []).unwrap();
        (sizes.width(), sizes.coordinates())
    };
    assert_eq!(split(Conversion::new()), (2, 3));
    assert_eq!(split(Conversion::new().hyb_partition(HybPartition::Max)), (5, 0));
    assert_eq!(split(Conversion::new().hyb_partition(HybPartition::User)), (0, 7));
    assert_eq!(split(Conversion::new().hyb_width(1)), (1, 4));
}

#[test]
fn a_pattern_converts_without_values_or_a_workspace() {
    let arrays = Default::default();
    let csc: CscPattern<FixedVec<u16, 9>, FixedVec<u16, 9>> =
        Conversion::new().convert_pattern_in(skewed().pattern(), arrays, &mut []).unwrap();
    assert_eq!(
        (csc.offsets(), csc.indices()),
        (&[0, 1, 3, 4, 6, 7][..], &[0, 0, 1, 0, 0, 3, 0][..])
    );
}

#[test]
fn dense_input_keeps_nan_and_drops_both_zeros() {
    let dense =
        Dense::new(DensePattern::new((1, 4), Order::Row).unwrap(), [0.0, f32::NAN, -0.0, 2.0])
            .unwrap();
    let coo: CooFixed<f32, u16, 4> = Conversion::new()
        .convert_in(&dense, Default::default(), Default::default(), &mut [])
        .unwrap();
    assert!(coo.pattern().cols() == [1, 3] && same_bits(coo.values(), &[f32::NAN, 2.0]));
}

#[test]
fn a_refusal_leaves_the_storage_untouched() {
    let refusal = |conversion: Conversion, room: usize, workspace: usize| {
        let (mut cols, mut values) = (vec![9_u16; room], vec![9.0; room]);
        let outcome: Result<Ell<_, _>, _> = conversion.convert_in(
            &skewed(),
            &mut cols[..],
            &mut values[..],
            &mut vec![0; workspace],
        );
        let error = outcome.unwrap_err();
        assert_eq!((cols, values), (vec![9; room], vec![9.0; room]));
        error
    };
    let (plain, transposing) =
        (Conversion::new(), Conversion::new().operation(Operation::Transpose));
    assert_eq!(refusal(plain, 19, 0), Error::Capacity { needed: 20 });
    assert_eq!(refusal(plain.max_memory(119), 20, 0), Error::Budget { needed: 120, budget: 119 });
    assert_eq!(
        refusal(transposing, 20, 19),
        Error::Length { array: Array::Workspace, expected: 20, found: 19 }
    );
}

#[test]
fn narrow_types_are_refused() {
    fn fits<P: ConvertTarget<Arrays: Default>>(cols: usize, base: IndexBase) -> bool {
        let source = CooPattern::new((1, cols), IndexBase::Zero, [0], [cols as u32 - 1]).unwrap();
        let outcome = Conversion::new().base(base).convert_pattern_in::<P>(
            &source,
            Default::default(),
            &mut [],
        );
        outcome.map_err(|error| assert_eq!(error, Error::IndexOverflow)).is_ok()
    }
    type Short = FixedVec<u16, 4>;
    assert!(fits::<CsrPattern<Short, Short>>(65_536, IndexBase::Zero));
    assert!(!fits::<CsrPattern<Short, Short>>(65_536, IndexBase::One));
    assert!(!fits::<CooPattern<Short>>(65_537, IndexBase::Zero));
    // ELL keeps the largest number for its padding.
    assert!(fits::<EllPattern<Short>>(65_535, IndexBase::Zero));
    assert!(!fits::<EllPattern<Short>>(65_536, IndexBase::Zero));
    assert!(!fits::<HybPattern<Short>>(65_535, IndexBase::One));

    let many = DensePattern::new((256, 256), Order::Row).unwrap();
    let outcome = Conversion::new().convert_pattern_in::<CsrPattern<Short, Short>>(
        &many,
        Default::default(),
        &mut [],
    );
    assert_eq!(outcome, Err(Error::IndexOverflow));

    let twice = Coo::new(
        CooPattern::new((2, 2), IndexBase::Zero, [1_u16; 2], [0; 2]).unwrap(),
        [100_i8; 2],
    )
    .unwrap();
    let outcome: Result<Ell<_, _>, _> =
        Conversion::new().convert_in(&twice, [0_u16; 2], [0; 2], &mut []);
    assert_eq!(outcome, Err(Error::ValueOverflow { row: 1, col: 0 }));
}
