//! Checks on where an output that is no matrix goes, such as a picture or source code.

use std::path::Path;

use sparsely_std::check_ending;

use crate::failure::Failure;
use crate::input::is_stdio;
use crate::terminal::Printable;

/// Fails if an `output` that is no matrix would replace `input`, or has a well-known ending other
/// than the `suitable` ones.
pub fn check_derived(
    output: &Path,
    suitable: &'static [&'static str],
    input: &Path,
) -> Result<(), Failure> {
    let input = if is_stdio(input) { Path::new("/dev/stdin") } else { input };
    if !is_stdio(output) && identity(output).is_some_and(|output| Some(output) == identity(input)) {
        let name = Printable::path(output);
        return Err(Failure::Usage(format!("{name} is the input; give the output another name")));
    }
    Ok(check_ending(output, suitable)?)
}

/// What all names of one regular file have in common.
fn identity(path: &Path) -> Option<impl Eq> {
    let metadata = path.metadata().ok().filter(|metadata| metadata.is_file());
    #[cfg(unix)]
    return metadata.map(|metadata| {
        use std::os::unix::fs::MetadataExt;
        (metadata.dev(), metadata.ino())
    });
    #[cfg(not(unix))]
    metadata.and_then(|_| path.canonicalize().ok())
}
