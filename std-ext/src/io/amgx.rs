//! AMGX's systems: Matrix Market with a line such as `%%AMGX rhs`, and vectors after the entries.

use std::io::Write;
use std::ops::Range;

use crate::descriptor::IndexBase;
use crate::io::import::{Cursor, Imported, Stored, natural, spelling};
use crate::io::source::lines::{Lines, next_word, words};
use crate::io::source::plain_file::PlainFile;
use crate::mtx::{Cause, Field, Header, LONGEST_NUMBER};
use crate::runtime::memory::grow;
use crate::{Entry, FileError, FileFormat, Symmetry};

/// Room for the line of an entry.
const LONGEST_ENTRY: usize = 3 * LONGEST_NUMBER;

/// What the `%%AMGX` line says.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Directive {
    /// The side of a block, if the diagonal blocks follow the other entries.
    diagonal: Option<u64>,
    has_rhs: bool,
    has_solution: bool,
    pub(crate) base: Option<IndexBase>,
}

/// What follows the entries.
pub(crate) struct Appendix {
    /// The diagonal as further lines of entries, and their number.
    pub(crate) diagonal: Option<(PlainFile, u64)>,
    pub(crate) right_hand_side: Option<Imported>,
}

impl Directive {
    /// The one among these `comments`, if it says that something follows.
    pub(crate) fn find<'a>(comments: impl Iterator<Item = &'a [u8]>) -> Option<Self> {
        let is = |word: &[u8], name: &str| word.eq_ignore_ascii_case(name.as_bytes());
        let line = comments.map(words).find(|line| {
            line.clone().next().is_some_and(|tag| is(tag, "%AMGX") || is(tag, "%NVAMG"))
        })?;
        let has = |name| line.clone().any(|word| is(word, name));
        let block = line.clone().find_map(|word| natural(word).ok()).unwrap_or(1).max(1);
        let directive = Self {
            diagonal: has("diagonal").then_some(block),
            has_rhs: has("rhs"),
            has_solution: has("solution"),
            base: has("base0").then_some(IndexBase::Zero),
        };
        (has("diagonal") || has("rhs") || has("solution")).then_some(directive)
    }

    /// Reads what follows the last entry, at which `lines` stands. There may be nothing.
    pub(crate) fn read_appendix(
        &self,
        lines: Lines,
        header: &Header,
        base: IndexBase,
    ) -> Result<Option<Appendix>, FileError> {
        let field = if header.field() == Field::Complex { Field::Complex } else { Field::Real };
        let (len, end) = (header.shape().0, lines.text().len());
        let mut values =
            Values { lines, latest: end..end, field, parts: Default::default(), rows: 0..len };
        if !values.clone().advance()? {
            return Ok(None);
        }
        let diagonal = self.diagonal.map(|block| values.spell_diagonal(block, base)).transpose()?;
        let vectors = u64::from(self.has_rhs) + u64::from(self.has_solution);
        let mut right_hand_side = None;
        if let Some(lengths) = values.clone().count_lengths(vectors)?.filter(|_| self.has_rhs) {
            for expected in [len, 1].into_iter().take(lengths) {
                if !values.advance()? || natural(values.word()) != Ok(expected) {
                    return Err(values.malformed(format!("the right-hand side must be {len} x 1")));
                }
            }
            let header = Header::array(field, Symmetry::General, (len, 1))?;
            right_hand_side = Some(Imported::new(FileFormat::MatrixMarket, header, values));
        }
        Ok(Some(Appendix { diagonal, right_hand_side }))
    }
}

/// The values of one vector.
#[derive(Clone)]
struct Values {
    lines: Lines,
    latest: Range<usize>,
    field: Field,
    parts: [Vec<u8>; 2],
    rows: Range<u64>,
}

impl Values {
    /// Moves to the next word, which must be a number.
    fn advance(&mut self) -> Result<bool, FileError> {
        loop {
            let text = self.lines.text();
            if let Some(word) = next_word(text, self.latest.end).filter(|at| text[at.start] != b'%')
            {
                self.latest = word;
                let refuse = |cause| self.lines.refuse(self.latest.start, self.word(), cause);
                return spelling(self.word()).map(|_| true).map_err(refuse);
            }
            self.latest = 0..0;
            if !self.lines.advance_to_data(b"%\0\x1A")? {
                return Ok(false);
            }
        }
    }

    fn word(&self) -> &[u8] {
        &self.lines.text()[self.latest.clone()]
    }

    fn malformed(&self, reason: String) -> FileError {
        self.lines.malformed(self.latest.start, reason)
    }

    fn read_value(&mut self) -> Result<(), FileError> {
        for part in 0..self.field.numbers() {
            if !self.advance()? {
                return Err(self.malformed("the file ends within its diagonal".into()));
            }
            self.lines.text()[self.latest.clone()].clone_into(&mut self.parts[part]);
        }
        Ok(())
    }

    /// Writers differ in whether a vector starts with its length, or even with two sizes. Gives
    /// the number of such words before each, unless there is no vector.
    fn count_lengths(mut self, most_vectors: u64) -> Result<Option<usize>, FileError> {
        let mut found = 0u64;
        while self.advance()? {
            // An entry that the size line does not count must not pass for three values.
            let is_no_comment = |word: &&[u8]| !word.starts_with(b"%");
            if words(self.lines.text()).take_while(is_no_comment).nth(2).is_some() {
                let reason =
                    "more entries than declared, or a vector without a line for each value";
                return Err(self.malformed(reason.into()));
            }
            found += 1;
        }
        let each = self.rows.end.saturating_mul(self.field.numbers() as u64);
        let fits = |vectors: u64| {
            (0..3).find(|&extra| each.saturating_add(extra as u64).saturating_mul(vectors) == found)
        };
        match (1..=most_vectors).rev().find_map(fits) {
            None if found > 0 => Err(self.malformed(format!(
                "{found} numbers follow the entries, but the AMGX line promises {most_vectors} x {each}"
            ))),
            lengths => Ok(lengths.filter(|_| found > 0)),
        }
    }

    /// Reads the diagonal blocks, each by rows, and writes them as entries.
    fn spell_diagonal(
        &mut self,
        block: u64,
        base: IndexBase,
    ) -> Result<(PlainFile, u64), FileError> {
        let (mut text, mut count) = (Vec::new(), 0);
        for row in self.rows.clone() {
            let first = row - row % block;
            for col in first..first.saturating_add(block) {
                self.read_value()?;
                let [re, im] = self.parts.each_ref().map(|part| part.escape_ascii());
                grow(&mut text, LONGEST_ENTRY, self.lines.settings())?;
                write!(text, "\n{} {} {re} {im}", row + base as u64, col + base as u64)?;
                count += 1;
            }
        }
        Ok((PlainFile::in_memory(text), count))
    }
}

impl Cursor for Values {
    fn next(&mut self) -> Result<Option<Entry<Stored<'_>, u64>>, FileError> {
        let Some(row) = self.rows.next() else { return Ok(None) };
        self.read_value()?;
        let imaginary = (self.field == Field::Complex).then_some(&self.parts[1][..]);
        Ok(Some(Entry { row, col: 0, value: Stored::Text(&self.parts[0], imaginary) }))
    }

    fn refuse(&self, is_imaginary: bool, cause: Cause) -> FileError {
        self.lines.refuse(self.latest.start, &self.parts[usize::from(is_imaginary)], cause)
    }
}
