//! Random numbers, and the dense matrices that say what is right.

use std::any::type_name;
use std::hash::{DefaultHasher, Hash, Hasher};

use fastrand::Rng;
use sparsely_core::descriptor::{DataType, Operation, Order};
use sparsely_core::{Complex, DensePattern, Pattern, Scalar, Value};

/// Every value of the model.
pub type Number = Complex<f64>;

pub(crate) const ZERO: Number = Number::new(0.0, 0.0);
pub(crate) const ONE: Number = Number::new(1.0, 0.0);
pub(crate) const NAN: Number = Number::new(f64::NAN, f64::NAN);

/// `numbers` in the type under test.
pub fn narrow<T: Scalar>(numbers: &[Number]) -> Vec<T> {
    numbers.iter().map(|&number| narrow_one(number)).collect()
}

pub(crate) fn narrow_one<T: Scalar>(number: Number) -> T {
    if T::COMPLEX { number.cast() } else { number.re.cast() }
        .expect("the suite's numbers are small")
}

/// `values` as the model has them.
pub fn widen<T: Scalar>(values: &[T]) -> Vec<Number> {
    values.iter().map(|&value| value.cast().expect("every scalar fits")).collect()
}

/// Whether two arrays are equal to the bit, where one NaN is as good as another.
pub fn same_bits<T: Scalar>(a: &[T], b: &[T]) -> bool {
    let bits = |part: f64| (!part.is_nan()).then(|| part.to_bits());
    let all = |values| widen(values).into_iter().map(|value| (bits(value.re), bits(value.im)));
    all(a).eq(all(b))
}

pub(crate) fn size(number: Number) -> f64 {
    number.re.abs() + number.im.abs()
}

/// The source of a check's choices, which is seeded by the types under test.
#[derive(Debug)]
pub struct Draw {
    /// For choices other than numbers.
    pub rng: Rng,
    data_type: DataType,
    types: &'static str,
    one_in: usize,
}

impl Draw {
    /// For a check that runs one in `one_in` of its cases.
    pub fn new<T: Scalar, I, O>(one_in: usize) -> Self {
        let (types, mut seed) = (type_name::<(T, I, O)>(), DefaultHasher::new());
        types.hash(&mut seed);
        Self { rng: Rng::with_seed(seed.finish()), data_type: T::DATA_TYPE, types, one_in }
    }

    /// Whether to run the next case. A `large` one is run less often.
    pub fn takes(&mut self, large: bool) -> bool {
        self.rng.usize(..self.one_in * if large { 5 } else { 1 }) == 0
    }

    /// One of `choices`.
    pub fn pick<C: Copy>(&mut self, choices: &[C]) -> C {
        choices[self.rng.usize(..choices.len())]
    }

    /// A number with parts between -1 and 1, which the type under test holds exactly.
    pub fn number(&mut self) -> Number {
        let number = Number::new(2.0 * self.rng.f64() - 1.0, 2.0 * self.rng.f64() - 1.0);
        self.rounded(number)
    }

    /// `len` numbers.
    pub fn numbers(&mut self, len: usize) -> Vec<Number> {
        (0..len).map(|_| self.number()).collect()
    }

    /// An `alpha` or a `beta`: often zero or one.
    pub fn factor(&mut self) -> Number {
        let (any, other) = (self.number(), self.number());
        self.pick(&[ZERO, ONE, any, other])
    }

    /// The nearest number that the type under test holds.
    pub fn rounded(&self, Number { re, im }: Number) -> Number {
        let single = |part: f64| f64::from(part as f32);
        match self.data_type {
            DataType::F32 => Number::new(single(re), 0.0),
            DataType::F64 => Number::new(re, 0.0),
            DataType::ComplexF32 => Number::new(single(re), single(im)),
            _ => Number::new(re, im),
        }
    }

    /// A dense layout in either order, often with gaps.
    pub fn layout(&mut self, shape: (usize, usize)) -> DensePattern {
        let order = self.pick(Order::ALL);
        let least = if order == Order::Row { shape.1 } else { shape.0 };
        DensePattern::with_leading(shape, order, least + self.pick(&[0, 0, 3])).unwrap()
    }

    /// Asserts that `found` is `expected`, but for the rounding of sums of `terms` terms whose
    /// sizes add up to `scale`. Where NaN is expected, it must still be there.
    #[track_caller]
    pub fn assert_close(
        &self,
        found: &[Number],
        expected: &[Number],
        (scale, terms): (impl Fn(usize) -> f64, usize),
        case: &dyn std::fmt::Debug,
    ) {
        let single = matches!(self.data_type, DataType::F32 | DataType::ComplexF32);
        let epsilon = if single { f32::EPSILON.into() } else { f64::EPSILON };
        let tolerance = epsilon * (8.0 + terms as f64 / 4.0);
        assert_eq!(found.len(), expected.len(), "{} {case:?}", self.types);
        for (at, (&found, &expected)) in found.iter().zip(expected).enumerate() {
            let close = match expected.re.is_nan() {
                true => found.re.is_nan(),
                false => size(found - expected) <= tolerance * scale(at),
            };
            assert!(close, "element {at} is {found}, not {expected}: {} {case:?}", self.types);
        }
    }
}

