//! Constructors refuse what is wrong, say where, and agree with their `const` forms.

use fastrand::Rng;
use sparsely_core::descriptor::IndexBase::{self, One, Zero};
use sparsely_core::descriptor::{Direction, Order};
use sparsely_core::*;

fn bad_index<P>(array: Array, position: usize) -> Result<P, Error> {
    Err(Error::BadIndex { array, position })
}

fn length<P>(array: Array, expected: usize, found: usize) -> Result<P, Error> {
    Err(Error::Length { array, expected, found })
}

#[test]
fn compressed_faults_have_a_place() {
    let csr = |base, offsets: &[i32], cols: &[i32]| {
        CsrPattern::new((2, 3), base, offsets, cols).map(drop)
    };
    assert_eq!(csr(One, &[1, 2, 3], &[3, 1]), Ok(()));
    assert_eq!(csr(Zero, &[0, 2], &[0, 1]), length(Array::Offsets, 3, 2));
    for (offsets, position) in [([1, 1, 2], 0), ([0, -1, 2], 1), ([0, 3, 2], 2), ([0, 1, 1], 2)] {
        assert_eq!(csr(Zero, &offsets, &[0, 1]), Err(Error::BadOffset { position }));
    }
    assert_eq!(csr(Zero, &[0, 1, 2], &[0, 3]), bad_index(Array::Cols, 1));
    assert_eq!(csr(One, &[1, 2, 3], &[0, 1]), bad_index(Array::Cols, 0));
    assert_eq!(CscPattern::new((2, 1), Zero, [0_u16, 1], [2_u16]), bad_index(Array::Rows, 0));
}

#[test]
fn coordinate_faults_have_a_place() {
    let coo = |rows: &[i64], cols: &[i64]| CooPattern::new((2, 3), Zero, rows, cols).map(drop);
    assert_eq!(coo(&[0, 1], &[0]), length(Array::Cols, 2, 1));
    assert_eq!(coo(&[0, 2], &[0, 0]), bad_index(Array::Rows, 1));
    assert_eq!(coo(&[0, 1], &[-1, 0]), bad_index(Array::Cols, 0));
    let pairs = |indices: &[u32]| CooAosPattern::new((2, 3), Zero, indices).map(drop);
    assert_eq!(pairs(&[1, 2, 0]), length(Array::Indices, 4, 3));
    assert_eq!(pairs(&[1, 2, 2, 1]), bad_index(Array::Indices, 2));
}

#[test]
fn padding_is_all_ones_in_either_base() {
    let ell = |base, cols: &[i32]| {
        EllPattern::new((2, 3), base, 2, cols).map(|ell| ell.positions().count())
    };
    assert_eq!(ell(Zero, &[0, 2, -1, 1]), Ok(3));
    assert_eq!(ell(One, &[1, -1, 3, -1]), Ok(2));
    assert_eq!(ell(One, &[1, 0, 3, -1]), bad_index(Array::Cols, 1));
    assert_eq!(ell(Zero, &[-1, 0, 1, 1]), bad_index(Array::Cols, 2));
    assert_eq!(ell(Zero, &[0, 1, 2]), length(Array::Cols, 4, 3));

    // Of the second block column only one column is inside, and of the second block row one row.
    let block = Block::new(2, Direction::Row).unwrap();
    let bell = |cols: &[i32]| {
        BlockedEllPattern::new((3, 3), One, block, 2, cols).map(|bell| bell.positions().count())
    };
    assert_eq!(bell(&[-1, 0, 2, 1]), Ok(4));
    assert_eq!(bell(&[1, 1, 3, 1]), bad_index(Array::Cols, 2));
    assert_eq!(Block::new(0, Direction::Row), Err(Error::EmptyBlock));
    assert_eq!(Block::new(usize::MAX, Direction::Row), Err(Error::IndexOverflow));
}

#[test]
fn the_parts_of_hyb_must_agree() {
    let none: &[u16] = &[];
    let ell = EllPattern::new((2, 3), Zero, 0, none).unwrap();
    let hyb =
        |shape, base| HybPattern::new(ell, CooPattern::new(shape, base, none, none).unwrap()).err();
    assert_eq!(hyb((2, 3), Zero), None);
    assert_eq!(hyb((2, 3), One), Some(Error::Unsupported { what: "1b", with: "0b" }));
    assert_eq!(
        hyb((3, 3), Zero),
        Some(Error::Shape { array: Array::CooPart, expected: (2, 3), found: (3, 3) })
    );
}

