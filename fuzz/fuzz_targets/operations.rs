//! Arbitrary arrays through validation, conversions and kernels, and every plan against the plain
//! kernel. Values are small integers, so sums are exact in any order and results must be equal.
//!
//! Few raw arrays are valid, so bytes that make none choose a valid pattern instead.

#![no_main]

#[path = "operations/everyday.rs"]
mod everyday;

use libfuzzer_sys::arbitrary::Unstructured;
use libfuzzer_sys::fuzz_target;
use sparsely_std::descriptor::*;
use sparsely_std::*;

type Owned = SparseVec<f64, i32>;

/// The fuzzer's bytes, and then zeros.
struct Input<'a>(&'a [u8]);

impl Input<'_> {
    fn byte(&mut self) -> u8 {
        self.0.split_off_first().copied().unwrap_or(0)
    }

    fn below(&mut self, limit: usize) -> usize {
        usize::from(self.byte()) % limit
    }

    fn pick<C: Copy>(&mut self, choices: &[C]) -> C {
        choices[self.below(choices.len())]
    }

    fn indices(&mut self) -> Vec<i32> {
        (0..self.byte()).map(|_| self.byte().cast_signed().into()).collect()
    }

    fn numbers(&mut self, len: usize) -> Vec<f64> {
        (0..len).map(|at| ((usize::from(self.byte()) + at) % 7) as f64 - 3.0).collect()
    }

    fn dense(&mut self, shape: (usize, usize)) -> DenseVec<f64> {
        let (order, leading) = (self.pick(Order::ALL), shape.0.max(shape.1) + self.below(2));
        let pattern = DensePattern::with_leading(shape, order, leading).unwrap();
        Dense::new(pattern, self.numbers(pattern.slots())).unwrap()
    }

    /// A pattern from raw arrays. Now and then its sizes are enormous.
    fn pattern(&mut self) -> Result<AnyPattern<Vec<i32>, Vec<i32>>, Error> {
        let (format, base) = (self.pick(SparseFormat::ALL), self.pick(IndexBase::ALL));
        let [rows, cols, width, dim] = [(); 4].map(|()| match self.byte() {
            huge @ 250.. => usize::MAX >> (8 * (255 - huge)),
            small => usize::from(small) % 40,
        });
        let (shape, block) =
            ((rows, cols), Block::new(dim.wrapping_add(1), self.pick(Direction::ALL))?);
        let [a, b, c] = [(); 3].map(|()| self.indices());
        // Builds a pattern, which its `const` constructor must judge alike.
        macro_rules! checked {
            ($pattern:ident<$($storage:ty),+>($($size:expr),*; $($array:ident),+)) => {{
                let expected =
                    $pattern::<$($storage),+>::new_const(shape, base, $($size,)* $(&$array),+).err();
                let built = $pattern::new(shape, base, $($size,)* $($array),+);
                assert_eq!(built.as_ref().err(), expected.as_ref());
                built?
            }};
        }
        Ok(match format {
            SparseFormat::Coo => AnyPattern::Coo(checked!(CooPattern<&[i32]>(; a, b))),
            SparseFormat::CooAos => AnyPattern::CooAos(checked!(CooAosPattern<&[i32]>(; a))),
            SparseFormat::Csr => AnyPattern::Csr(checked!(CsrPattern<&[i32], &[i32]>(; a, b))),
            SparseFormat::Csc => AnyPattern::Csc(checked!(CscPattern<&[i32], &[i32]>(; a, b))),
            SparseFormat::Ell => AnyPattern::Ell(checked!(EllPattern<&[i32]>(width; a))),
            SparseFormat::BlockedEll => {
                AnyPattern::BlockedEll(checked!(BlockedEllPattern<&[i32]>(block, width; a)))
            }
            _ => {
                let ell = checked!(EllPattern<&[i32]>(width; a));
                AnyPattern::Hyb(HybPattern::new(ell, checked!(CooPattern<&[i32]>(; b, c)))?)
            }
        })
    }
}

