//! One reading flag, as the user gave it.

use std::fmt;

use sparsely_std::binary::RecordKind;
use sparsely_std::descriptor::{IndexBase, Order};
use sparsely_std::mtx::{Banner, Layout};
use sparsely_std::{FileFormat, ReadOptions, Reader, TextForm};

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
    TrustIndices,
    Recount,
    From(TextForm),
    Shape((u64, u64)),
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
    HarwellBoeing,
    /// Triplets or edges.
    List,
    Table,
    /// A dense or a blocked record, whose values have an order.
    OrderedRecord,
    /// Any other file.
    Record,
    Generator,
}

impl SourceKind {
    pub fn of(reader: &Reader<'_>) -> Self {
        match (reader.format(), reader.header().layout()) {
            (Some(FileFormat::MatrixMarket), Layout::Array) => Self::Array,
            (Some(FileFormat::MatrixMarket), _) => Self::Coordinate,
            (Some(FileFormat::Tensor), _) => Self::Tensor,
            (Some(FileFormat::HarwellBoeing), _) => Self::HarwellBoeing,
            (Some(FileFormat::Text(_)), Layout::Array) => Self::Table,
            (Some(FileFormat::Text(_)), _) => Self::List,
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

    pub fn text_form(text: &str) -> Result<Self, String> {
        Self::with_value("--from", text, |value| {
            let all = [TextForm::Triplets, TextForm::Edges, TextForm::Table];
            let form = all.into_iter().find(|form| form.as_str() == value);
            form.map(Effect::From).ok_or("it must be triplets, edges or table".into())
        })
    }

    pub fn shape(text: &str) -> Result<Self, String> {
        Self::with_value("--shape", text, |value| {
            let sizes = value.split_once(['x', 'X']);
            let shape = sizes.and_then(|(rows, cols)| rows.parse().ok().zip(cols.parse().ok()));
            shape.map(Effect::Shape).ok_or("it must be a shape, such as 20x30".into())
        })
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

    pub fn trust_indices(operand: &str) -> Result<Self, String> {
        Self::switch("--trust-indices", operand, Effect::TrustIndices)
    }

    pub fn recount(operand: &str) -> Result<Self, String> {
        Self::switch("--recount", operand, Effect::Recount)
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
            Effect::TrustIndices => options.trust_indices(true),
            Effect::Recount => options.recount(true),
            Effect::From(form) => options.text(form),
            Effect::Shape(shape) => options.shape(shape),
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
        use Effect::{IgnoreExtraColumns, NoDuplicates, Recount, TrustIndices, TrustSymmetry};
        !matches!(
            self.effect,
            IgnoreExtraColumns | TrustSymmetry | TrustIndices | Recount | NoDuplicates
        )
    }

    /// Whether it moves the entries of such a source, which its header would not show.
    pub fn moves_entries(&self, source: SourceKind) -> bool {
        use SourceKind::{Coordinate, List, OrderedRecord, Tensor};
        matches!(
            (self.effect, source),
            (Effect::IndexBase(IndexBase::Zero), Coordinate | Tensor | List)
                | (Effect::RecordOrder(_), OrderedRecord)
        )
    }

    /// Whether one operand cannot have both flags.
    pub fn excludes(&self, other: &Self) -> bool {
        let names_a_format = |flag: &Self| {
            matches!(flag.effect, Effect::Header(_) | Effect::PlainTns | Effect::From(_))
        };
        self.name == other.name || (names_a_format(self) && names_a_format(other))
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
        use SourceKind::{Array, Coordinate, HarwellBoeing, List, OrderedRecord, Table, Tensor};
        let (kinds, purpose): (&[_], _) = match self.effect {
            Effect::IndexBase(_) => (&[Coordinate, Tensor, List], "text files that list positions"),
            Effect::TrustIndices => {
                (&[Coordinate, Array, Tensor, List], "text files with indices or sizes")
            }
            Effect::IgnoreExtraColumns => {
                (&[Coordinate, List], "Matrix Market coordinate files, triplets and edges")
            }
            Effect::AsGeneral | Effect::TrustSymmetry => {
                (&[Coordinate, Array, HarwellBoeing], "Matrix Market and Harwell-Boeing files")
            }
            Effect::Header(_) => (&[Coordinate, Array], "Matrix Market files"),
            Effect::Recount => (&[Coordinate], "Matrix Market coordinate files"),
            Effect::From(_) | Effect::Shape(_) => (&[List, Table], "text without a banner"),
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
