//! The `LDLᵀ` analysis of an embedded matrix, and perhaps its factor.

use clap::ValueEnum;
use sparsely_std::descriptor::{FillMode, IndexBase};
use sparsely_std::solvers::{self, EliminationTree, LdltAnalysis, LdltSizes, Stopping, norm};
use sparsely_std::{Complex, Error, Number, Pattern as _, Settings, Value as _, ordering};

use super::tables::Pattern;
use super::values::{Rows, ValueType, Values};
use crate::compute::filled;
use crate::failure::Failure;

/// Every type is factored in this one, and rounded afterwards.
type Wide = Complex<f64>;

const REGULARISE: &str = "help: without pivoting, the matrix must be definite or quasi-definite. \
    With --ldlt analysis, the program can regularise and refine";

/// How much of the work is done here.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Stage {
    /// The program factors new values, and solves
    Analysis,
    /// The program only solves
    Factor,
}

pub struct Ldlt {
    pub sizes: LdltSizes,
    pub indices: Vec<u64>,
    pub factor: Option<Vec<[Number; 2]>>,
}

impl Ldlt {
    /// Orders and analyses the `lower` triangle of a matrix.
    pub fn new(
        lower: &Pattern,
        values: &Values,
        stage: Stage,
        settings: &Settings,
    ) -> Result<Self, Failure> {
        let order = ordering::amd(lower, settings)?;
        let mut workspace =
            filled(EliminationTree::workspace(order.len(), lower.slots()), 0, settings)?;
        let tree = EliminationTree::new(lower, FillMode::Lower, order.order(), &mut workspace)?;
        let sizes = tree.sizes();
        let mut indices = filled(sizes.analysis_len(), 0u64, settings)?;
        let analysis = tree.analyse(&mut indices)?;
        let factor =
            (stage == Stage::Factor).then(|| factor(analysis, values, settings)).transpose()?;
        Ok(Self { sizes, indices, factor })
    }

    /// The largest number that the type of the indices must hold.
    pub fn largest_index(&self) -> usize {
        self.sizes.rows.max(self.sizes.slots).max(self.sizes.l_entries)
    }

    /// The name, the meaning and the value of each size that a program needs.
    pub fn constants(&self, kind: ValueType) -> [(&'static str, &'static str, usize); 3] {
        let LdltSizes { rows, slots, .. } = self.sizes;
        let (factor, value) = (self.sizes.factor_len(), kind.float_bytes());
        let (plain, refined) = match self.factor {
            Some(_) => (("The RAM of a solve: x.", rows), 4 * rows),
            None => (
                (
                    "The RAM to factor and solve: the values, the factor, a work vector and x.",
                    slots + factor + 2 * rows,
                ),
                slots + factor + 4 * rows,
            ),
        };
        [
            ("FACTOR_LEN", "The number of values in the factor.", factor),
            ("RAM_BYTES", plain.0, plain.1 * value),
            (
                "REFINED_RAM_BYTES",
                "The same with refinement, which takes b and two work vectors.",
                refined * value,
            ),
        ]
    }
}

fn factor(
    analysis: LdltAnalysis<'_, u64>,
    values: &Values,
    settings: &Settings,
) -> Result<Vec<[Number; 2]>, Failure> {
    let (sizes, zeros) = (analysis.sizes(), |len| filled(len, Wide::ZERO, settings));
    let (mut a, mut factor) = (zeros(sizes.slots)?, zeros(sizes.factor_len())?);
    a.iter_mut().zip(&values.items).for_each(|(to, &parts)| *to = widened(parts));
    let (mut b, mut x) = (zeros(sizes.rows)?, zeros(sizes.rows)?);
    analysis.factor(&a, None, &mut factor, &mut x).map_err(|error| match error {
        Error::ZeroPivot { .. } => Failure::Operation(format!("{error}\n{REGULARISE}")),
        error => error.into(),
    })?;
    let is_single = values.kind.is_single();
    if is_single {
        let round = |part: f64| f64::from(part as f32);
        factor.iter_mut().for_each(|value| *value = Wide::new(round(value.re), round(value.im)));
    }

    // The program will not look at its residual, so one is looked at here.
    b.iter_mut().zip((1..8).cycle()).for_each(|(b, n)| b.re = f64::from(n).sqrt());
    let (work, once) =
        (&mut [zeros(sizes.rows)?, zeros(sizes.rows)?], Stopping::new().max_iterations(1));
    let solved =
        solvers::Ldlt::from_raw(analysis, &factor)?.solve_refined(&a, &b, &mut x, work, once)?;
    let epsilon = if is_single { f32::EPSILON.into() } else { f64::EPSILON };
    if solved.residual > epsilon.sqrt() * (norm(&a) * norm(&x) + norm(&b))
        || solved.residual.is_nan()
    {
        let (name, residual) = (values.kind.names().0, solved.residual / norm(&b));
        return Err(Failure::Operation(format!(
            "the factor is not accurate in {name}: a trial leaves a relative residual of {residual:.1e}\n{REGULARISE}"
        )));
    }
    let mut items = filled(factor.len(), [Number::ZERO; 2], settings)?;
    items.iter_mut().zip(factor).for_each(|(to, value)| *to = [value.re.into(), value.im.into()]);
    Ok(items)
}

fn widened([re, im]: [Number; 2]) -> Wide {
    Wide::new(re.to_f64(), im.to_f64())
}

/// The lower triangle of a sorted matrix, which must be symmetric or Hermitian.
pub fn lower_triangle(rows: Rows, mut values: Values) -> Result<(Rows, Values), Failure> {
    let shape = rows.shape();
    if shape.0 != shape.1 {
        return Err(Error::NotSquare.into());
    }
    let value_at = |row: usize, col: usize| {
        let slots = rows.offsets()[row] as usize..rows.offsets()[row + 1] as usize;
        let found = rows.indices()[slots.clone()].binary_search(&(col as u64)).ok()?;
        Some(widened(values.items[slots.start + found]))
    };
    let mut entries = rows.positions();
    if let Some(at) =
        entries.find(|at| value_at(at.col, at.row) != Some(widened(values.items[at.value]).conj()))
    {
        let (row, col) = (at.row + 1, at.col + 1);
        return Err(Failure::Operation(format!(
            "--ldlt needs a symmetric or Hermitian matrix, but the entry in row {row} and column {col} \
             has no mirror image to match\nhelp: if the file stores one triangle, --header says so"
        )));
    }
    drop(entries);

    let ((mut offsets, mut cols), mut start, mut kept) = (rows.into_arrays(), 0, 0);
    for (row, end) in (0..).zip(&mut offsets[1..]) {
        let len = cols[start..*end as usize].partition_point(|&col| col <= row);
        cols.copy_within(start..start + len, kept);
        values.items.copy_within(start..start + len, kept);
        kept += len;
        start = std::mem::replace(end, kept as u64) as usize;
    }
    cols.truncate(kept);
    values.items.truncate(kept);
    Ok((Rows::new(shape, IndexBase::Zero, offsets, cols)?, values))
}
