//! The quantised products against the `f64` ones, which are exact for such small integers.

use fastrand::Rng;
use sparsely_core::descriptor::{DiagType, FillMode, IndexBase, MatrixType, Operation, Order};
use sparsely_core::quantised::{self, Quantised};
use sparsely_core::*;

fn reals<T: Copy + Into<i64>>(integers: &[T]) -> Vec<f64> {
    integers.iter().map(|&integer| integer.into() as f64).collect()
}

fn agrees_with_f64<Q: Quantised<Sum: From<Q> + Into<i64>> + Into<i64>>(draw: fn(&mut Rng) -> Q) {
    let rng = &mut Rng::with_seed(7);
    for &format in SparseFormat::ALL.iter().cycle().take(700) {
        let rows = rng.usize(..7);
        let shape = (rows, if rng.bool() { rows } else { rng.usize(..7) });
        let mut coo = CooVec::<Q, u16>::empty(shape);
        for at in (0..shape.0 * shape.1).rev() {
            if rng.bool() {
                coo.push(at / shape.1, at % shape.1, draw(rng)).unwrap();
            }
        }
        let a: SparseVec<Q, u16> = Conversion::new().convert_to(format, &coo).unwrap();
        let real_a = Matrix::new(a.pattern().view(), reals(a.values())).unwrap();
        let [op_a, op_b] = [(); 2].map(|()| *rng.choice(Operation::ALL).unwrap());
        let mut options = SpmvOptions::from(op_a);
        if rng.bool() {
            options = (options.matrix_type(*rng.choice(MatrixType::ALL).unwrap()))
                .fill_mode(*rng.choice(FillMode::ALL).unwrap())
                .diag_type(*rng.choice(DiagType::ALL).unwrap());
        }
        let (inner, outer) = options.vector_lengths(shape);
        let b: Vec<Q> = (0..3 * inner).map(|_| draw(rng)).collect();
        let mut c: Vec<Q::Sum> = (0..3 * outer).map(|_| From::from(draw(rng))).collect();
        let (real_b, mut real_c) = (reals(&b), reals(&c));

        let expected = spmv(options, 1.0, &real_a, &real_b[..inner], 1.0, &mut real_c[..outer]);
        assert_eq!(quantised::spmv(options, &a, &b[..inner], &mut c[..outer]), expected);
        assert_eq!(reals(&c), real_c);

        let options = SpmmOptions::from(op_a).operation_b(op_b);
        let b_shape = if op_b == Operation::None { (inner, 3) } else { (3, inner) };
        let [b_layout, c_layout] = [b_shape, (outer, 3)]
            .map(|shape| DensePattern::new(shape, *rng.choice(Order::ALL).unwrap()).unwrap());
        let (b, real_b) = (Dense::new(b_layout, b).unwrap(), Dense::new(b_layout, real_b).unwrap());
        let mut c = Dense::new(c_layout, c).unwrap();
        let mut real_c = Dense::new(c_layout, real_c).unwrap();
        spmm(options, 1.0, &real_a, &real_b, 1.0, &mut real_c).unwrap();
        quantised::spmm(options, &a, &b, &mut c).unwrap();
        assert_eq!(reals(c.values()), real_c.values());
    }
}

#[test]
fn products_are_exact() {
    agrees_with_f64(|rng| rng.i8(..));
    agrees_with_f64(|rng| rng.i16(..));
}

#[test]
fn sums_wrap_from_the_stated_length_on() {
    let sum = |values: Vec<i8>| {
        let (offsets, cols) = ([0, values.len() as u32], vec![0u16; values.len()]);
        let pattern = CsrPattern::new((1, 1), IndexBase::Zero, offsets, cols).unwrap();
        let mut y = [0];
        quantised::spmv(Operation::None, &Csr::new(pattern, values).unwrap(), &[-128], &mut y)
            .map(|()| y[0])
    };
    assert_eq!(sum(vec![-128; (1 << 17) - 1]), Ok(i32::MAX - (1 << 14) + 1));
    assert_eq!(sum(vec![-128; 1 << 17]), Ok(i32::MIN));
    assert_eq!(sum([vec![-128; 1 << 17], vec![1]].concat()), Ok(i32::MAX - 127));
}
