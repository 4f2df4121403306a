//! `sparsely embed --ldlt`.

use sparsely_std::Complex;

use super::{assert_writes, folder};
use crate::file;

mod sample {
    use sparsely_std as sparsely_core;
    include!("ldlt_0_2.rs");
}

#[test]
fn the_output_is_the_latest_sample() {
    let recipes = [
        "plain.mtx --name tick --type f32 --ldlt analysis",
        "plain.mtx --name fixed --ldlt factor",
        "hermitian.mtx --name wave -r c --ldlt factor",
        "empty.mtx --name nothing --ldlt factor",
    ];
    assert_writes(&recipes, "ldlt_0_2");
}

#[test]
fn the_rust_sample_solves() {
    use sample::*;
    let doubled: [f32; TICK_SLOTS] = std::array::from_fn(|slot| 2.0 * TICK.values()[slot]);
    let (mut factor, mut work) = ([0.0; TICK_FACTOR_LEN], [0.0; TICK_ROWS]);
    let (mut x, mut y) = ([124.0, 82.0, -1599.0], [62.0, 41.0, -799.5]);
    let ldlt = TICK_ANALYSIS.factor(&doubled, None, &mut factor, &mut work).unwrap();
    ldlt.solve_in_place(&mut x).unwrap();
    FIXED_LDLT.solve_in_place(&mut y).unwrap();
    for ((x, y), expected) in x.into_iter().zip(y).zip([1.0, 10.0, 100.0]) {
        assert!((f64::from(x) - expected).abs() < 1e-4 && (y - expected).abs() < 1e-12);
    }
    assert_eq!(TICK_RAM_BYTES, size_of_val(&(doubled, factor, work, x)));
    assert_eq!((FIXED_RAM_BYTES, FIXED_REFINED_RAM_BYTES), (size_of_val(&y), 4 * size_of_val(&y)));

    let mut z = [Complex::new(2.0, -2.0), Complex::new(-2.0, 1.0)];
    WAVE_LDLT.solve_in_place(&mut z).unwrap();
    assert!((z[0] - 1.0).l1_norm() + (z[1] - 2.0).l1_norm() < 1e-6, "{z:?}");
    NOTHING_LDLT.solve_in_place(&mut []).unwrap();
}

#[test]
fn what_has_no_such_factors_is_refused() {
    let folder = folder();
    let symmetric = |values| file("array real symmetric", &format!("2 2\n{values}\n"));
    let lower = file("coordinate real general", "2 2 3\n1 1 2\n2 1 1\n2 2 2\n");
    for (flags, text, status, message) in [
        ("analysis", &lower, 1, "row 2 and column 1 has no mirror image"),
        ("analysis", &file("array complex symmetric", "1 1\n1 1\n"), 1, "row 1 and column 1"),
        ("analysis", &file("array real general", "1 2\n1\n1\n"), 1, "not square"),
        ("factor", &symmetric("1\n1\n1"), 1, "zero pivot"),
        ("factor -r s", &symmetric("1.3e-9\n1\n1.7e-9"), 1, "not accurate in f32"),
        ("factor -r s", &symmetric("1e-42\n0\n1"), 1, "not accurate in f32"),
        ("factor -r i8", &lower, 2, "floating-point"),
        ("factor --solve", &lower, 2, "cannot be used with"),
    ] {
        let outcome = folder.run(&format!("embed - --ldlt {flags}"), text);
        assert!(outcome.stderr.contains(message), "{flags}: {outcome:?}");
        assert_eq!((outcome.status, &*outcome.stdout), (Some(status), ""));
    }
}
