//! The headers of `rocSPARSEIO`'s nine kinds of record.

use core::num::NonZeroU64;

use super::array::Cursor;
use super::entries::orient;
use super::order::Trust;
use super::record::{Block, Compressed, Layout, Part};
use super::{Cause, Error, FileKind, NumberType, Record, RecordKind, Span};
use crate::descriptor::{Direction, IndexBase};

/// The number that says which kind of record follows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Tag {
    Vector,
    Dense,
    Csx,
    Gebsx,
    Coo,
    Dia,
    Ell,
    Hyb,
    Mcsx,
}

type Body = (RecordKind, (u64, u64), Part);

pub(super) fn record(mut cursor: Cursor<'_>) -> Result<Record, Error> {
    use Tag::*;
    const NAME: u64 = Record::NAME_BYTES as u64;

    // Upstream writes a vector's tag, a zero, where its own reader expects the name.
    let first_word = cursor.array(NumberType::I64, 1)?;
    let name_follows = first_word.integer(&mut cursor.medium, 0)? == 0;
    cursor.offset = first_word.start;
    let mut name = if name_follows { None } else { Some(cursor.skip(NAME)?) };

    let mut overflow = None;
    let tags = [Vector, Dense, Csx, Gebsx, Coo, Dia, Ell, Hyb, Mcsx];
    let (kind, shape, main) = match cursor.one_of("kind of record", &tags)? {
        Vector => {
            let (number, len) = (cursor.value_type()?, cursor.size("length")?);
            if name_follows {
                name = Some(cursor.skip(NAME)?);
            }
            (
                RecordKind::Vector,
                (len, 1),
                Part::dense(Direction::Column, cursor.array(number, len)?),
            )
        }
        Dense => {
            let (order, shape) = (cursor.direction()?, cursor.shape()?);
            let number = cursor.value_type()?;
            let values = cursor.array(number, shape.0.saturating_mul(shape.1))?;
            (RecordKind::Dense, shape, Part::dense(order, values))
        }
        tag @ (Csx | Mcsx) => cursor.csx(tag == Mcsx)?,
        Gebsx => cursor.gebsx()?,
        Coo => {
            let (shape, count) = (cursor.shape()?, cursor.size("entry count")?);
            let types = cursor.types()?;
            (RecordKind::Coo, shape, cursor.coo(count, types)?)
        }
        Dia => {
            let (shape, count) = (cursor.shape()?, cursor.size("number of diagonals")?);
            let ([index], number, base) = cursor.types()?;
            let layout = Layout::Diagonals { offsets: cursor.prefixed(index, count)? };
            let values = cursor.prefixed(number, count.saturating_mul(shape.0))?;
            (RecordKind::Diagonals, shape, Part { layout, base, values })
        }
        Ell => {
            let (shape, width, types) = (cursor.shape()?, cursor.size("width")?, cursor.types()?);
            (RecordKind::Ell, shape, cursor.ell(width.saturating_mul(shape.0), types)?)
        }
        Hyb => {
            let shape = cursor.shape()?;
            let (count, coo_types) = (cursor.size("entry count")?, cursor.types()?);
            let (width, ell_types) = (cursor.size("width")?, cursor.types()?);
            overflow = Some(cursor.coo(count, coo_types)?);
            (RecordKind::Hyb, shape, cursor.ell(width.saturating_mul(shape.0), ell_types)?)
        }
    };
    let (file, end, trust) = (FileKind::Rocsparseio, cursor.offset, Trust::Certain);
    Record { file, kind, shape, name, main, overflow, end, trust }.judge_order(cursor.medium)
}

impl Part {
    pub(super) const fn dense(order: Direction, values: Span) -> Self {
        Self { layout: Layout::Dense(order), base: IndexBase::Zero, values }
    }
}

/// The types of `N` index arrays and of the values, and the base.
type Types<const N: usize> = ([NumberType; N], NumberType, IndexBase);

