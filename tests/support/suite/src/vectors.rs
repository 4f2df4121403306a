//! The vector operations of any executor, on small whole numbers, whose sums are exact in any
//! order.

use sparsely_std::executor::RunDiagonal;
use sparsely_std::solvers::VectorSpace;
use sparsely_std::{Complex, Error, Real, Scalar, Value};

use crate::model::{NAN, narrow_one};
use crate::plans::{Tested, operand_fault};

/// Every value type, at lengths around a warp, and at one that takes several blocks or threads.
pub fn check(on: &impl Tested) {
    let short = [0, 1, 31, 64, 65, 5000];
    check_as::<_, f32>(on, &short).unwrap();
    check_as::<_, f64>(on, &[9, 300_001]).unwrap();
    check_as::<_, Complex<f32>>(on, &short).unwrap();
    check_as::<_, Complex<f64>>(on, &short).unwrap();
}

fn check_as<E: Tested, T: Scalar>(on: &E, lengths: &[usize]) -> Result<(), E::Error> {
    let (mut space, mut random) = (on.vector_plan::<T>()?, fastrand::Rng::with_seed(1));
    let mut number = || {
        let [re, im] = [(); 2].map(|()| f64::from(random.i8(-3..=3)));
        narrow_one::<T>(Complex::new(re, im))
    };
    let dot = |x: &[T], y: &[T]| x.iter().zip(y).fold(T::ZERO, |sum, (&x, &y)| sum + x.conj() * y);
    for &len in lengths {
        let case = (len, T::DATA_TYPE);
        let [x, y] = [(); 2].map(|()| Vec::from_iter((0..len).map(|_| number())));
        let (on_x, mut on_y) = (on.upload(&x)?, on.upload(&y)?);
        let length = dot(&x, &x).re().sqrt();
        assert_eq!(space.norm(&on_x)?, length, "{case:?}");

        // The short ones have more pairs than a back end takes at once.
        let picks = &[[0, 1], [0, 0], [1, 0], [1, 1], [0, 1]][..if len < 100 { 5 } else { 2 }];
        let pairs = Vec::from_iter(picks.iter().map(|pick| pick.map(|k| [&*on_x, &*on_y][k])));
        let mut sums = vec![T::ONE; pairs.len()];
        space.dots(&pairs, &mut sums)?;
        let expected = picks.iter().map(|&[i, j]| dot([&x, &y][i], [&x, &y][j]));
        assert_eq!(sums, Vec::from_iter(expected), "{case:?}");

        let (alpha, beta) = (number(), number());
        space.axpby(alpha, &on_x, beta, &mut on_y)?;
        let sums = x.iter().zip(&y).map(|(&x, &y)| alpha * x + beta * y);
        assert!(on.download(&on_y)?.into_iter().eq(sums), "{case:?}");

        let mut diagonal = on.diagonal_plan(&y)?;
        on_y = on.upload(&x)?;
        diagonal.run(alpha, &on_x, beta, &mut on_y)?;
        let sums = x.iter().zip(&y).map(|(&x, &y)| alpha * y * x + beta * x);
        assert!(on.download(&on_y)?.into_iter().eq(sums), "{case:?}");

        on_y = on.upload(&vec![narrow_one(NAN); len])?;
        space.copy(&on_x, &mut on_y)?;
        assert!(on.download(&on_y)? == x, "a copy read its output");

        // Powers of two whose squares underflow and overflow.
        let tiny = T::Real::MIN_POSITIVE / T::Real::EPSILON;
        for scale in [tiny, T::Real::ONE / tiny].into_iter().filter(|_| len <= 5000) {
            space.axpby(T::from_real(scale), &on_x, T::ZERO, &mut on_y)?;
            assert_eq!(space.norm(&on_y)?, length * scale, "{case:?}");
        }

        let mut longer = on.zero_vector(len + 1)?;
        let dot = space.dot(&on_x, &longer).map(drop);
        let product = diagonal.run(alpha, &on_x, beta, &mut longer);
        for refused in [dot, product, space.axpby(alpha, &on_x, beta, &mut longer)] {
            assert!(matches!(refused.map_err(operand_fault), Err(Error::Length { .. })));
        }
    }
    Ok(())
}
