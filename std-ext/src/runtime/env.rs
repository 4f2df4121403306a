//! The registry of environment variables, and the process environment as its source.

use std::ffi::{OsStr, OsString};
use std::path::Path;

pub use sparsely_core::env::*;

/// The variables of this process, as they were at one moment.
///
/// ```
/// use sparsely_std::env::{Environment, ProcessEnvironment, Variable};
///
/// let fusion = ProcessEnvironment::capture().three_way(Variable::TritonDefaultFpFusion);
/// ```
#[derive(Clone, Debug, Default)]
pub struct ProcessEnvironment {
    registered: Vec<(Variable, OsString)>,
    others: Vec<OsString>,
}

impl ProcessEnvironment {
    /// Reads the environment now. It keeps the values of registered variables only.
    pub fn capture() -> Self {
        std::env::vars_os().collect()
    }

    /// The value as a path, which need not be UTF-8, unless it is unset or empty.
    pub fn path(&self, variable: Variable) -> Option<&Path> {
        Some(self.value(variable)).filter(|value| !value.is_empty()).map(Path::new)
    }

    /// Each name that is set and is a [near miss](Variable::near_miss), with what it misses.
    pub fn near_misses(&self) -> impl Iterator<Item = (&OsStr, Variable)> {
        let names = self.others.iter().map(OsString::as_os_str);
        names.filter_map(|name| Some((name, Variable::near_miss(name.as_encoded_bytes())?)))
    }

    fn value(&self, variable: Variable) -> &OsStr {
        let pair = self.registered.iter().rfind(|(known, _)| *known == variable);
        pair.map_or(OsStr::new(""), |(_, value)| value)
    }
}

impl<N: Into<OsString>, V: Into<OsString>> FromIterator<(N, V)> for ProcessEnvironment {
    fn from_iter<P: IntoIterator<Item = (N, V)>>(pairs: P) -> Self {
        let mut env = Self::default();
        for (name, value) in pairs {
            let name = name.into();
            match Variable::ALL.iter().find(|known| name == known.name()) {
                Some(&known) => env.registered.push((known, value.into())),
                None => env.others.push(name),
            }
        }
        env
    }
}

impl Environment for ProcessEnvironment {
    fn bytes(&self, variable: Variable) -> &[u8] {
        self.value(variable).as_encoded_bytes()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_values_and_notices_near_misses() {
        let pairs = [("SPARSELY_CACHE_DIR", "/a"), ("SPARSELY_THREAD", "2"), ("HOME", "/b")];
        let env = ProcessEnvironment::from_iter(pairs);
        assert_eq!(env.path(Variable::SparselyCacheDir), Some(Path::new("/a")));
        assert_eq!(env.path(Variable::MlirDumpPath), None);
        let misses: Vec<_> = env.near_misses().collect();
        assert_eq!(misses, [(OsStr::new("SPARSELY_THREAD"), Variable::SparselyThreads)]);
    }

    #[cfg(unix)]
    #[test]
    fn a_path_need_not_be_utf8() {
        let path: &OsStr = std::os::unix::ffi::OsStrExt::from_bytes(b"/\xFF");
        let env = ProcessEnvironment::from_iter([("MLIR_DUMP_PATH", path)]);
        assert_eq!(env.path(Variable::MlirDumpPath), Some(Path::new(path)));
        assert_eq!(env.cache_key().to_string(), "MLIR_DUMP_PATH=/%FF;");
    }
}
