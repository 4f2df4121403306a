//! One reading flag, as the user gave it.

use std::fmt;

use sparsely_std::binary::RecordKind;
use sparsely_std::descriptor::{IndexBase, Order};
use sparsely_std::mtx::{Banner, Layout};
use sparsely_std::{FileFormat, ReadOptions, Reader};

use crate::failure::Failure;
use crate::terminal::Spelling;

const OPERANDS: [&str; 4] = ["A", "B", "x", "y"];

#[derive(Clone, Debug)]
pub struct Flag {
    name: &'static str,
    /// The operand that it names, if any.
    pub operand: Option<&'static str>,
    /// The value as it was typed, without that name.
    value: Option<String>,
    effect: Effect,
}

#[derive(Clone, Copy, Debug)]
enum Effect {
    IndexBase(IndexBase),
    IgnoreExtraColumns,
    AsGeneral,
    TrustSymmetry,
    Header(Banner),
    NoDuplicates,
    Member,
    Record,
    RecordOrder(Order),
    PlainTns,
}

/// What decides whether a flag can describe a source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SourceKind {
    Coordinate,
    Array,
    Tensor,
    /// A dense or a blocked record, whose values have an order.
    OrderedRecord,
    Record,
    Generator,
}

impl SourceKind {
    pub fn of(reader: &Reader<'_>) -> Self {
        match (reader.format(), reader.header().layout()) {
            (Some(FileFormat::MatrixMarket), Layout::Array) => Self::Array,
            (Some(FileFormat::MatrixMarket), _) => Self::Coordinate,
            (Some(FileFormat::Tensor), _) => Self::Tensor,
            (Some(_), _) => match reader.record().map(|(_, record)| record.kind()) {
                Some(RecordKind::Dense | RecordKind::Blocks) => Self::OrderedRecord,
                _ => Self::Record,
            },
            (None, _) => Self::Generator,
        }
    }
}

fn operand_named(text: &str) -> Option<&'static str> {
    OPERANDS.into_iter().find(|name| name.eq_ignore_ascii_case(text))
}

/// The parsers of the flags.
impl Flag {
    pub fn index_base(text: &str) -> Result<Self, String> {
        Self::with_value("--index-base", text, |value| match value {
            "0" => Ok(Effect::IndexBase(IndexBase::Zero)),
            "1" => Ok(Effect::IndexBase(IndexBase::One)),
            _ => Err("it must be 0 or 1, or name an operand as in B=0".into()),
        })
    }

    pub fn header(text: &str) -> Result<Self, String> {
        let parse = |value: &str| value.parse::<Banner>().map_err(|error| error.to_string());
        Self::with_value("--header", text, |value| parse(value).map(Effect::Header))
    }

    pub fn member(text: &str) -> Result<Self, String> {
        Self::with_value("--member", text, |_| Ok(Effect::Member))
    }

    pub fn record(text: &str) -> Result<Self, String> {
        Self::with_value("--record", text, |_| Ok(Effect::Record))
    }

    pub fn record_order(text: &str) -> Result<Self, String> {
        let parse = |value: &str| value.parse().map_err(|_| "it must be row or col".into());
        Self::with_value("--record-order", text, |value| parse(value).map(Effect::RecordOrder))
    }

    pub fn ignore_extra_columns(operand: &str) -> Result<Self, String> {
        Self::switch("--ignore-extra-columns", operand, Effect::IgnoreExtraColumns)
    }

    pub fn as_general(operand: &str) -> Result<Self, String> {
        Self::switch("--as-general", operand, Effect::AsGeneral)
    }

    pub fn trust_symmetry(operand: &str) -> Result<Self, String> {
        Self::switch("--trust-symmetry", operand, Effect::TrustSymmetry)
    }

    pub fn no_duplicates(operand: &str) -> Result<Self, String> {
        Self::switch("--no-duplicates", operand, Effect::NoDuplicates)
    }

    pub fn plain_tns(operand: &str) -> Result<Self, String> {
        Self::switch("--plain-tns", operand, Effect::PlainTns)
    }

