//! The text of a file, together with what it means. It shares no code with the writer.

use alloc::collections::BTreeSet;
use alloc::string::{String, ToString};
use alloc::{format, vec::Vec};

use arbitrary::{Arbitrary, Result, Unstructured};

use super::{refused, shuffle};
use crate::mtx::{Field, Header, Layout};
use crate::{Complex, CooVec, Symmetry};

/// A valid Matrix Market file, and the matrix that it holds.
///
/// It has any layout, field and symmetry, and varies only where the standard leaves a choice: in
/// letter case, comments, blank lines, spacing, line ends, the order of entries and the spelling of
/// numbers. No position stands twice, and every value is a finite `f32`.
#[derive(Clone, Debug, PartialEq)]
pub struct MatrixMarket {
    text: String,
    header: Header,
    matrix: CooVec<Complex<f64>>,
}

impl MatrixMarket {
    /// The whole file.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// What its banner and its size line say.
    pub fn header(&self) -> Header {
        self.header
    }

    /// The entries in the order of the file, each followed by its mirror image if it has one. The
    /// zeros of an array are no entries.
    pub fn matrix(&self) -> &CooVec<Complex<f64>> {
        &self.matrix
    }
}

impl Arbitrary<'_> for MatrixMarket {
    fn arbitrary(bytes: &mut Unstructured<'_>) -> Result<Self> {
        let mut text = Text::new(bytes)?;
        let (header, positions) = header_and_positions(bytes)?;
        let (layout, field, symmetry) = (header.layout(), header.field(), header.symmetry());
        let (is_array, (rows, cols)) = (layout == Layout::Array, header.shape());
        text.head(&header, bytes)?;

        let mut matrix = CooVec::empty((rows as usize, cols as usize));
        for (row, col) in positions {
            let indices = [row + 1, col + 1].map(|index| index.to_string());
            let mut words = if is_array { Vec::new() } else { indices.into() };
            let mut parts = [1.0, 0.0];
            for (at, part) in parts.iter_mut().enumerate().take(field.numbers()) {
                let must_be_zero = at == 1 && row == col && symmetry == Symmetry::Hermitian;
                *part = if must_be_zero { 0.0 } else { number(field, bytes)? };
                words.push(format_number(*part, field, bytes)?);
            }
            text.line(&words, bytes)?;

            let (row, col, value) = (row as usize, col as usize, Complex::new(parts[0], parts[1]));
            if !is_array || value != Complex::ZERO {
                matrix.push(row, col, value).map_err(refused)?;
                if let Some(image) = symmetry.mirror(value).filter(|_| row != col) {
                    matrix.push(col, row, image).map_err(refused)?;
                }
            }
        }
        Ok(Self { text: text.text, header, matrix })
    }
}

/// A header that the standard allows, and the position of each entry that it declares.
fn header_and_positions(bytes: &mut Unstructured<'_>) -> Result<(Header, Vec<(u64, u64)>)> {
    let field = *bytes.choose(&[Field::Real, Field::Integer, Field::Complex, Field::Pattern])?;
    let symmetry = match (field, bytes.arbitrary()?) {
        (Field::Complex, any) => any,
        (Field::Pattern, Symmetry::SkewSymmetric) | (_, Symmetry::Hermitian) => Symmetry::Symmetric,
        (_, other) => other,
    };
    let is_array = field != Field::Pattern && bytes.choose_index(4)? == 1;
    let side = 0..=if is_array { 8 } else { 64 };
    let rows = bytes.int_in_range(side.clone())?;
    let cols = if symmetry == Symmetry::General { bytes.int_in_range(side)? } else { rows };
    if is_array {
        let header = Header::array(field, symmetry, (rows, cols)).map_err(refused)?;
        return Ok((header, header.positions().collect()));
    }

    let mut distinct = BTreeSet::new();
    for _ in 0..bytes.int_in_range(0..=(rows * cols).min(bytes.len() as u64 / 8))? {
        let (a, b) = (bytes.int_in_range(0..=rows - 1)?, bytes.int_in_range(0..=cols - 1)?);
        match symmetry {
            Symmetry::General => distinct.insert((a, b)),
            Symmetry::SkewSymmetric if a == b => continue,
            _ => distinct.insert((a.max(b), a.min(b))),
        };
    }
    let mut positions = Vec::from_iter(distinct);
    shuffle(&mut positions, bytes)?;
    let header = Header::coordinate(field, symmetry, (rows, cols), positions.len() as u64);
    Ok((header.map_err(refused)?, positions))
}

fn number(field: Field, bytes: &mut Unstructured<'_>) -> Result<f64> {
    if field == Field::Integer {
        return bytes.arbitrary::<i16>().map(f64::from);
    }
    let any: Option<f32> = bytes.arbitrary()?;
    match any.filter(|any| any.is_finite()) {
        Some(finite) => Ok(finite.into()),
        None => Ok(f64::from(bytes.arbitrary::<i8>()?) / 16.0),
    }
}

/// Digits that read back as exactly `number`.
fn format_number(number: f64, field: Field, bytes: &mut Unstructured<'_>) -> Result<String> {
    Ok(match (field, bytes.choose_index(5)?) {
        (_, 0) => format!("{number}"),
        (Field::Integer, _) | (_, 1) => format!("{number:+}"),
        (_, 2) => format!("{number:e}"),
        (_, 3) => format!("{number:.16e}"),
        _ => format!("{number:.24E}"),
    })
}

/// Lines of words, spaced as one writer would.
struct Text {
    text: String,
    gap: &'static str,
    end: &'static str,
    is_untidy: bool,
}

impl Text {
    fn new(bytes: &mut Unstructured<'_>) -> Result<Self> {
        let (gap, end) = (*bytes.choose(&[" ", "\t", "   "])?, *bytes.choose(&["\n", "\r\n"])?);
        Ok(Self { text: String::new(), gap, end, is_untidy: bytes.arbitrary()? })
    }

    /// The banner, some comments and the size line.
    fn head(&mut self, header: &Header, bytes: &mut Unstructured<'_>) -> Result<()> {
        let words = format!("matrix {} {} {}", header.layout(), header.field(), header.symmetry());
        let words = if bytes.arbitrary()? { words.to_uppercase() } else { words };
        self.text = format!("%%MatrixMarket {words}{}", self.end);
        for _ in 0..bytes.choose_index(3)? {
            let comment = *bytes.choose(&["%", "% a comment", "%% 3 3 1", "%-----"])?;
            self.text.extend([comment, self.end]);
        }
        let count = (header.layout() == Layout::Coordinate).then_some(header.entries());
        let sizes = [header.shape().0, header.shape().1].into_iter().chain(count);
        self.line(&Vec::from_iter(sizes.map(|size| size.to_string())), bytes)
    }

    fn line(&mut self, words: &[String], bytes: &mut Unstructured<'_>) -> Result<()> {
        let margins = [("", ""), (self.gap, ""), ("", self.gap), (self.end, "")];
        let (before, after) = if self.is_untidy { *bytes.choose(&margins)? } else { ("", "") };
        self.text.extend([before, &words.join(self.gap), after, self.end]);
        Ok(())
    }
}
