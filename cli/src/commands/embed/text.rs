//! What Rust and C source have in common: line comments and lists.

use std::io::{self, Write};

const LINE_WIDTH: usize = 100;

/// Writes any bytes as `//` comments that neither language can take for anything else.
pub fn comment(out: &mut dyn Write, text: &[u8]) -> io::Result<()> {
    for line in text.strip_suffix(b"\n").unwrap_or(text).split(|&byte| byte == b'\n') {
        let line = line.trim_ascii_end();
        let line = line.strip_prefix(b" ").unwrap_or(line);
        // The blank keeps a line that starts with `/` or `!` from becoming documentation.
        out.write_all(if line.is_empty() { b"//" } else { b"// " })?;
        for chunk in line.utf8_chunks() {
            let mut follows_question_mark = false;
            for character in chunk.valid().chars() {
                // In C, a backslash or its trigraph `??/` would draw in the next line.
                let joins = character == '\\' || (character == '?' && follows_question_mark);
                follows_question_mark = character == '?' && !joins;
                if !joins && (matches!(character, ' '..='~') || character.is_alphanumeric()) {
                    write!(out, "{character}")?;
                } else {
                    write!(out, "{}", character.escape_unicode())?;
                }
            }
            write!(out, "{}", chunk.invalid().escape_ascii())?;
        }
        writeln!(out)?;
    }
    Ok(())
}

/// Writes `items` on lines of their own, each item followed by a comma.
pub fn list(
    out: &mut dyn Write,
    indent: usize,
    items: &mut dyn Iterator<Item = String>,
) -> io::Result<()> {
    let mut column = LINE_WIDTH;
    for item in items {
        if column + item.len() + 2 > LINE_WIDTH {
            column = indent - 1;
            write!(out, "\n{:column$}", "")?;
        }
        column += item.len() + 2;
        write!(out, " {item},")?;
    }
    writeln!(out)
}
