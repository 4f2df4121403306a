//! A kernel that declined everything would pass the readers' tests, by way of the grammar.

use super::*;

const LINES: usize = 256;

/// Runs `check` on the second word of each line, for every kernel.
fn for_each_kernel(words: &[String], check: impl Fn(Kernel, &mut Column<'_>)) {
    let text = String::from_iter(words.iter().map(|word| format!("\nx {word}"))) + "\n";
    let mut window = [b'7'; WINDOW];
    window[..text.len()].copy_from_slice(text.as_bytes());
    for kernel in Simd::available().map(Kernel::new) {
        let (mut newlines, mut ends) = ([0; _], [0; LINES]);
        let census = kernel.scan(&window, text.len(), &mut newlines);
        assert_eq!(census, Census { newlines: LINES + 1, has_unusual_bytes: false });
        let starts = Vec::from_iter(newlines[..LINES].iter().map(|newline| newline + 3));
        check(kernel, &mut Column { window: &window, starts: &starts, ends: &mut ends });
        assert_eq!(ends, newlines[1..=LINES], "{kernel:?}");
    }
}

#[test]
fn kernels_take_naturals_themselves() {
    let mut rng = fastrand::Rng::with_seed(1);
    for most_digits in [7, 8, 10] {
        let limit = |line: usize| 10u32.saturating_pow(1 + line as u32 % most_digits);
        let numbers: [u32; LINES] = std::array::from_fn(|line| rng.u32(..limit(line)));
        for_each_kernel(&numbers.map(|number| number.to_string()), |kernel, column| {
            let (mut naturals, is_vector) = ([0; LINES], !matches!(kernel, Kernel::Portable));
            let is_taken = kernel.short_naturals(column, &mut naturals);
            assert_eq!(is_taken, is_vector && most_digits <= 8, "{kernel:?}");
            assert!(kernel.naturals(Column { ends: column.ends, ..*column }, &mut naturals));
            assert_eq!(naturals, numbers, "{kernel:?}");
        });
    }
}

#[test]
fn kernels_take_reals_themselves() {
    let mut rng = fastrand::Rng::with_seed(2);
    let numbers = [(); LINES].map(|()| (rng.f64() - 0.5) * 10f64.powi(rng.i32(-200..9)));
    let spelt = |number: f64| match number.abs() < 1e-3 {
        true => format!("{number:e}"),
        false => format!("{number}"),
    };
    for_each_kernel(&numbers.map(spelt), |kernel, column| {
        let mut reals = [0.0; LINES];
        kernel.reals(Column { ends: column.ends, ..*column }, &mut reals);
        assert_eq!(reals, numbers, "{kernel:?}");
    });
}
