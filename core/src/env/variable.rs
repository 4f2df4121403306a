//! Names and values: finding a variable by its name, and judging what it is set to.

use core::{fmt, num::NonZeroUsize, str::FromStr};

use super::{Variable, as_boolean};

/// Whether a variable enters the cache key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Class {
    /// It does, unless it is unset or empty.
    Invalidating,
    /// It never does.
    Neutral,
}

impl fmt::Display for Class {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Invalidating => "invalidating",
            Self::Neutral => "neutral",
        })
    }
}

/// The values that a variable can use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Syntax {
    Bytes,
    Text,
    Boolean,
    Count,
    Architecture,
    OneOf(&'static [&'static str]),
}

impl Syntax {
    fn accepts(self, value: &[u8]) -> bool {
        let Ok(text) = str::from_utf8(value) else { return self == Self::Bytes };
        match self {
            Self::Bytes | Self::Text => true,
            Self::Boolean => as_boolean(value).is_some(),
            Self::Count => text.parse::<NonZeroUsize>().is_ok(),
            Self::Architecture => ["sm_", "sm", "gfx"].iter().any(|family| {
                value.strip_prefix(family.as_bytes()).is_some_and(|model| {
                    model.first().is_some_and(u8::is_ascii_digit)
                        && model.iter().all(|c| c.is_ascii_alphanumeric() || b":+-".contains(c))
                })
            }),
            Self::OneOf(words) => words.contains(&text),
        }
    }
}

impl Variable {
    /// Checks that the variable can use `value`. An empty value is the same as none.
    ///
    /// # Errors
    /// It cannot; the error says what it could use.
    pub fn check(self, value: &[u8]) -> Result<(), InvalidValue> {
        if value.is_empty() || self.syntax().accepts(value) {
            Ok(())
        } else {
            Err(InvalidValue(self))
        }
    }

    /// The variable that `name` was probably meant to be, if it is not one itself but comes close.
    ///
    /// ```
    /// # use sparsely_core::env::Variable;
    /// assert_eq!(Variable::near_miss(b"SPARSELY_THREAD"), Some(Variable::SparselyThreads));
    /// assert_eq!(Variable::near_miss(b"PATH"), None);
    /// ```
    pub fn near_miss(name: &[u8]) -> Option<Self> {
        let (nearest, edits) = Self::nearest(name);
        // The whole prefix is ours, so anything unknown under it is a mistake.
        let ours = name.get(..9).is_some_and(|prefix| prefix.eq_ignore_ascii_case(b"SPARSELY_"));
        (name != nearest.name().as_bytes() && (edits <= 2 || ours)).then_some(nearest)
    }

    fn nearest(name: &[u8]) -> (Self, usize) {
        let candidates = Self::ALL.iter().map(|&known| (known, edits(name, known.name())));
        candidates.min_by_key(|&(_, edits)| edits).unwrap_or((Self::SparselyThreads, usize::MAX))
    }
}

/// The Levenshtein distance from `name`, in upper case, to the registered name `known`.
fn edits(name: &[u8], known: &str) -> usize {
    const LONGEST_NAME: usize = 48;
    let mut row: [usize; LONGEST_NAME] = core::array::from_fn(|column| column + 1);
    let mut distance = known.len();
    for (done, letter) in name.iter().map(u8::to_ascii_uppercase).enumerate() {
        let mut diagonal = done;
        distance = done + 1;
        for (above, wanted) in row.iter_mut().zip(known.bytes()) {
            distance = (diagonal + usize::from(letter != wanted)).min(distance + 1).min(*above + 1);
            diagonal = core::mem::replace(above, distance);
        }
    }
    distance
}

impl fmt::Display for Variable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Variable {
    type Err = UnknownVariable;

    fn from_str(name: &str) -> Result<Self, UnknownVariable> {
        let known = Self::ALL.iter().copied().find(|known| known.name() == name);
        known.ok_or_else(|| UnknownVariable(Self::nearest(name.as_bytes()).0))
    }
}

/// A name that is not in the registry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct UnknownVariable(Variable);

impl UnknownVariable {
    /// The registered variable whose name is most like it.
    pub const fn nearest(&self) -> Variable {
        self.0
    }
}

impl fmt::Display for UnknownVariable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "not a registered variable; the nearest is {}", self.0)
    }
}

impl core::error::Error for UnknownVariable {}

/// A value that its variable cannot use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct InvalidValue(pub(super) Variable);

impl InvalidValue {
    /// The variable.
    pub const fn variable(&self) -> Variable {
        self.0
    }
}

impl fmt::Display for InvalidValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} must be ", self.0)?;
        match self.0.syntax() {
            Syntax::Bytes | Syntax::Text => f.write_str("UTF-8"),
            Syntax::Boolean => f.write_str("one of on, true, 1, off, false, 0"),
            Syntax::Count => f.write_str("a whole number above zero"),
            Syntax::Architecture => f.write_str("an architecture such as sm_90 or gfx942"),
            Syntax::OneOf(words) => {
                let before = core::iter::once("one of ").chain(core::iter::repeat(", "));
                before.zip(words).try_for_each(|(before, word)| write!(f, "{before}{word}"))
            }
        }
    }
}

impl core::error::Error for InvalidValue {}
