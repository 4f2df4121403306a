//! What one pass over the entries shows, without keeping them.

use serde_json::json;
use sparsely_std::{Complex, CooVec, Real, Scalar, Settings, Symmetry};

use super::Facts;
use super::mirror::Sides;
use super::table::Table;
use crate::failure::Failure;
use crate::input::Operand;

#[derive(Clone, Copy, Default)]
struct Row {
    len: u64,
    /// The sum of the magnitudes off the diagonal.
    rest: f64,
}

/// The least and the largest of some numbers. NaN is left out.
#[derive(Clone, Copy)]
struct Extremes(f64, f64);

impl Extremes {
    const NONE: Self = Self(f64::INFINITY, f64::NEG_INFINITY);

    #[inline]
    fn add(&mut self, value: f64) {
        self.0 = if value < self.0 { value } else { self.0 };
        self.1 = if value > self.1 { value } else { self.1 };
    }

    fn get(self) -> Option<[f64; 2]> {
        (self.0 <= self.1).then_some([self.0, self.1])
    }
}

pub struct Survey {
    shape: (u64, u64),
    is_complex: bool,
    pub expanded: u64,
    bandwidth: (u64, u64),
    rows: Table<Row>,
    /// Which columns have an entry, unless a symmetry makes them the rows that do.
    cols: Option<Table<bool>>,
    diagonal: Table<Option<Complex<f64>>>,
    diagonal_entries: u64,
    sides: Sides,
    /// Of the finite real parts, and of the finite magnitudes other than zero.
    values: Extremes,
    magnitudes: Extremes,
    zeros: u64,
    not_finite: u64,
}

impl Survey {
    pub fn of(file: Operand<'_>, settings: &Settings) -> Result<Self, Failure> {
        let mut survey = Self {
            shape: file.header().shape(),
            is_complex: file.is_complex(),
            expanded: 0,
            bandwidth: (0, 0),
            rows: Table::default(),
            cols: (file.header().symmetry() == Symmetry::General).then(Table::default),
            diagonal: Table::default(),
            diagonal_entries: 0,
            sides: Sides::new(),
            values: Extremes::NONE,
            magnitudes: Extremes::NONE,
            zeros: 0,
            not_finite: 0,
        };
        match survey.is_complex {
            true => file.for_each_batch::<Complex<f64>>(&mut |batch| survey.add(batch, settings)),
            false => file.for_each_batch::<f64>(&mut |batch| survey.add(batch, settings)),
        }?;
        Ok(survey)
    }

    fn add<T: Scalar>(
        &mut self,
        batch: &CooVec<T, u64>,
        settings: &Settings,
    ) -> Result<(), Failure> {
        let (height, width) = self.shape;
        self.expanded += batch.nnz() as u64;
        self.rows.make_room(height, self.expanded, settings)?;
        if let Some(cols) = &mut self.cols {
            cols.make_room(width, self.expanded, settings)?;
            batch.pattern().cols().iter().for_each(|&col| *cols.at(col) = true);
        }
        self.diagonal.make_room(height.min(width), self.diagonal_entries, settings)?;

        let positions = batch.pattern().rows().iter().zip(batch.pattern().cols());
        for ((&row, &col), &value) in positions.zip(batch.values()) {
            let [re, im, magnitude] = [value.re(), value.im(), value.abs()].map(Real::to_f64);
            let ((lower, upper), record) = (self.bandwidth, self.rows.at(row));
            self.bandwidth =
                (row.saturating_sub(col).max(lower), col.saturating_sub(row).max(upper));
            record.len += 1;
            if row == col {
                *self.diagonal.at(row).get_or_insert_default() += Complex::new(re, im);
                self.diagonal_entries += 1;
            } else {
                record.rest += magnitude;
                self.sides.add(row, col, [re, im]);
            }
            if !value.is_finite() {
                self.not_finite += 1;
            } else {
                self.values.add(re);
                self.magnitudes.add(if magnitude > 0.0 { magnitude } else { f64::NAN });
                self.zeros += u64::from(magnitude == 0.0);
            }
        }
        Ok(())
    }

    pub fn describe(&self, facts: &mut Facts) {
        self.describe_pattern(facts);
        self.describe_values(facts);
        self.describe_diagonal(facts);
        if self.shape.0 == self.shape.1 {
            self.describe_symmetry(facts);
            self.describe_dominance(facts);
        }
    }

