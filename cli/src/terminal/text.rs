//! Text that is safe to show, and flags as they are typed.

use std::fmt::{self, Write as _};
use std::io::{self, Write as _};
use std::path::Path;

/// Prints to standard error. If that fails too, nobody is left to tell.
pub fn say(text: &dyn fmt::Display) {
    let _ = writeln!(io::stderr(), "{text}");
}

/// Text from a file, with whatever a terminal might act on escaped.
pub struct Printable<'a>(pub &'a [u8]);

impl<'a> Printable<'a> {
    pub fn path(path: &'a Path) -> Self {
        Self(path.as_os_str().as_encoded_bytes())
    }
}

impl fmt::Display for Printable<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for chunk in self.0.utf8_chunks() {
            for character in chunk.valid().chars() {
                match character {
                    '\t' => f.write_char(' '),
                    '\\' | '\'' | '"' => f.write_char(character),
                    _ => write!(f, "{}", character.escape_debug()),
                }?;
            }
            write!(f, "{}", chunk.invalid().escape_ascii())?;
        }
        Ok(())
    }
}

/// A reading flag as it is typed in a shell.
pub struct Spelling<'a> {
    pub name: &'a str,
    pub operand: Option<&'a str>,
    pub value: Option<&'a str>,
}

impl fmt::Display for Spelling<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)?;
        let Some(value) = self.value else {
            return self.operand.map_or(Ok(()), |operand| write!(f, "={operand}"));
        };
        let quote = if value.contains(' ') { "'" } else { "" };
        match self.operand {
            Some(operand) => write!(f, " {operand}={quote}{value}{quote}"),
            None => write!(f, " {quote}{value}{quote}"),
        }
    }
}