fuzz_target!(|bytes: &[u8]| {
    let input = &mut Input(bytes);
    let valid = |_| {
        let bytes = &mut Unstructured::new(bytes);
        let a: Owned = match bytes.arbitrary().unwrap() {
            true => bytes.arbitrary::<fuzzing::Square<_>>().unwrap().0,
            false => bytes.arbitrary().unwrap(),
        };
        a.into_parts().0
    };
    let pattern = input.pattern().unwrap_or_else(valid);
    if pattern.slots() > 1 << 14 {
        return;
    }
    let ((rows, cols), slots) = (pattern.shape(), pattern.slots());
    assert!(pattern.positions().all(|at| at.row < rows && at.col < cols && at.value < slots));
    let a = Matrix::new(pattern, input.numbers(slots)).unwrap();
    let settings = Settings::new().threads(1).max_memory(1 << 22);
    let settings = settings.simd(input.pick(&Vec::from_iter(Simd::available()))).unwrap();
    if rows.max(cols) > 64 {
        return enormous(&a, input, &settings);
    }
    convert(&a, input);
    assemble(&a, input);
    products(&a, input, &settings);
    solves(&a, input, &settings);
    sparse_product(&a, input, &settings);
    banded(input, &settings);
    everyday::all(&a, input, &settings);
});

/// Whatever the answer, it comes at once and within the budget.
fn enormous(a: &Owned, input: &mut Input<'_>, settings: &Settings) {
    let (op, pattern) = (input.pick(Operation::ALL), a.pattern());
    let conversion = Conversion::new().operation(op).max_memory(settings.get_max_memory());
    let _: Result<Owned, _> = conversion.convert_to(input.pick(SparseFormat::ALL), a);
    let _ = conversion.to_dense_vec(a, Order::Row);
    let _ = (SpmvPlan::<f64>::new(pattern, op, settings), PackedSpmvPlan::new(a, op, settings));
    let _ = (
        SpmmPlan::<f64>::new(pattern, op, settings),
        SddmmPlan::<f64>::new(pattern, SddmmOptions::new(), settings),
    );
    let _ = SolvePlan::<f64>::new(pattern, SolveOptions::new().operation(op), settings);
    let _ = spsv(FillMode::Lower, 1.0, a, &[], &mut [], &mut []);
    if let (AnyPattern::Csr(wide), Ok(one)) =
        (pattern, CsrPattern::new((0, a.shape().0), IndexBase::Zero, [0], [0; 0]))
    {
        let _ = SpgemmPlan::<f64>::new(Spgemm::new(&one, wide).unwrap(), settings);
    }
}

fn convert(a: &Owned, input: &mut Input<'_>) {
    let op = input.pick(Operation::ALL);
    let conversion = (Conversion::new().base(input.pick(IndexBase::ALL)))
        .storage_mode(input.pick(StorageMode::ALL))
        .block(Block::new(1 + input.below(5), input.pick(Direction::ALL)).unwrap())
        .hyb_width(input.below(4))
        .hyb_partition(input.pick(HybPartition::ALL))
        .drop_zeros(input.below(2) == 1);
    let converted: Owned =
        conversion.operation(op).convert_to(input.pick(SparseFormat::ALL), a).unwrap();
    assert_eq!(
        conversion.to_dense_vec(&converted, Order::Row),
        conversion.operation(op).to_dense_vec(a, Order::Row)
    );
}

/// Assembly and conversion share no code, and both give sorted CSR with repeats summed.
fn assemble(a: &Owned, input: &mut Input<'_>) {
    let base = input.pick(IndexBase::ALL);
    let assembled: CsrVec<f64, i32> = Assembly::new().base(base).assemble(a).unwrap();
    let pattern = assembled.pattern();
    assert!(CsrPattern::new(a.shape(), base, pattern.offsets(), pattern.indices()).is_ok());
    assert_eq!(Ok(assembled), Conversion::new().base(base).convert(a));
}

/// Asserts that two ways give the same outcome, and make the same of `output`.
fn agree<R: Clone + PartialEq + std::fmt::Debug>(
    output: &R,
    plain: impl FnOnce(&mut R) -> Result<(), Error>,
    tuned: impl FnOnce(&mut R) -> Result<(), Error>,
) {
    let (mut expected, mut found) = (output.clone(), output.clone());
    assert_eq!(plain(&mut expected), tuned(&mut found));
    assert_eq!(expected, found);
}

