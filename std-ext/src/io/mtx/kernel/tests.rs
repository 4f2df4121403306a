//! A kernel that declined everything would pass the readers' tests, by way of the grammar.

use super::*;

const LINES: usize = 256;

/// Runs `check` on the second word of each line, for every kernel.
fn for_each_kernel(words: &[String], check: impl Fn(Kernel, &mut Column<'_>)) {
    let text = String::from_iter(words.iter().map(|word| format!("\nx {word}"))) + "\n";
    let mut window = [b'7'; WINDOW];
    window[..text.len()].copy_from_slice(text.as_bytes());
    for kernel in Simd::available().map(Kernel::new) {
        let (mut newlines, mut ends) = ([0; MOST_NEWLINES], [0; LINES]);
        let counts = kernel.scan(&window, text.len(), &mut newlines);
        assert_eq!(counts, ScanCounts { newlines: LINES + 1, has_unusual_bytes: false });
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

#[test]
fn a_real_that_a_kernel_takes_is_the_one_that_the_grammar_reads() {
    let (mut rng, mut taken) = (fastrand::Rng::with_seed(3), 0);
    for _ in 0..200 {
        let (mut text, mut starts) = (Vec::new(), [0; LINES]);
        for start in &mut starts {
            text.push(b'\n');
            *start = text.len() as u32;
            text.extend(nearly_a_real(&mut rng));
        }
        let mut window = [b' '; WINDOW];
        window[..text.len()].copy_from_slice(&text);
        for kernel in Simd::available().map(Kernel::new) {
            let (mut ends, mut reals) = ([0; LINES], [0.0; LINES]);
            kernel.reals(Column { window: &window, starts: &starts, ends: &mut ends }, &mut reals);
            for line in (0..LINES).filter(|&line| !reals[line].is_nan()) {
                let word = word_at(&window, starts[line]);
                let read = crate::internal::read_part(word).ok().map(f64::to_bits);
                assert_eq!(
                    Some(reals[line].to_bits()),
                    read,
                    "{kernel:?}: {}",
                    word.escape_ascii()
                );
                assert_eq!(ends[line], starts[line] + word.len() as u32, "{kernel:?}");
                taken += 1;
            }
        }
    }
    assert!(taken > 10_000, "{taken}");
}

/// Parts of any length, up to more than a kernel takes, and perhaps one wrong byte.
fn nearly_a_real(rng: &mut fastrand::Rng) -> Vec<u8> {
    let mut word = Vec::new();
    for (marks, most_digits) in [("+-", 14), (".", 20), ("eEdD", 0), ("+-", 5)] {
        word.extend(rng.choice(marks.bytes()).filter(|_| rng.u8(..4) > 0));
        word.extend((0..rng.usize(..=most_digits)).map(|_| rng.u8(b'0'..=b'9')));
        if marks == "." && rng.bool() {
            break;
        }
    }
    let at = rng.usize(..=2 * word.len());
    if let Some(byte) = word.get_mut(at) {
        *byte = rng.u8(b'!'..=b'~');
    }
    word
}
