//! A file's header, and the flags that say how to read it.

use sparsely_core::Symmetry;
use sparsely_core::descriptor::IndexBase;
use sparsely_core::mtx::{self, Field, Layout, Object, ParseOptions, Remedy};

use crate::misuse::Misuse;
use crate::version::Reserved;

pub const STORED_ONLY: u32 = 1;
pub const ZERO_BASED: u32 = 2;
pub const IGNORE_EXTRA_COLUMNS: u32 = 4;
pub const AS_GENERAL: u32 = 8;
pub const TRUST_SYMMETRY: u32 = 16;

/// In the order of their numbers, from 1.
pub const FIELDS: [Field; 4] = [Field::Pattern, Field::Integer, Field::Real, Field::Complex];

/// In the order of their numbers, from 0.
pub const SYMMETRIES: [Symmetry; 4] =
    [Symmetry::General, Symmetry::Symmetric, Symmetry::SkewSymmetric, Symmetry::Hermitian];

pub fn check_flags(flags: u32) -> Result<(), Misuse> {
    let known = STORED_ONLY | ZERO_BASED | IGNORE_EXTRA_COLUMNS | AS_GENERAL | TRUST_SYMMETRY;
    if flags & !known == 0 { Ok(()) } else { Err(Misuse::Flags) }
}

#[inline]
pub fn parse_options(flags: u32) -> Result<ParseOptions, Misuse> {
    check_flags(flags)?;
    let has = |flag| flags & flag != 0;
    Ok(ParseOptions::new()
        .expand(!has(STORED_ONLY))
        .index_base(if has(ZERO_BASED) { IndexBase::Zero } else { IndexBase::One })
        .ignore_extra_columns(has(IGNORE_EXTRA_COLUMNS))
        .as_general(has(AS_GENERAL))
        .trust_symmetry(has(TRUST_SYMMETRY)))
}

pub fn remedy_flag(remedy: Option<Remedy>) -> u32 {
    match remedy {
        Some(Remedy::IndexBaseZero) => ZERO_BASED,
        Some(Remedy::IgnoreExtraColumns) => IGNORE_EXTRA_COLUMNS,
        Some(Remedy::AsGeneral) => AS_GENERAL,
        Some(Remedy::TrustSymmetry) => TRUST_SYMMETRY,
        _ => 0,
    }
}

/// `sparsely_header`.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Header {
    pub layout: i32,
    pub field: i32,
    pub symmetry: i32,
    pub is_vector: i32,
    pub rows: u64,
    pub cols: u64,
    pub entries: u64,
    pub capacity: u64,
    pub reserved: Reserved,
}

impl Header {
    pub fn new(header: &mtx::Header, expand: bool) -> Self {
        let number = |position: Option<usize>| position.map_or(-1, |position| position as i32);
        let (rows, cols) = header.shape();
        Self {
            layout: (header.layout() == Layout::Array).into(),
            field: 1 + number(FIELDS.iter().position(|&field| field == header.field())),
            symmetry: number(SYMMETRIES.iter().position(|&one| one == header.symmetry())),
            is_vector: (header.object() == Object::Vector).into(),
            rows,
            cols,
            entries: header.entries(),
            capacity: capacity(header, expand),
            reserved: Reserved::default(),
        }
    }
}

/// The most entries that reading gives.
pub fn capacity(header: &mtx::Header, expand: bool) -> u64 {
    let mirrors = expand && header.symmetry() != Symmetry::General;
    header.entries().saturating_add(if mirrors { header.entries() } else { 0 })
}
