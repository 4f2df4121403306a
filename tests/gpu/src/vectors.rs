//! The vector operations, on small whole numbers, whose sums are exact in any order.

use sparsely_gpu::host::internal::cast;
use sparsely_gpu::host::{self, Complex, Scalar};
use sparsely_gpu::{Buffer, Device, Error, VectorPlan};

/// Every value type, at lengths around a warp, and at one that gives each lane several elements.
pub fn check(device: &Device) -> Result<(), Error> {
    let short = [0, 1, 31, 64, 65, 5000];
    check_as::<f32>(device, &short)?;
    check_as::<f64>(device, &[300_001])?;
    check_as::<Complex<f32>>(device, &short)?;
    check_as::<Complex<f64>>(device, &short)
}

fn check_as<T: Scalar>(device: &Device, lengths: &[usize]) -> Result<(), Error> {
    let (mut plan, mut random) = (VectorPlan::<T>::new(device)?, fastrand::Rng::with_seed(1));
    let mut number = || {
        let [re, im] = [(); 2].map(|()| f64::from(random.i8(-3..=3)));
        cast::<_, T>(Complex::new(re, im)).or(cast(re)).unwrap()
    };
    for &len in lengths {
        let [x, y] = [(); 2].map(|()| Vec::from_iter((0..len).map(|_| number())));
        let (on_x, mut on_y) = (Buffer::from_slice(&x, device)?, Buffer::from_slice(&y, device)?);
        let dot = x.iter().zip(&y).fold(T::ZERO, |sum, (&x, &y)| sum + x.conj() * y);
        assert_eq!(plan.dot(&on_x, &on_y)?, dot, "{len} of {}", T::NAME);

        let (alpha, beta) = (number(), number());
        plan.axpby(alpha, &on_x, beta, &mut on_y)?;
        let sums = x.iter().zip(&y).map(|(&x, &y)| alpha * x + beta * y);
        assert!(on_y.to_vec()?.into_iter().eq(sums), "{len} of {}", T::NAME);

        on_y.upload(&vec![cast(f64::NAN).unwrap(); len])?;
        plan.axpby(T::ONE, &on_x, T::ZERO, &mut on_y)?;
        assert!(on_y.to_vec()? == x, "a beta of zero read y");

        let mut longer = Buffer::zeros(len + 1, device)?;
        let dot = plan.dot(&on_x, &longer).map(drop);
        for refused in [dot, plan.axpby(alpha, &on_x, beta, &mut longer)] {
            assert!(matches!(refused, Err(Error::Matrix(host::Error::Length { .. }))));
        }
    }
    Ok(())
}
