//! What each column of a file is for, judged by its title row and its first row of numbers.

use std::ops::RangeInclusive;

use super::cell::{is_name, is_number};
use super::rows::Rows;
use super::separator::Separator;
use crate::io::foreign;
use crate::io::source::lines::words;
use crate::mtx::{ParseOptions, Remedy};
use crate::{FileError, TextForm};

/// The names of a row and a column, in lower case and without punctuation.
const POSITIONS: [[&str; 2]; 13] = [
    ["row", "col"],
    ["row", "column"],
    ["rows", "cols"],
    ["i", "j"],
    ["source", "target"],
    ["source", "destination"],
    ["src", "dst"],
    ["src", "dest"],
    ["from", "to"],
    ["fromnodeid", "tonodeid"],
    ["node1", "node2"],
    ["id1", "id2"],
    ["u", "v"],
];
const VALUES: [&str; 9] = ["weight", "value", "val", "data", "real", "re", "w", "v", "x"];
const IMAGINARY_PARTS: [&str; 3] = ["imaginary", "imag", "im"];

#[derive(Clone, Debug)]
pub(super) struct Columns {
    /// The numbers of cells that a row may have.
    pub(super) widths: RangeInclusive<usize>,
    pub(super) roles: Roles,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Roles {
    /// Each cell is an element, after the row's label if there is one.
    Elements(Labels),
    /// Each row is an entry.
    Entry { position: [usize; 2], re: Option<usize>, im: Option<usize> },
}

/// Why the first column is taken to hold labels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Labels {
    None,
    /// The title row has no name for it, as pandas and R write it.
    Untitled,
    /// Its first cell is no number, and so none may be.
    Names,
}

/// Moves `rows` to its first row of numbers, and finds its separator. Gives the names before that.
pub(super) fn read_title(rows: &mut Rows, form: TextForm) -> Result<Option<Title>, FileError> {
    let (mut names, mut is_declared) = (None, false);
    while rows.advance()? {
        let line = rows.lines.text();
        if let [b's', b'e', b'p', b'=', byte] = *line.trim_ascii_start() {
            // Excel's way to declare it.
            (rows.separator, is_declared) = (Separator::byte(byte)?, true);
            continue;
        } else if !is_declared && (names.is_none() || rows.separator.is_blanks()) {
            let may_be_odd = form == TextForm::Table || words(line).any(is_name);
            rows.separator = Separator::of(line, may_be_odd)?;
        }
        rows.split()?;
        if !is_title(rows) {
            return Ok(Some(Title(names)));
        } else if names.is_some() {
            let reason = "a second row without numbers, but only one title row is skipped; a `#` before a line makes it a comment";
            return Err(rows.malformed(0, reason));
        }
        names = Some(rows.cells().map(simplified).collect());
    }
    Ok(None)
}

/// The names in a title row, if there is one.
pub(super) struct Title(pub(super) Option<Vec<String>>);

fn simplified(name: &[u8]) -> String {
    let name = String::from_utf8_lossy(name).to_lowercase();
    name.chars().filter(|letter| letter.is_alphanumeric()).collect()
}

fn is_title(rows: &Rows) -> bool {
    let is_numbered = rows.len() > 1 && rows.cell(0).is_empty() && counts_up(rows.cells().skip(1));
    is_numbered || (rows.cells().any(is_name) && !rows.cells().any(is_number))
}

/// Whether the cells are 0, 1, 2 and so on, which is what pandas calls columns without names.
pub(super) fn counts_up<'a>(cells: impl Iterator<Item = &'a [u8]>) -> bool {
    cells.enumerate().all(|(number, cell)| cell == number.to_string().as_bytes())
}

