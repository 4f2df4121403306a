//! Text without a banner: triplets, edge lists and tables.
//!
//! Only its end shows a file's shape and field, so it is scanned when it is opened.

mod cell;
mod columns;
mod rows;
mod separator;
mod walk;
mod write;

use std::rc::Rc;

pub(crate) use write::write;

use self::columns::{Columns, Roles, Title, counts_up, read_title};
use self::rows::Rows;
use self::walk::Walk;
use crate::descriptor::IndexBase;
use crate::io::import::{Cursor, Imported, Stored, natural, spelling};
use crate::io::source::lines::Lines;
use crate::mtx::{Field, Header, ParseOptions};
use crate::{Entry, FileError, FileErrorKind, FileFormat, Report, Symmetry, TextForm, Warning};

/// How to read a file.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Request {
    pub(crate) form: TextForm,
    pub(crate) shape: Option<(u64, u64)>,
    pub(crate) options: ParseOptions,
    pub(crate) keeps_comments: bool,
}

/// Whether the first line that is no comment holds one number and nothing else.
pub(crate) fn starts_as_vector(start: Lines) -> bool {
    let mut rows = Rows::new(start, false);
    let is_untitled = matches!(read_title(&mut rows, TextForm::Table), Ok(Some(Title(None))));
    is_untitled && rows.len() == 1 && cell::is_number(rows.cell(0))
}

/// The forms in which the `start` of a file reads, from the most to the least particular.
pub(crate) fn forms_that_fit(start: &Lines, options: ParseOptions) -> Vec<TextForm> {
    // Zero-based data, and indices such as `1e+05`, get their own advice next.
    let options = options.index_base(IndexBase::Zero).trust_indices(true);
    let fits = |&form: &TextForm| {
        open(start.clone(), Request { form, shape: None, options, keeps_comments: false }).is_ok()
    };
    [TextForm::Triplets, TextForm::Edges, TextForm::Table].into_iter().filter(fits).collect()
}

pub(crate) fn open(lines: Lines, request: Request) -> Result<Imported, FileError> {
    let Request { form, shape, options, keeps_comments } = request;
    let mut rows = Rows::new(lines, keeps_comments);
    let columns = match read_title(&mut rows, form)? {
        Some(title) => Columns::new(title, &rows, form, &options)?,
        None if shape.is_some() && form != TextForm::Table => {
            rows.split()?;
            Columns { widths: 0..=0, roles: Roles::Entry { position: [0, 1], re: None, im: None } }
        }
        None => return Err(rows.lines.malformed(0, "the file has no rows of numbers")),
    };
    let comments = rows.comments.take();
    let mut first = Walk::new(rows, columns, options, shape.unwrap_or((u64::MAX, u64::MAX)));
    let mut walk = first.clone();
    walk.rows.comments = comments;
    let survey = Survey::of(&mut walk)?;

    let header = match form {
        TextForm::Table => table_header(&mut first, &survey, shape)?,
        _ => list_header(&mut first, &survey, request)?,
    };
    first.shape = header.shape();
    let mut imported = Imported::new(FileFormat::Text(form), header, first);
    imported.comments = Rc::new(walk.rows.comments.unwrap_or_default());
    Ok(imported)
}

/// What a scan finds.
struct Survey {
    count: u64,
    field: Field,
    /// The least shape that holds the entries.
    shape: (u64, u64),
    /// The position of the last of the zeros, in the order of positions, and its row in the file.
    last_zero: Option<((u64, u64), u64)>,
}

impl Survey {
    fn of(walk: &mut Walk) -> Result<Self, FileError> {
        let mut survey = Self { count: 0, field: Field::Pattern, shape: (0, 0), last_zero: None };
        let mut doubt = None;
        while let Some(Entry { row, col, value }) = walk.next()? {
            if let Stored::Text(re, im) = value {
                let is_corner = row + 1 >= survey.shape.0 && col + 1 >= survey.shape.1;
                let is_zero = |word: &[u8]| fast_float2::parse(word) == Ok(0.0);
                if is_corner && is_zero(re) && im.is_none_or(is_zero) {
                    survey.last_zero = Some(((row, col), survey.count));
                }
                let field = match (spelling(re), im.map(spelling)) {
                    (Ok(field), None) => field,
                    (Ok(_), Some(Ok(_))) => Field::Complex,
                    (Err(cause), _) => return Err(walk.refuse(false, cause)),
                    (_, Some(Err(cause))) => return Err(walk.refuse(true, cause)),
                };
                survey.field = survey.field.max(field);
            }
            survey.shape = (survey.shape.0.max(row + 1), survey.shape.1.max(col + 1));
            survey.count += 1;
            if doubt.is_none() && walk.marks.is_in_doubt() {
                doubt = Some(walk.malformed("the comma may be a decimal one or mark thousands"));
            }
        }
        doubt.filter(|_| walk.marks.is_in_doubt()).map_or(Ok(survey), Err)
    }
}

fn table_header(
    first: &mut Walk,
    survey: &Survey,
    asked: Option<(u64, u64)>,
) -> Result<Header, FileError> {
    let mut shape @ (rows, cols) = survey.shape;
    if cols > 1 && rows > 1 && counts_up(first.rows.cells()) {
        let mut second = first.rows.clone();
        second.advance()?;
        second.split()?;
        if asked == Some((rows - 1, cols)) {
            (first.skipped, shape) = (Some(0), (rows - 1, cols));
        } else if asked.is_none() && second.cells().all(|cell| cell.contains(&b'.')) {
            return Err(first.rows.malformed(
                0,
                format!(
                    "this row may be data, or the names that pandas gives to columns; \
                 the shape {rows}x{cols} keeps it, and {}x{cols} skips it",
                    rows - 1
                ),
            ));
        }
    }
    if let Some((height, width)) = asked.filter(|&asked| asked != shape) {
        let reason = format!("the table is {rows} x {cols}, not {height} x {width}");
        return Err(FileErrorKind::Malformed(reason).into());
    }
    Ok(Header::array(survey.field, Symmetry::General, shape)?)
}

fn list_header(first: &mut Walk, survey: &Survey, request: Request) -> Result<Header, FileError> {
    let (rows, cols) = survey.shape;
    let is_graph = request.form == TextForm::Edges;
    let shape = request.shape.unwrap_or(if is_graph {
        (rows.max(cols), rows.max(cols))
    } else {
        (rows, cols)
    });
    // For `spconvert`, a zero in the last corner only gives the shape.
    let corner =
        survey.last_zero.filter(|&((row, col), _)| !is_graph && (row + 1, col + 1) == shape);
    first.skipped = corner.map(|(_, number)| number);

    let sizes: Vec<_> = first.rows.cells().take(4).map(|cell| natural(cell).ok()).collect();
    if survey.count > 3 && sizes == [rows, cols, survey.count - 1].map(Some) {
        let (place, settings) = (first.rows.lines.place(0), first.rows.lines.settings());
        let text =
            format!("{place}: this row is read as an entry, but looks like sizes and a count");
        settings.report(Report::Warning(Warning::new(&text)));
    }
    let field = if survey.count == 0 && !is_graph { Field::Real } else { survey.field };
    let count = survey.count - u64::from(corner.is_some());
    Ok(Header::coordinate(field, Symmetry::General, shape, count)?)
}