fn products(a: &Owned, input: &mut Input<'_>, settings: &Settings) {
    let (op, op_b) = (input.pick(Operation::ALL), input.pick(Operation::ALL));
    let (pattern, values, beta) = (a.pattern(), a.values(), input.pick(&[0.0, 1.0, -2.0]));
    let options = match input.pick(MatrixType::ALL) {
        MatrixType::General => SpmvOptions::from(op).algorithm(input.pick(SpmvAlgorithm::ALL)),
        other => (SpmvOptions::from(op).matrix_type(other))
            .fill_mode(input.pick(FillMode::ALL))
            .diag_type(input.pick(DiagType::ALL)),
    };
    let (inner, rows) = options.vector_lengths(a.shape());
    let (x, y) = (&input.numbers(inner), input.numbers(rows));
    let plain = |y: &mut Vec<f64>| spmv(options, 2.0, a, x, beta, y);
    agree(&y, plain, |y| SpmvPlan::new(pattern, options, settings)?.run(2.0, values, x, beta, y));
    agree(&y, plain, |y| PackedSpmvPlan::new(a, options, settings)?.run(2.0, x, beta, y));

    let (width, options) = (input.below(24), SpmmOptions::from(op).operation_b(op_b));
    let b = &input.dense(op_b.orient((inner, width)));
    agree(
        &input.dense((rows, width)),
        |c| spmm(options, 2.0, a, b, beta, c),
        |c| SpmmPlan::new(pattern, options, settings)?.run(2.0, values, b, beta, c),
    );

    let (left, right) = (&input.dense((a.shape().0, width)), &input.dense((width, a.shape().1)));
    let options = SddmmOptions::new();
    agree(
        a,
        |c| sddmm(options, 2.0, left, right, beta, c),
        |c| SddmmPlan::new(pattern, options, settings)?.run(2.0, left, right, beta, c.values_mut()),
    );
}

fn solves(a: &Owned, input: &mut Input<'_>, settings: &Settings) {
    let options =
        SolveOptions::from(input.pick(FillMode::ALL)).operation(input.pick(Operation::ALL));
    let x = &input.numbers(a.shape().0);
    // A division would round, so with a stored diagonal only the outcomes are compared.
    assert_eq!(
        heap::spsv(options, 1.0, a, x, &mut x.clone()),
        PackedSolvePlan::new(a, options, settings).and_then(|mut plan| plan.spsv(
            1.0,
            x,
            &mut x.clone()
        ))
    );

    // The solve with a unit diagonal undoes the product, exactly.
    let (options, mut image) = (options.diag_type(DiagType::Unit), x.clone());
    let product = SpmvOptions::from(options.get_operation()).matrix_type(MatrixType::Triangular);
    let product = product.fill_mode(options.get_fill_mode()).diag_type(DiagType::Unit);
    if spmv(product, 1.0, a, x, 0.0, &mut image).is_ok() {
        let [mut plain, mut tuned] = [(); 2].map(|()| vec![f64::NAN; x.len()]);
        heap::spsv(options, 1.0, a, &image, &mut plain).unwrap();
        let mut plan = SolvePlan::new(a.pattern(), options, settings).unwrap();
        plan.spsv(1.0, a.values(), &image, &mut tuned).unwrap();
        assert_eq!([&plain, &tuned], [x; 2]);
    }
}

fn sparse_product(a: &Owned, input: &mut Input<'_>, settings: &Settings) {
    let conversion =
        Conversion::new().storage_mode(StorageMode::Unsorted).base(input.pick(IndexBase::ALL));
    let [left, right]: [CsrVec<f64, i32>; 2] = [Operation::None, Operation::Transpose]
        .map(|op| conversion.operation(op).convert(a).unwrap());
    let mut product = Spgemm::new(left.pattern(), right.pattern()).unwrap();
    let mut values = SpgemmValues::new(2.0, left.values(), right.values());
    if let Ok(sum) = product.plus(left.pattern()) {
        (product, values) = (sum, values.plus(-1.0, left.values()));
    }
    assert_eq!(settings.spgemm_with(product, values), heap::spgemm(product, values));
}

fn banded(input: &mut Input<'_>, settings: &Settings) {
    let (rows, count, stride) = (input.below(7), input.below(12), input.below(14));
    let Ok(layout) = Interleaved::with_stride(rows, count, stride) else { return };
    let [a, b, c, x] = [(); 4].map(|()| input.numbers(layout.slots()));
    let (algorithm, tri, penta) =
        (input.pick(GtsvInterleavedAlgorithm::ALL), [&a[..], &b, &c], [&a[..], &b, &c, &b, &a]);
    agree(
        &x,
        |x| heap::gtsv_interleaved(algorithm, layout, tri, x),
        |x| GtsvPlan::new(algorithm, layout, settings)?.run(tri, x),
    );
    let algorithm = GpsvInterleavedAlgorithm::Qr;
    agree(
        &x,
        |x| heap::gpsv_interleaved(algorithm, layout, penta, x),
        |x| GpsvPlan::new(algorithm, layout, settings)?.run(penta, x),
    );
}
