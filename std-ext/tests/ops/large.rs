//! The paths that only a large matrix takes, against the plain kernels.

use sparsely_std::descriptor::{AnalysisPolicy, DiagType, FillMode, Operation, Order};
use sparsely_std::*;

use crate::backend::{SETTINGS, under_all_settings};
use crate::matrices::{blocks, counts, mesh, network, operand, scattered, stencil, with_full_row};

#[track_caller]
fn assert_close(found: &[f64], expected: &[f64]) {
    assert_eq!(found.len(), expected.len());
    for (at, (found, expected)) in found.iter().zip(expected).enumerate() {
        let close = (found - expected).abs() <= 1e-11 * (1.0 + expected.abs());
        let alike = found == expected || (found.is_nan() && expected.is_nan());
        assert!(close && expected.is_finite() || alike, "element {at} is {found}, not {expected}");
    }
}

#[test]
fn each_packed_form_is_chosen_and_right() {
    for (a, form) in [
        (stencil(21), "diagonals"),
        (blocks(2), "blocks"),
        (blocks(3), "blocks"),
        (blocks(4), "blocks"),
        (scattered(150_000, 100_000, 1), "tiles"),
        (scattered(70_000, 90_000, u32::MAX), "tiles"),
        (counts(scattered(70_000, 90_000, 1024)), "tiles"),
        (scattered(9000, 70_000, 1), "slices"),
        (counts(scattered(9000, 70_000, 1024)), "slices"),
        (scattered(900, 120_000, 257), "rows"),
        (counts(scattered(1500, 70_000, 1024)), "rows"),
        (mesh(900, 50), "blocks"),
        (with_full_row(), "slices"),
    ] {
        // Padding that met this infinity would spread NaN to rows that have no entry there.
        let mut x = operand(a.shape().1);
        x[a.shape().1 / 2] = f64::INFINITY;
        let (mut y, mut expected) = (operand(a.shape().0), operand(a.shape().0));
        let alpha = if a.shape().0 % 2000 == 0 { 1.0 } else { 0.5 };
        sparsely_core::spmv(Operation::None, alpha, &a, &x, -2.0, &mut expected).unwrap();
        let packed = |settings: &Settings, y: &mut [f64]| {
            let mut plan = PackedSpmvPlan::new(&a, Operation::None, settings)?;
            assert_eq!(plan.form(), form);
            plan.run(alpha, &x, -2.0, y)
        };
        under_all_settings(&mut y, packed).unwrap();
        assert_close(&y, &expected);
    }
}

#[test]
fn a_packed_plan_skips_tiles_for_few_runs() {
    let (a, once) = (scattered(150_000, 100_000, 1), SpmvOptions::new().expected_runs(1));
    assert_eq!(PackedSpmvPlan::new(&a, once, &Settings::new()).unwrap().form(), "slices");
}

#[test]
fn packed_plans_take_new_values_of_any_kind() {
    let settings = Settings::new();
    for mut a in [stencil(21), mesh(300, 50), scattered(70_000, 90_000, 1)] {
        let (x, unit) = (operand(a.ncols()), SolveOptions::new().diag_type(DiagType::Unit));
        let ops = [Operation::None, Operation::Transpose];
        let mut plans = ops.map(|op| PackedSpmvPlan::new(&a, op, &settings).unwrap());
        let mut solver = PackedSolvePlan::new(&a, unit, &settings).unwrap();
        let fractions = Vec::from_iter(operand(a.nnz()).iter().map(|value| value / 64.0));
        let whole = Vec::from_iter((0..a.nnz()).map(|at| f64::from(at % 97 == 0)));
        for values in [vec![0.01; a.nnz()], whole, fractions] {
            a.values_mut().copy_from_slice(&values);
            let (mut y, mut expected) = (x.clone(), x.clone());
            for (plan, op) in plans.iter_mut().zip(ops) {
                plan.set_values(&values).and_then(|()| plan.run(1.0, &x, 0.0, &mut y)).unwrap();
                sparsely_core::spmv(op, 1.0, &a, &x, 0.0, &mut expected).unwrap();
                assert_close(&y, &expected);
            }
            solver.set_values(&values).and_then(|()| solver.spsv(1.0, &x, &mut y)).unwrap();
            heap::spsv(unit, 1.0, &a, &x, &mut expected).unwrap();
            assert_close(&y, &expected);
        }
    }
}

