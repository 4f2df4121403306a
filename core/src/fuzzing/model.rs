//! The elements of a matrix, before it has a format or a value type.

use alloc::collections::BTreeMap;

use arbitrary::{Result, Unstructured};

use super::{refused, shuffle};
use crate::descriptor::FillMode;
use crate::scalar::cast::{Cast, Wide};
use crate::{Complex, CooVec, Value};

const MOST_LANES: usize = 64;

/// What is promised of a matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Structure {
    Any,
    Square,
    Dominant,
    Triangular(FillMode),
    PositiveDefinite,
}

/// A shape, and one value for each position that has any.
pub(super) struct Model {
    shape: (usize, usize),
    elements: BTreeMap<(usize, usize), Complex<f64>>,
}

impl Model {
    /// A matrix whose every element a `T` holds exactly.
    pub(super) fn new<T: Value>(
        structure: Structure,
        bytes: &mut Unstructured<'_>,
    ) -> Result<Self> {
        let rows = bytes.int_in_range(0..=MOST_LANES)?;
        let is_square = structure != Structure::Any;
        let cols = if is_square { rows } else { bytes.int_in_range(0..=MOST_LANES)? };
        let mut model = Self { shape: (rows, cols), elements: BTreeMap::new() };
        // An entry takes about four bytes, and some are left for whatever is drawn next.
        for _ in 0..bytes.int_in_range(0..=(rows * cols).min(bytes.len() / 6))? {
            let (a, b) = (bytes.choose_index(rows)?, bytes.choose_index(cols)?);
            let (re, im) = (part::<T>(bytes)?, if T::COMPLEX { part::<T>(bytes)? } else { 0.0 });
            let position = match structure {
                Structure::Triangular(FillMode::Lower) => (a.max(b), a.min(b)),
                Structure::Triangular(FillMode::Upper) => (a.min(b), a.max(b)),
                _ => (a, b),
            };
            model.elements.insert(position, Complex::new(re, im));
            if structure == Structure::PositiveDefinite {
                model.elements.insert((b, a), Complex::new(re, -im));
            }
        }
        if !matches!(structure, Structure::Any | Structure::Square) {
            model.raise_diagonal(structure == Structure::PositiveDefinite);
        }
        Ok(model)
    }

    /// Moves each diagonal element away from zero, until it outweighs the rest of its row.
    fn raise_diagonal(&mut self, positive: bool) {
        for row in 0..self.shape.0 {
            let old = self.elements.remove(&(row, row)).unwrap_or_default();
            let rest = self.elements.range((row, 0)..(row + 1, 0));
            let least = 1.0 + rest.map(|(_, value)| value.re.abs() + value.im.abs()).sum::<f64>();
            let new = match positive {
                true => Complex::new(old.re.abs() + least, 0.0),
                false => Complex::new(old.re + least.copysign(old.re), old.im),
            };
            self.elements.insert((row, row), new);
        }
    }

    /// The elements in any order, with some of them split into two entries that add up.
    pub(super) fn into_coo<T: Value>(self, bytes: &mut Unstructured<'_>) -> Result<CooVec<T>> {
        let mut entries = alloc::vec::Vec::from_iter(self.elements);
        if bytes.arbitrary()? {
            for at in (0..entries.len()).step_by(bytes.int_in_range(1..=8)?) {
                if let Some((position, value)) = entries.get_mut(at)
                    && value.re >= 1.0
                {
                    value.re -= 1.0;
                    let repeat = (*position, Complex::ONE);
                    entries.push(repeat);
                }
            }
            shuffle(&mut entries, bytes)?;
        }
        let mut coo = CooVec::empty(self.shape);
        for ((row, col), Complex { re, im }) in entries {
            let [re, im] = [re, im].map(|part| Cast::narrow(Wide::Float(part)).ok_or(()));
            let value = T::from_parts(re.map_err(refused)?, im.map_err(refused)?);
            coo.push(row, col, value).map_err(refused)?;
        }
        Ok(coo)
    }
}

/// A real or an imaginary part that a `T` holds.
fn part<T: Value>(bytes: &mut Unstructured<'_>) -> Result<f64> {
    let sixteenths: i8 = bytes.arbitrary()?;
    Ok(match (T::Part::FLOAT, T::Part::SIGNED) {
        (true, _) => f64::from(sixteenths) / 16.0,
        (_, true) => f64::from(sixteenths % 8),
        _ => f64::from(sixteenths.rem_euclid(8)),
    })
}