    fn describe_pattern(&self, facts: &mut Facts) {
        let ((height, width), (lower, upper)) = (self.shape, self.bandwidth);
        let filled = self.rows.records().map(|(_, row)| row.len).filter(|&len| len > 0);
        let (max, empty) =
            (filled.clone().max().unwrap_or(0), height - filled.clone().count() as u64);
        let min = filled.min().filter(|_| empty == 0).unwrap_or(0);
        let mean = self.expanded as f64 / height.max(1) as f64;
        facts.add(
            "row length",
            format!("{min} to {max}, mean {mean:.2}, {empty} empty"),
            json!({ "row_length": { "min": min, "mean": mean, "max": max, "empty": empty } }),
        );
        let count = |cols: &Table<bool>| width - cols.records().filter(|at| at.1).count() as u64;
        let empty = self.cols.as_ref().map_or(empty, count);
        facts.add("columns", format!("{empty} empty"), json!({ "empty_cols": empty }));
        facts.add(
            "bandwidth",
            format!("{lower} below, {upper} above"),
            json!({ "bandwidth": { "lower": lower, "upper": upper } }),
        );
    }

    fn describe_values(&self, facts: &mut Facts) {
        let Self { zeros, not_finite, .. } = *self;
        let (range, magnitudes) =
            (self.values.get().filter(|_| !self.is_complex), self.magnitudes.get());
        let spell = |name, ends: Option<[f64; 2]>| {
            ends.map(|[least, most]| format!("{name}{least:?} to {most:?}, ")).unwrap_or_default()
        };
        let ranges = spell("", range) + &spell("nonzero magnitudes ", magnitudes);
        facts.add(
            "values",
            format!("{ranges}{zeros} zero, {not_finite} not finite"),
            json!({ "values": { "range": range, "magnitudes": magnitudes, "zero": zeros, "not_finite": not_finite } }),
        );
    }

    fn stored_diagonal(&self) -> impl Iterator<Item = Complex<f64>> {
        self.diagonal.records().filter_map(|(_, value)| value)
    }

    fn describe_diagonal(&self, facts: &mut Facts) {
        let missing = self.shape.0.min(self.shape.1) - self.stored_diagonal().count() as u64;
        let zero = self.stored_diagonal().filter(|&value| value == Complex::ZERO).count();
        facts.add(
            "diagonal",
            format!("{missing} missing, {zero} zero"),
            json!({ "diagonal": { "missing": missing, "zero": zero } }),
        );
    }

    fn describe_symmetry(&self, facts: &mut Facts) {
        let pattern = self.sides.have_same_positions();
        let values = self.sides.agree([1, 1]);
        let hermitian = self.sides.agree([1, -1]) && self.stored_diagonal().all(|at| at.im == 0.0);
        let skew =
            self.sides.agree([-1, -1]) && self.stored_diagonal().all(|at| at == Complex::ZERO);
        let of_values = match (values, hermitian, skew) {
            (_, true, _) if self.is_complex => "Hermitian",
            (true, ..) => "symmetric",
            (.., true) => "skew-symmetric",
            _ => "not symmetric",
        };
        facts.add(
            "symmetry",
            format!("values {of_values}, pattern {}symmetric", if pattern { "" } else { "not " }),
            json!({ "symmetric": { "values": values, "pattern": pattern, "hermitian": hermitian, "skew": skew } }),
        );
    }

    fn describe_dominance(&self, facts: &mut Facts) {
        let (height, mut strict, mut failing) = (self.shape.0, 0, 0);
        for (number, Row { len, rest }) in self.rows.records() {
            // A row that sums to zero, as in a Laplacian, does so only to within rounding.
            let slack = len as f64 * f64::EPSILON * rest;
            let diagonal = self.diagonal.get(number).map_or(0.0, Scalar::abs);
            let is_dominant = diagonal >= rest - slack;
            strict += u64::from(diagonal > rest + slack);
            failing += u64::from(!is_dominant);
        }
        let kind = if failing > 0 {
            "none"
        } else if strict < height {
            "weak"
        } else {
            "strict"
        };
        let (weak, text) = (height - strict - failing, "the diagonal outweighs the rest in");
        facts.add(
            "dominance",
            format!("{kind}: {text} {strict} of {height} rows, and equals it in {weak}"),
            json!({ "dominance": { "kind": kind, "strict_rows": strict, "weak_rows": weak } }),
        );
    }
}
