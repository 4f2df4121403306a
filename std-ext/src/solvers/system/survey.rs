//! What the values of a matrix say about how to solve with it.

use super::{System, rows};
use crate::descriptor::FillMode;
use crate::{Error, Real, Scalar, Settings, Value};

/// The signs of the real parts on a diagonal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Signs {
    Positive,
    Negative,
    Mixed,
    /// Some entries are zero.
    Gaps,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Survey {
    pub(crate) shape: (usize, usize),
    pub(crate) entries: usize,
    /// The triangle outside which all values are zero.
    pub(crate) triangle: Option<FillMode>,
    /// An entry that is not the conjugate of its mirror image, to half the digits of its type.
    pub(crate) asymmetry: Option<(usize, usize)>,
    /// Whether each entry has a mirror image, of any value.
    pub(crate) is_mirrored: bool,
    pub(crate) signs: Signs,
}

impl Survey {
    pub(crate) fn of<T: Scalar>(system: &System<T>, settings: &Settings) -> Result<Self, Error> {
        let (a, values) = (rows(&system.a), system.a.values());
        let pivot = |row: usize| values[system.diagonal[row] as usize];
        let mut pivots = (0..system.diagonal.len()).map(pivot);
        let signs = if pivots.clone().all(|value| value.re() > Value::ZERO) {
            Signs::Positive
        } else if pivots.clone().all(|value| value.re() < Value::ZERO) {
            Signs::Negative
        } else if pivots.any(|value| value == T::ZERO) {
            Signs::Gaps
        } else {
            Signs::Mixed
        };
        let (shape, entries) = (a.shape, values.len());
        if shape.0 != shape.1 {
            let asymmetry = Some((0, 0));
            return Ok(Self {
                shape,
                entries,
                triangle: None,
                asymmetry,
                is_mirrored: false,
                signs,
            });
        }

        let are_zero =
            |slots: std::ops::Range<usize>| values[slots].iter().all(|&value| value == T::ZERO);
        let mut diagonal = system.diagonal.iter().map(|&slot| slot as usize).enumerate();
        let triangle = if diagonal.clone().all(|(row, slot)| are_zero(slot + 1..a.start(row + 1))) {
            Some(FillMode::Lower)
        } else {
            diagonal.all(|(row, slot)| are_zero(a.start(row)..slot)).then_some(FillMode::Upper)
        };

        let (mut asymmetry, mut is_mirrored, digits) = (None, true, T::Real::EPSILON.sqrt());
        // For each row, its first entry that no earlier row has been compared with.
        let mut next = settings.room(shape.0)?;
        next.extend((0..shape.0).map(|row| a.start(row) as u32));
        for row in 0..shape.0 {
            let (first, own) = (next[row] as usize, system.diagonal[row] as usize);
            for slot in first..a.start(row + 1) {
                let col = a.cols[slot] as usize;
                let mut compare = |(row, col), value: T, image: Option<T>| {
                    is_mirrored &= image.is_some();
                    let gap = (value - image.unwrap_or(T::ZERO).conj()).size();
                    let is_within = |scale: T| gap <= digits * scale.size();
                    if !(is_within(value) || is_within(pivot(row)) && is_within(pivot(col))) {
                        asymmetry.get_or_insert((row, col));
                    }
                };
                let mut image = (slot == own).then(|| values[own]);
                while slot > own && a.cols[next[col] as usize] as usize <= row {
                    let at = next[col] as usize;
                    next[col] += 1;
                    if a.cols[at] as usize == row {
                        image = Some(values[at]);
                        break;
                    }
                    compare((col, a.cols[at] as usize), values[at], None);
                }
                compare((row, col), values[slot], image);
            }
        }
        Ok(Self { shape, entries, triangle, asymmetry, is_mirrored, signs })
    }

    pub(crate) fn is_hermitian(&self) -> bool {
        self.asymmetry.is_none()
    }
}