#[test]
fn a_long_row_is_shared_between_threads() {
    let a = with_full_row();
    let x = operand(a.shape().1);
    for op in [Operation::None, Operation::Transpose] {
        let (mut y, mut expected) = (x.clone(), x.clone());
        sparsely_core::spmv(op, 0.5, &a, &x, 3.0, &mut expected).unwrap();
        under_all_settings(&mut y, |settings, y| {
            SpmvPlan::new(a.pattern(), op, settings)?.run(0.5, a.values(), &x, 3.0, y)
        })
        .unwrap();
        assert_close(&y, &expected);
    }
}

#[test]
fn short_uneven_rows_are_summed_apart_from_their_products() {
    let a = network(20_000);
    // The products beside a row's own must not reach it.
    let mut x = operand(20_000);
    x[777] = f64::NAN;
    for (op, beta) in [(Operation::None, 0.0), (Operation::Transpose, 3.0)] {
        let (mut y, mut expected) = (operand(20_000), operand(20_000));
        sparsely_core::spmv(op, 0.5, &a, &x, beta, &mut expected).unwrap();
        under_all_settings(&mut y, |settings, y| {
            SpmvPlan::new(a.pattern(), op, settings)?.run(0.5, a.values(), &x, beta, y)
        })
        .unwrap();
        assert_close(&y, &expected);
    }
}

#[test]
fn spmm_with_scattered_rows_of_b() {
    let a = scattered(20_000, 70_000, u32::MAX);
    // Rows of 24 values can each start at a cache line, which lets AVX-512 take them.
    for width in [21, 24] {
        let layout = DensePattern::new((20_000, width), Order::Row).unwrap();
        let values = operand(layout.slots() + 8);
        let values = &values[values.as_ptr().align_offset(64)..][..layout.slots()];
        let b = Dense::new(layout, values).unwrap();
        let (mut found, mut expected) =
            (values.to_vec(), Dense::new(layout, values.to_vec()).unwrap());
        sparsely_core::spmm(Operation::None, 2.0, &a, &b, 0.5, &mut expected).unwrap();
        under_all_settings(&mut found, |settings, c| {
            let mut plan = SpmmPlan::new(a.pattern(), Operation::None, settings)?;
            plan.run(2.0, a.values(), &b, 0.5, &mut Dense::new(layout, c)?)
        })
        .unwrap();
        assert_close(&found, expected.values());
    }
}

#[test]
fn solves_run_in_waves() {
    let unit = SolveOptions::new().diag_type(DiagType::Unit);
    for (a, options) in [
        (stencil(44), unit),
        (stencil(44), unit.operation(Operation::Transpose)),
        (scattered(60_000, 300_000, u32::MAX), unit.fill_mode(FillMode::Upper)),
        (mesh(12_000, 9000), unit),
        (network(60_000), unit),
        (network(3000), unit.operation(Operation::Transpose)),
    ] {
        let x = operand(a.shape().0);
        let (mut y, mut expected) = (vec![f64::NAN; x.len()], x.clone());
        heap::spsv(options, 2.0, &a, &x, &mut expected).unwrap();
        under_all_settings(&mut y, |settings, y| {
            let mut plan = PackedSolvePlan::new(&a, options, settings)?;
            plan.spsv(-1.0, &x, y)?;
            plan.spsv(2.0, &x, y)
        })
        .unwrap();
        assert_close(&y, &expected);
    }
}

#[test]
fn solves_take_the_rows_of_a_node_together() {
    solves_with_a_diagonal(mesh(200, 9));
}

#[test]
fn solves_take_tangled_rows_an_entry_at_a_time() {
    let diagonal =
        SparseMatrix::from_triplets((3000, 3000), (0..3000).map(|at| (at, at, 1.0))).unwrap();
    solves_with_a_diagonal((&SparseMatrix::from(network(3000)) + &diagonal).unwrap().into_csr());
}