    fn with_value(
        name: &'static str,
        text: &str,
        parse: impl FnOnce(&str) -> Result<Effect, String>,
    ) -> Result<Self, String> {
        let named =
            text.split_once('=').and_then(|(name, value)| Some((operand_named(name)?, value)));
        let (operand, value) = named.map_or((None, text), |(name, value)| (Some(name), value));
        Ok(Self { name, operand, value: Some(value.into()), effect: parse(value)? })
    }

    fn switch(name: &'static str, text: &str, effect: Effect) -> Result<Self, String> {
        match operand_named(text) {
            None if !text.is_empty() => Err(format!("the operands are {}", OPERANDS.join(", "))),
            operand => Ok(Self { name, operand, value: None, effect }),
        }
    }
}

impl Flag {
    pub fn apply<'a>(&'a self, options: ReadOptions<'a>) -> ReadOptions<'a> {
        let value = self.value.as_deref().unwrap_or_default();
        match self.effect {
            Effect::IndexBase(base) => options.index_base(base),
            Effect::IgnoreExtraColumns => options.ignore_extra_columns(true),
            Effect::AsGeneral => options.as_general(true),
            Effect::TrustSymmetry => options.trust_symmetry(true),
            Effect::Header(banner) => options.banner(banner),
            Effect::NoDuplicates => options.refuse_duplicates(true),
            Effect::Member => options.member(value),
            Effect::Record => options.record(value),
            Effect::RecordOrder(order) => options.record_order(order),
            Effect::PlainTns => options.plain_tensor(true),
        }
    }

    /// Whether a file may read well both with this flag and without it, as different matrices.
    pub fn reinterprets(&self) -> bool {
        use Effect::{IgnoreExtraColumns, NoDuplicates, TrustSymmetry};
        !matches!(self.effect, IgnoreExtraColumns | TrustSymmetry | NoDuplicates)
    }

    /// Whether it moves the entries of such a source, which its header would not show.
    pub fn moves_entries(&self, source: SourceKind) -> bool {
        use SourceKind::{Coordinate, OrderedRecord, Tensor};
        matches!(
            (self.effect, source),
            (Effect::IndexBase(IndexBase::Zero), Coordinate | Tensor)
                | (Effect::RecordOrder(_), OrderedRecord)
        )
    }

    /// Whether one operand cannot have both flags.
    pub fn excludes(&self, other: &Self) -> bool {
        use Effect::{Header, PlainTns};
        self.name == other.name
            || matches!((self.effect, other.effect), (Header(_), PlainTns) | (PlainTns, Header(_)))
    }

    /// This flag, for one operand.
    pub fn naming(&self, operand: &'static str) -> Self {
        Self { operand: Some(operand), ..self.clone() }
    }

    /// Fails unless it describes one of the `sources` that it was applied to.
    pub fn check_effect(
        &self,
        mut sources: impl Iterator<Item = SourceKind> + Clone,
    ) -> Result<(), Failure> {
        use SourceKind::{Array, Coordinate, OrderedRecord, Tensor};
        let (kinds, purpose): (&[_], _) = match self.effect {
            Effect::IndexBase(_) => (&[Coordinate, Tensor], "text files that list positions"),
            Effect::IgnoreExtraColumns => (&[Coordinate], "Matrix Market coordinate files"),
            Effect::AsGeneral | Effect::TrustSymmetry | Effect::Header(_) => {
                (&[Coordinate, Array], "Matrix Market files")
            }
            Effect::PlainTns => (&[Tensor], "text files"),
            Effect::RecordOrder(_) => (&[OrderedRecord], "dense and blocked records"),
            // The reader itself refuses a name that the source lacks.
            Effect::Member | Effect::Record
                if sources.clone().any(|kind| kind != SourceKind::Generator) =>
            {
                return Ok(());
            }
            Effect::Member | Effect::Record => (&[], "files"),
            Effect::NoDuplicates => return Ok(()),
        };
        match sources.any(|source| kinds.contains(&source)) {
            true => Ok(()),
            false => Err(Failure::Usage(format!("{self} has no effect here: it is for {purpose}"))),
        }
    }
}

impl fmt::Display for Flag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Spelling { name: self.name, operand: self.operand, value: self.value.as_deref() }.fmt(f)
    }
}
