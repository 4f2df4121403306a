use sparsely_core::descriptor::{FillMode, IndexBase, MatrixInitKind};
use sparsely_core::generate::{Generator, RandomOptions, RandomValues};
use sparsely_core::{Complex, CsrFixed, CsrPattern, Entry, Error};

/// The entries, once they are known to be as many as promised, in order, and inside the shape.
fn checked(generator: Generator) -> Vec<Entry<f64>> {
    let entries: Vec<_> = generator.entries().collect();
    let (rows, cols) = generator.shape();
    assert_eq!(entries.len() as u64, generator.count(), "{generator:?}");
    assert!(entries.is_sorted_by(|a, b| (a.row, a.col) < (b.row, b.col)), "{generator:?}");
    assert!(entries.iter().all(|entry| entry.row < rows && entry.col < cols), "{generator:?}");
    entries
}

#[test]
fn laplacians_couple_exactly_the_neighbours() {
    for [x, y, z] in [[1, 1, 1], [2, 2, 1], [5, 1, 1], [1, 4, 1], [4, 3, 1], [3, 4, 2], [1, 2, 5]] {
        let (generator, diagonal) = match z {
            1 => (Generator::laplace_2d(x, y).unwrap(), 8.0),
            _ => (Generator::laplace_3d(x, y, z).unwrap(), 26.0),
        };
        let point = |number: usize| [number % x, number / x % y, number / (x * y)];
        let near = |row, col| point(row).iter().zip(point(col)).all(|(a, b)| a.abs_diff(b) <= 1);
        let expected: Vec<_> = (0..x * y * z)
            .flat_map(|row| (0..x * y * z).map(move |col| (row, col)))
            .filter(|&(row, col)| near(row, col))
            .map(|(row, col)| Entry { row, col, value: if row == col { diagonal } else { -1.0 } })
            .collect();
        assert_eq!(checked(generator), expected);
        let upper: Vec<_> = expected.into_iter().filter(|entry| entry.row <= entry.col).collect();
        assert_eq!(checked(generator.triangle(FillMode::Upper)), upper);
    }
}

#[test]
fn empty_and_oversized_grids() {
    assert_eq!(checked(Generator::zero((3, 2))), []);
    assert_eq!(checked(Generator::laplace_3d(usize::MAX, usize::MAX, 0).unwrap()), []);
    assert_eq!(Generator::laplace_2d(usize::MAX, 2), Err(Error::IndexOverflow));
    assert_eq!(Generator::laplace_3d(600, 600, 600).unwrap().count(), 1798 * 1798 * 1798);
}

#[test]
fn random_counts_follow_upstream() {
    use MatrixInitKind::{Default, TunedAverage};
    let cases = [
        (Default, (10, 10), 25),
        (Default, (10, 2), 10),
        (Default, (10, 0), 0),
        (Default, (128, 128), 327),
        (Default, (4096, 100), 200),
        (TunedAverage, (10, 20), 200),
        (TunedAverage, (10, 1023), 640),
        (TunedAverage, (10, 1024), 320),
        (TunedAverage, (10, 8191), 160),
        (TunedAverage, (10, 8192), 80),
        (TunedAverage, (10, 16384), 40),
    ];
    for (kind, shape, count) in cases {
        assert_eq!(checked(Generator::random(shape, RandomOptions::new().kind(kind))).len(), count);
    }
}

#[test]
fn random_matrices_of_every_shape_and_density_are_well_formed() {
    let mut rng = fastrand::Rng::with_seed(4);
    for seed in 0..2000 {
        let (shape, full_rank) = ((rng.usize(..12), rng.usize(..12)), rng.bool());
        let options = RandomOptions::new().seed(seed).count(rng.u64(..150)).full_rank(full_rank);
        let generator = Generator::random(shape, options);
        let entries = checked(generator);
        let pivots = entries.iter().filter(|entry| entry.value > 3.9 && entry.row == entry.col);
        assert_eq!(pivots.count(), if full_rank { shape.0.min(shape.1) } else { 0 });
        let lower = entries.iter().filter(|entry| entry.row >= entry.col).count();
        assert_eq!(checked(generator.triangle(FillMode::Lower)).len(), lower);

        let csr: CsrFixed<f64, u16, 13, 150> = generator.to_csr(IndexBase::One).unwrap();
        assert!(csr.entries().eq(entries));
        let (offsets, indices) = (csr.pattern().offsets(), csr.pattern().indices());
        assert!(CsrPattern::new(shape, IndexBase::One, offsets, indices).is_ok());
    }
}

#[test]
fn row_lengths_are_multinomial_and_columns_stay_in_the_band() {
    for (rows, mean) in [(20_000, 3), (300, 600)] {
        let options = RandomOptions::new().count(rows as u64 * mean);
        let entries = checked(Generator::random((rows, 20_000), options));
        let mut lengths = vec![0usize; rows];
        entries.iter().for_each(|entry| lengths[entry.row] += 1);
        let squares = lengths.iter().map(|&len| (len as f64 - mean as f64).powi(2));
        let variance = squares.sum::<f64>() / rows as f64;
        assert!((0.75..1.25).contains(&(variance / mean as f64)), "variance {variance}");
        let reach = 2 * lengths.iter().max().unwrap();
        assert!(entries.iter().all(|entry| entry.row.abs_diff(entry.col) <= 2 * reach));
    }
}

#[test]
fn types_share_the_pattern_and_keep_their_ranges() {
    let generator = Generator::random((200, 200), RandomOptions::new());
    for (real, complex) in generator.entries::<f32>().zip(generator.entries::<Complex<f64>>()) {
        assert_eq!((real.row, real.col), (complex.row, complex.col));
        assert!(real.value.abs() < 1.0 && (complex.value.norm_sqr() - 1.0).abs() < 1e-14);
    }
    let whole = Generator::random((200, 200), RandomOptions::new().values(RandomValues::Integers));
    let parts = whole.entries::<Complex<f32>>().flat_map(|entry| [entry.value.re, entry.value.im]);
    assert!(parts.into_iter().all(|part| part.fract() == 0.0 && (1.0..=10.0).contains(&part)));
}

/// The digests were recorded from this code, to hold it still across platforms and releases.
#[test]
fn a_seed_always_gives_the_same_bits() {
    let digest = |seed| {
        let generator = Generator::random((500, 700), RandomOptions::new().seed(seed));
        let words = generator.entries::<Complex<f64>>().flat_map(|Entry { row, col, value }| {
            [row as u64, col as u64, value.re.to_bits(), value.im.to_bits()]
        });
        words.fold(0u64, |digest, word| {
            (digest ^ word).wrapping_mul(0x100_0000_01B3).rotate_left(23)
        })
    };
    assert_eq!([digest(69069), digest(1)], [1033092721838571718, 4091518916635822468]);
}
