//! What Rust and C source have in common: line comments and lists.

use std::io::{self, Write};

const LINE_WIDTH: usize = 100;

/// Writes any bytes as `//` comments that neither language can take for anything else.
pub fn comment(out: &mut dyn Write, text: &[u8]) -> io::Result<()> {
    for line in text.strip_suffix(b"\n").unwrap_or(text).split(|&byte| byte == b'\n') {
        // The blank keeps a line that starts with `/` or `!` from becoming documentation.
        let mut safe = String::from("// ");
        for chunk in
            line.trim_ascii_end().strip_prefix(b" ").unwrap_or(line.trim_ascii_end()).utf8_chunks()
        {
            for character in chunk.valid().chars() {
                // In C, a backslash or its trigraph `??/` would draw in the next line.
                let joins = character == '\\' || (character == '?' && safe.ends_with('?'));
                if !joins && (matches!(character, ' '..='~') || character.is_alphanumeric()) {
                    safe.push(character);
                } else {
                    safe.extend(character.escape_unicode());
                }
            }
            safe += &chunk.invalid().escape_ascii().to_string();
        }
        writeln!(out, "{}", safe.trim_end())?;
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