fn solves_with_a_diagonal(mut a: CsrVec<f64>) {
    let diagonal = Vec::from_iter(a.pattern().positions().filter(|at| at.row == at.col));
    diagonal.iter().for_each(|at| a.values_mut()[at.value] += 2.0);
    let layout = DensePattern::new((a.shape().0, 3), Order::Row).unwrap();
    let b = Dense::new(layout, operand(layout.slots())).unwrap();
    for fill in [FillMode::Lower, FillMode::Upper] {
        for operation in [Operation::None, Operation::Transpose] {
            let options = SolveOptions::new().fill_mode(fill).operation(operation);
            let (mut found, mut expected) = (b.values().to_vec(), b.clone());
            heap::spsm(options, 2.0, &a, Operation::None, &b, &mut expected).unwrap();
            under_all_settings(&mut found, |settings, c| {
                let (mut plan, mut c) =
                    (SolvePlan::new(a.pattern(), options, settings)?, Dense::new(layout, c)?);
                plan.spsm(2.0, a.values(), Operation::None, &b, &mut c)
            })
            .unwrap();
            assert_close(&found, expected.values());
        }
    }
}

#[test]
fn reuse_shares_an_analysis_and_force_does_not() {
    let (a, lower) = (stencil(3), SolveOptions::from(FillMode::Lower));
    let plan = SolvePlan::<f64>::new(a.pattern(), lower, &Settings::new()).unwrap();
    let shares = |options: SolveOptions| {
        plan.with_options(a.pattern(), options).unwrap().shares_analysis(&plan)
    };
    assert!(shares(lower.diag_type(DiagType::Unit)));
    assert!(!shares(lower.analysis_policy(AnalysisPolicy::Force)));
    assert!(!shares(lower.fill_mode(FillMode::Upper)));
    assert!(!shares(lower.operation(Operation::Transpose)));
}

#[test]
fn spgemm_has_the_bits_of_the_plain_kernel() {
    for a in [stencil(14), blocks(3), scattered(20_000, 80_000, u32::MAX)] {
        let product = Spgemm::new(a.pattern(), a.pattern()).unwrap().plus(a.pattern()).unwrap();
        let values = SpgemmValues::new(0.3, a.values(), a.values()).plus(-2.0, a.values());
        let expected = heap::spgemm(product, values).unwrap();
        for settings in SETTINGS.iter() {
            assert!(settings.spgemm_with(product, values).unwrap() == expected, "{settings:?}");
        }
    }
}

#[test]
fn spgemm_refuses_a_result_that_its_offsets_cannot_count() {
    let column: Vec<u16> = (0..=300).collect();
    let base = descriptor::IndexBase::Zero;
    let a = CsrPattern::new((300, 1), base, &column[..], &[0_u16; 300][..]).unwrap();
    let b = CsrPattern::new((1, 300), base, &[0_u16, 300][..], &column[..300]).unwrap();
    let (product, values) =
        (Spgemm::new(&a, &b).unwrap(), SpgemmValues::new(1.0, &[1.0; 300], &[1.0; 300]));
    assert_eq!(Settings::new().spgemm_with(product, values), Err(Error::IndexOverflow));
    assert_eq!(heap::spgemm(product, values), Err(Error::IndexOverflow));
}

#[test]
fn analysis_keeps_to_the_memory_budget() {
    let (a, settings) = (stencil(10), &Settings::new().max_memory(10_000));
    let (pattern, transposed) = (a.pattern(), Operation::Transpose);
    for error in [
        SpmvPlan::<f64>::new(pattern, transposed, settings).err(),
        PackedSpmvPlan::new(&a, transposed, settings).err(),
        SpmmPlan::<f64>::new(pattern, transposed, settings).err(),
        SolvePlan::<f64>::new(pattern, FillMode::Lower, settings).err(),
        SddmmPlan::<f64>::new(pattern, SddmmOptions::new(), settings).err(),
        SpgemmPlan::<f64>::new(Spgemm::new(pattern, pattern).unwrap(), settings).err(),
        GtsvPlan::<f64>::new(Default::default(), Interleaved::new(1000, 1), settings).err(),
    ] {
        assert!(matches!(error, Some(Error::Budget { budget: 10_000, .. })), "{error:?}");
    }
}
