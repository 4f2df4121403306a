//! The registry of environment variables: Triton's, with its rules, and our own.
//!
//! Values come from any [`Environment`], so firmware and tests need no process environment.
//!
//! ```
//! use sparsely_core::env::{Environment, Variable};
//!
//! let env = [("DISABLE_PTXAS_OPT", "ON"), ("SPARSELY_THREADS", "4")];
//! assert!(env.boolean(Variable::DisablePtxasOpt));
//! assert_eq!(env.string(Variable::SparselyThreads), Ok("4"));
//! assert_eq!(env.cache_key().to_string(), "DISABLE_PTXAS_OPT=true;");
//! ```

mod table;
mod variable;

use core::fmt::{self, Write};

pub use table::Variable;
pub use variable::{Class, InvalidValue, UnknownVariable};

/// A source of values, and the look-ups on it. A slice or an array of (name, value) is one.
pub trait Environment {
    /// The value of `variable`, which is empty if it is unset.
    fn bytes(&self, variable: Variable) -> &[u8];

    /// Triton's `getStrEnv`: the value, which is empty if it is unset.
    ///
    /// # Errors
    /// The value is not UTF-8.
    fn string(&self, variable: Variable) -> Result<&str, InvalidValue> {
        str::from_utf8(self.bytes(variable)).map_err(|_| InvalidValue(variable))
    }

    /// Triton's `getBoolEnv`: true for `on`, `true` and `1` in any letter case, and nothing else.
    fn boolean(&self, variable: Variable) -> bool {
        self.three_way(variable) == Some(true)
    }

    /// The value as [`as_boolean`] reads it.
    fn three_way(&self, variable: Variable) -> Option<bool> {
        as_boolean(self.bytes(variable))
    }

    /// The value, unless it is unset or empty, once it has passed [`Variable::check`].
    ///
    /// # Errors
    /// The variable cannot use the value, or it is not UTF-8.
    fn checked(&self, variable: Variable) -> Result<Option<&str>, InvalidValue> {
        variable.check(self.bytes(variable))?;
        self.string(variable).map(|value| (!value.is_empty()).then_some(value))
    }

    /// The part of a kernel's cache key that the variables decide.
    fn cache_key(&self) -> CacheKey<'_, Self> {
        CacheKey(self)
    }
}

/// Of several pairs with one name, the last counts.
impl<N: AsRef<[u8]>, V: AsRef<[u8]>> Environment for [(N, V)] {
    fn bytes(&self, variable: Variable) -> &[u8] {
        let pair = self.iter().rfind(|(name, _)| name.as_ref() == variable.name().as_bytes());
        pair.map_or(&[], |(_, value)| value.as_ref())
    }
}

impl<N: AsRef<[u8]>, V: AsRef<[u8]>, const LEN: usize> Environment for [(N, V); LEN] {
    fn bytes(&self, variable: Variable) -> &[u8] {
        self.as_slice().bytes(variable)
    }
}

/// Triton's `isEnvValueBool`: `on`, `true` and `1` are true, and `off`, `false` and `0` are
/// false, in any letter case.
pub fn as_boolean(value: &[u8]) -> Option<bool> {
    let any = |words: [&str; 3]| words.iter().any(|w| w.as_bytes().eq_ignore_ascii_case(value));
    if any(["on", "true", "1"]) { Some(true) } else { any(["off", "false", "0"]).then_some(false) }
}

/// Displays as `NAME=value;` for each invalidating variable that has a value, in order of name.
///
/// A boolean spelling becomes `true` or `false`. In other values, every byte but ASCII letters,
/// digits and `-_.,/` becomes `%XX`, so equal keys mean equal settings.
#[derive(Debug)]
pub struct CacheKey<'a, E: ?Sized>(&'a E);

impl<E: Environment + ?Sized> fmt::Display for CacheKey<'_, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for &variable in Variable::ALL {
            let value = self.0.bytes(variable);
            if variable.class() == Class::Neutral || value.is_empty() {
                continue;
            }
            write!(f, "{variable}=")?;
            match as_boolean(value) {
                Some(boolean) => write!(f, "{boolean}")?,
                None => value.iter().try_for_each(|&byte| write_escaped(f, byte))?,
            }
            f.write_char(';')?;
        }
        Ok(())
    }
}

fn write_escaped(f: &mut fmt::Formatter<'_>, byte: u8) -> fmt::Result {
    if byte.is_ascii_alphanumeric() || b"-_.,/".contains(&byte) {
        f.write_char(byte.into())
    } else {
        write!(f, "%{byte:02X}")
    }
}