impl Columns {
    /// Those of a file whose `first` row of numbers follows this `title`.
    pub(super) fn new(
        Title(names): Title,
        first: &Rows,
        form: TextForm,
        options: &ParseOptions,
    ) -> Result<Self, FileError> {
        let (is_titled, mut names) = (names.is_some(), names.unwrap_or_default());
        let is_quoted = first.lines.text().starts_with(b"\"");
        if is_titled && names.len() + 1 == first.len() && (is_quoted || is_name(first.cell(0))) {
            names.insert(0, String::new());
        }
        let labels = match names.first() {
            Some(name) if name.is_empty() => Labels::Untitled,
            Some(_) if form == TextForm::Table && first.len() > 1 && is_name(first.cell(0)) => {
                Labels::Names
            }
            _ => Labels::None,
        };
        let is_table = form == TextForm::Table;
        let named = (!is_table).then(|| Self::by_name(&names, first, labels, form)).flatten();
        // Between blanks, a name may be several words.
        if named.is_none()
            && is_titled
            && names.len() != first.len()
            && !first.separator.is_blanks()
        {
            let (titles, found) = (names.len(), first.len());
            return Err(first.malformed(0, format!(
                "the row has {found} fields, but the title row has {titles}; a `#` before a line makes it a comment"
            )));
        }
        if is_table {
            return Ok(Self { widths: first.len()..=first.len(), roles: Roles::Elements(labels) });
        }
        let start = usize::from(labels != Labels::None);
        let mut columns = named.unwrap_or_else(|| {
            Self::by_place(
                [start, start + 1],
                (start + 2..first.len()).collect(),
                first,
                form,
                !is_titled && !options.get_ignore_extra_columns(),
            )
        });
        if options.get_ignore_extra_columns() {
            columns.widths = *columns.widths.start()..=usize::MAX;
        } else if first.len() == 5
            && !is_titled
            && foreign::is_abaqus_entry(&Vec::from_iter(first.cells()))
        {
            return Err(foreign::abaqus());
        }
        Ok(columns)
    }

    /// If the names show the value as well as the position, all other columns mean nothing.
    fn by_name(names: &[String], first: &Rows, labels: Labels, form: TextForm) -> Option<Self> {
        let find = |name: &str| names.iter().position(|other| other == name);
        let position = POSITIONS.iter().find_map(|&[row, col]| Some([find(row)?, find(col)?]))?;
        let find_any = |all: &[&str]| {
            all.iter().filter_map(|name| find(name)).find(|at| !position.contains(at))
        };
        let (Some(re), im) = (find_any(&VALUES), find_any(&IMAGINARY_PARTS)) else {
            let others = usize::from(labels != Labels::None)..first.len();
            return Some(Self::by_place(
                position,
                others.filter(|at| !position.contains(at)).collect(),
                first,
                form,
                false,
            ));
        };
        let last = position[0].max(position[1]).max(re).max(im.unwrap_or(0));
        Some(Self {
            widths: last + 1..=names.len(),
            roles: Roles::Entry { position, re: Some(re), im },
        })
    }

    /// The first of the `others` holds the value, and the second its imaginary part.
    fn by_place(
        position: [usize; 2],
        others: Vec<usize>,
        first: &Rows,
        form: TextForm,
        may_be_complex: bool,
    ) -> Self {
        let past = position[0].max(position[1]) + 1;
        let (re, im) = match (form, &others[..]) {
            (TextForm::Edges, _) => {
                (others.first().copied().filter(|&at| !is_name(first.cell(at))), None)
            }
            (_, &[re, im]) if may_be_complex => (Some(re), Some(im)),
            _ => (Some(others.first().copied().unwrap_or(past)), None),
        };
        let width = past.max(im.or(re).map_or(0, |last| last + 1));
        Self { widths: width..=width, roles: Roles::Entry { position, re, im } }
    }

    /// Fails if the current row has the wrong number of cells.
    pub(super) fn check_width(&self, rows: &Rows) -> Result<(), FileError> {
        let found = rows.len();
        if self.widths.contains(&found) {
            return Ok(());
        }
        let expected = found.clamp(*self.widths.start(), *self.widths.end());
        let fields = if found == 1 { "field" } else { "fields" };
        let error = rows.malformed(
            expected.min(found),
            format!("the row has {found} {fields}, not {expected}"),
        );
        let can_be_ignored = found > expected && matches!(self.roles, Roles::Entry { .. });
        Err(if can_be_ignored { error.remedied_by(Remedy::IgnoreExtraColumns) } else { error })
    }
}