impl Cursor<'_> {
    fn size(&mut self, name: &'static str) -> Result<u64, Error> {
        self.field(NumberType::I64, name, Some)
    }

    fn shape(&mut self) -> Result<(u64, u64), Error> {
        Ok((self.size("row count")?, self.size("column count")?))
    }

    fn one_of<R: Copy>(&mut self, name: &'static str, choices: &[R]) -> Result<R, Error> {
        self.field(NumberType::I64, name, |tag| choices.get(usize::try_from(tag).ok()?).copied())
    }

    fn direction(&mut self) -> Result<Direction, Error> {
        self.one_of("direction", Direction::ALL)
    }

    fn value_type(&mut self) -> Result<NumberType, Error> {
        self.one_of("value type", &NumberType::ALL)
    }

    fn types<const N: usize>(&mut self) -> Result<Types<N>, Error> {
        let mut indices = [NumberType::I32; N];
        for index in &mut indices {
            *index = self.one_of("index type", &[NumberType::I32, NumberType::I64])?;
        }
        Ok((indices, self.value_type()?, self.one_of("index base", IndexBase::ALL)?))
    }

    /// An array that repeats its element size and count.
    fn prefixed(&mut self, number: NumberType, len: u64) -> Result<Span, Error> {
        for expected in [number.size(), len] {
            let (at, found) = (self.offset, self.size("size of an array")?);
            if found != expected {
                return Err(Cause::ArrayPrefix { expected, found }.at(at));
            }
        }
        self.array(number, len)
    }

    fn coo(&mut self, count: u64, ([row, col], number, base): Types<2>) -> Result<Part, Error> {
        let (rows, cols) = (self.prefixed(row, count)?, self.prefixed(col, count)?);
        Ok(Part { layout: Layout::Coo { rows, cols }, base, values: self.prefixed(number, count)? })
    }

    fn ell(&mut self, slots: u64, ([index], number, base): Types<1>) -> Result<Part, Error> {
        let layout = Layout::Ell { cols: self.prefixed(index, slots)? };
        Ok(Part { layout, base, values: self.prefixed(number, slots)? })
    }

    fn csx(&mut self, diagonal_first: bool) -> Result<Body, Error> {
        let (direction, shape) = (self.direction()?, self.shape()?);
        let diagonal = if diagonal_first { shape.0.min(shape.1) } else { 0 };
        let count = self.field(NumberType::I64, "entry count", |n| (n >= diagonal).then_some(n))?;
        let kind = match direction {
            _ if diagonal_first => RecordKind::DiagonalFirst,
            Direction::Row => RecordKind::Csr,
            Direction::Column => RecordKind::Csc,
        };
        Ok((kind, shape, self.compressed(direction, shape, count, diagonal, None)?))
    }

    fn gebsx(&mut self) -> Result<Body, Error> {
        let (direction, within) = (self.direction()?, self.direction()?);
        let (blocks, count) = (self.shape()?, self.size("block count")?);
        let fits = |side: u64, times: u64| {
            side.checked_mul(times).and_then(|product| i64::try_from(product).ok())?;
            NonZeroU64::new(side)
        };
        let height = self.field(NumberType::I64, "block height", |side| fits(side, blocks.0))?;
        let width = self.field(NumberType::I64, "block width", |side| fits(side, blocks.1))?;
        let block =
            Block { direction: within, shape: (height, width), area: height.saturating_mul(width) };
        let part = self.compressed(direction, blocks, count, 0, Some(block))?;
        Ok((RecordKind::Blocks, (blocks.0 * height.get(), blocks.1 * width.get()), part))
    }

    fn compressed(
        &mut self,
        direction: Direction,
        shape: (u64, u64),
        count: u64,
        diagonal: u64,
        block: Option<Block>,
    ) -> Result<Part, Error> {
        let ([offset, index], number, base) = self.types()?;
        let offsets = self.prefixed(offset, orient(direction, shape).0 + 1)?;
        let indices = self.prefixed(index, count)?;
        let slots = count.saturating_mul(block.map_or(1, |block| block.area.get()));
        let layout =
            Layout::Compressed(Compressed { direction, offsets, indices, diagonal, block });
        Ok(Part { layout, base, values: self.prefixed(number, slots)? })
    }
}