/// A dense matrix, with the sum of the sizes of the terms that made each element.
#[derive(Clone, Debug)]
pub struct Model {
    /// The number of rows and of columns.
    pub shape: (usize, usize),
    cells: Vec<(Number, f64)>,
}

impl Model {
    /// All zeros.
    pub fn zeros(shape: (usize, usize)) -> Self {
        Self { shape, cells: vec![(ZERO, 0.0); shape.0 * shape.1] }
    }

    /// Random numbers.
    pub fn random(shape: (usize, usize), draw: &mut Draw) -> Self {
        let numbers = draw.numbers(shape.0 * shape.1).into_iter();
        Self { shape, cells: numbers.map(|number| (number, size(number))).collect() }
    }

    /// The element at a position.
    pub fn at(&self, row: usize, col: usize) -> Number {
        self.cells[row * self.shape.1 + col].0
    }

    /// The sum of the sizes of the terms that made the element at a position.
    pub fn scale(&self, row: usize, col: usize) -> f64 {
        self.cells[row * self.shape.1 + col].1
    }

    /// Adds a term to the element at a position.
    pub fn add(&mut self, row: usize, col: usize, term: Number) {
        let (sum, scale) = &mut self.cells[row * self.shape.1 + col];
        (*sum, *scale) = (*sum + term, *scale + size(term));
    }

    /// `op(self)`.
    #[must_use]
    pub fn op(&self, op: Operation) -> Self {
        if op == Operation::None {
            return self.clone();
        }
        let (rows, cols) = self.shape;
        let cells = (0..rows * cols).map(|at| self.cells[at % rows * cols + at / rows]);
        let conjugate = op == Operation::ConjugateTranspose;
        let cells = cells.map(|(sum, scale)| (if conjugate { sum.conj() } else { sum }, scale));
        Self { shape: (cols, rows), cells: cells.collect() }
    }

    /// `alpha self b + beta c`.
    #[must_use]
    pub fn product(&self, alpha: Number, b: &Self, beta: Number, c: &Self) -> Self {
        let cells = c.cells.iter().map(|&(sum, scale)| (beta * sum, size(beta) * scale));
        let mut result = Self { shape: c.shape, cells: cells.collect() };
        let width = c.shape.1;
        for (at, &(a, a_scale)) in self.cells.iter().enumerate().filter(|(_, cell)| cell.1 != 0.0) {
            let (row, inner) = (at / self.shape.1, at % self.shape.1);
            let (a, a_scale) = (alpha * a, size(alpha) * a_scale);
            let sums = &mut result.cells[row * width..][..width];
            for ((sum, scale), &(b, b_scale)) in sums.iter_mut().zip(&b.cells[inner * width..]) {
                (*sum, *scale) = (*sum + a * b, *scale + a_scale * b_scale);
            }
        }
        result
    }

    /// The elements as `layout` stores them, with NaN in the gaps.
    pub fn stored(&self, layout: &DensePattern) -> Vec<Number> {
        self.laid_out(layout).into_iter().map(|(sum, _)| sum).collect()
    }

    /// The elements of a single column.
    pub fn vector(&self) -> Vec<Number> {
        self.stored(&DensePattern::new(self.shape, Order::Row).unwrap())
    }

    /// What an output holds beforehand: this matrix, or NaN where `beta` says not to read it.
    pub(crate) fn old_output(&self, beta: Number, layout: &DensePattern) -> Vec<Number> {
        if beta == ZERO { vec![NAN; layout.slots()] } else { self.stored(layout) }
    }

    /// Asserts that `found`, in `layout`, is this matrix, made by sums of `terms` terms.
    #[track_caller]
    pub fn assert_matches(
        &self,
        (found, layout): (&[Number], &DensePattern),
        terms: usize,
        draw: &Draw,
        case: &dyn std::fmt::Debug,
    ) {
        let (expected, scales): (Vec<_>, Vec<_>) = self.laid_out(layout).into_iter().unzip();
        draw.assert_close(found, &expected, (|at| scales[at], terms), case);
    }

    fn laid_out(&self, layout: &DensePattern) -> Vec<(Number, f64)> {
        let mut cells = vec![(NAN, 0.0); layout.slots()];
        for (at, &cell) in self.cells.iter().enumerate() {
            let (row, col) = (at / self.shape.1, at % self.shape.1);
            let (lane, index) = if layout.order() == Order::Row { (row, col) } else { (col, row) };
            cells[lane * layout.leading() + index] = cell;
        }
        cells
    }
}