#[test]
fn dense_layouts_and_batches_need_room() {
    assert_eq!(
        DensePattern::with_leading((3, 2), Order::Column, 2),
        Err(Error::LeadingDimension { least: 3, found: 2 })
    );
    assert_eq!(DensePattern::new((usize::MAX, 2), Order::Row), Err(Error::IndexOverflow));
    let layout = DensePattern::with_leading((2, 2), Order::Row, 3).unwrap();
    assert_eq!(Dense::new(layout, [1.0; 4]), length(Array::Values, 5, 4));
    assert_eq!(Batch::new(layout, [1.0; 12], 2, 4), Err(Error::Stride { least: 5, found: 4 }));
    assert_eq!(Batch::new(layout, [1.0; 12], 2, 8), length(Array::Values, 13, 12));
    assert_eq!(Interleaved::with_stride(4, 3, 2), Err(Error::Stride { least: 3, found: 2 }));
}

#[test]
fn a_pattern_can_be_a_constant() {
    const PATTERN: CsrPattern<&[u16], &[u16]> =
        match CsrPattern::<&[u16], &[u16]>::new_const((1, 2), Zero, &[0, 1], &[1]) {
            Ok(pattern) => pattern,
            Err(_) => panic!(),
        };
    assert_eq!(PATTERN.positions().next(), Some(Entry { row: 0, col: 1, value: 0 }));
}

macro_rules! const_forms_agree {
    ($($test:ident: $offset:ty, $index:ty;)+) => {$(
        #[test]
        fn $test() {
            let (mut rng, mut accepted) = (Rng::with_seed(1), [0; 7]);
            for _ in 0..4000 {
                let (shape, width) = ((rng.usize(..4), rng.usize(..4)), rng.usize(..3));
                let base = IndexBase::ALL[rng.usize(..2)];
                let block = Block::new(rng.usize(1..3), Direction::Row).unwrap();
                let mut array = || -> Vec<i64> { (0..rng.usize(..5)).map(|_| rng.i64(-2..4)).collect() };
                let offsets: Vec<_> = array().into_iter().scan(base as i64, |sum, step| {
                    Some(std::mem::replace(sum, *sum + step.max(-1) % 3) as $offset)
                }).collect();
                let [a, b, c] = [(); 3].map(|()| Vec::from_iter(array().into_iter().map(|i| i as $index)));
                let (offsets, a, b, c) = (&offsets[..], &a[..], &b[..], &c[..]);

                let mut counts = accepted.iter_mut();
                macro_rules! agree {
                    ($run_time:expr, $constant:expr) => {
                        assert_eq!($run_time, $constant);
                        *counts.next().unwrap() += usize::from($constant.is_ok());
                    };
                }
                type I<'a> = &'a [$index];
                type O<'a> = &'a [$offset];
                agree!(CooPattern::new(shape, base, a, b), CooPattern::<I>::new_const(shape, base, a, b));
                agree!(CooAosPattern::new(shape, base, a), CooAosPattern::<I>::new_const(shape, base, a));
                agree!(
                    CsrPattern::new(shape, base, offsets, a),
                    CsrPattern::<O, I>::new_const(shape, base, offsets, a)
                );
                agree!(
                    CscPattern::new(shape, base, offsets, a),
                    CscPattern::<O, I>::new_const(shape, base, offsets, a)
                );
                let ell = EllPattern::new(shape, base, width, a);
                agree!(ell, EllPattern::<I>::new_const(shape, base, width, a));
                agree!(
                    BlockedEllPattern::new(shape, base, block, width, a),
                    BlockedEllPattern::<I>::new_const(shape, base, block, width, a)
                );
                agree!(
                    ell.and_then(|ell| HybPattern::new(ell, CooPattern::new(shape, base, b, c)?)),
                    HybPattern::<I>::new_const(shape, base, width, a, b, c)
                );
            }
            assert!(accepted.iter().all(|count| (5..3900).contains(count)), "{accepted:?}");
        }
    )+};
}

const_forms_agree! {
    const_forms_agree_for_u16: i32, u16;
    const_forms_agree_for_u32: u64, u32;
    const_forms_agree_for_u64: i64, u64;
    const_forms_agree_for_i32: u16, i32;
    const_forms_agree_for_i64: u32, i64;
}
