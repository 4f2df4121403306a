//! `sparsely info`.

mod mirror;
mod survey;
mod table;

use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;
use serde_json::{Value as Json, json};
use sparsely_std::{Reader, Settings};

use self::survey::Survey;
use crate::failure::Failure;
use crate::input::{Context, Operand, ReadFlags};
use crate::terminal::Printable;

/// Describes a matrix: its source, header, pattern, values, diagonal and symmetry
///
/// It keeps no entries, so a position that is stored twice counts twice, except on the diagonal and
/// in the symmetry of the values. `convert FILE - --expand | sparsely info -` sums such repeats first.
#[derive(Args)]
#[command(after_help = "Example:\n  sparsely info matrix.mtx --json")]
pub struct Info {
    /// The file
    file: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    read: ReadFlags,
}

/// Each fact as a line of the table, and as members of the JSON object.
#[derive(Default)]
struct Facts {
    lines: Vec<(&'static str, String)>,
    object: serde_json::Map<String, Json>,
}

impl Facts {
    fn add(&mut self, label: &'static str, text: String, mut members: Json) {
        self.lines.push((label, text));
        self.object.extend(members.as_object_mut().map(std::mem::take).unwrap_or_default());
    }
}

impl Info {
    pub fn run(self) -> Result<(), Failure> {
        let context = Context::new(&self.read)?;
        let file = context.open(&self.file, self.read.options())?;
        let mut facts = Facts::default();
        describe_source(&file.reader, &mut facts);
        match file.reader.tensor_shape() {
            Some(shape) if shape.len() > 2 => {
                describe_tensor(&file.reader, shape, &mut facts);
                file.reader.check().map_err(|error| error.in_file(file.name))?;
            }
            _ => describe_matrix(file, &context.settings, &mut facts)?,
        }
        let mut out = io::stdout().lock();
        if self.json {
            return Ok(writeln!(out, "{}", Json::from(facts.object))?);
        }
        let mut lines = facts.lines.iter();
        Ok(lines.try_for_each(|(label, text)| {
            writeln!(out, "{label:11} {}", Printable(text.as_bytes()))
        })?)
    }
}

fn describe_source(reader: &Reader<'_>, facts: &mut Facts) {
    let format = reader.format().map_or("generated", |format| format.as_str());
    let containers: Vec<_> = reader.containers().iter().map(|layer| layer.as_str()).collect();
    let text = containers.iter().rev().fold(format.to_owned(), |text, layer| text + " in " + layer);
    facts.add("format", text, json!({ "format": format, "containers": containers }));
    if let Some(member) = reader.member() {
        facts.add("member", member.into(), json!({ "member": member }));
    }
    if let Some((name, record)) = reader.record() {
        let (kind, values) = (record.kind().to_string(), record.value_type().to_string());
        let text = format!("{name}{}{kind} of {values}", if name.is_empty() { "" } else { ": " });
        facts.add(
            "record",
            text,
            json!({ "record": { "name": name, "kind": kind, "values": values } }),
        );
    }
}

fn describe_tensor(reader: &Reader<'_>, shape: &[u64], facts: &mut Facts) {
    let (field, stored) = (reader.header().field().as_str(), reader.header().entries());
    facts.add("header", format!("tensor {field}"), json!({ "object": "tensor", "field": field }));
    let sizes: Vec<_> = shape.iter().map(u64::to_string).collect();
    facts.add("shape", sizes.join(" x "), json!({ "rank": shape.len(), "shape": shape }));
    facts.add("entries", format!("{stored} stored"), json!({ "stored": stored }));
}

fn describe_matrix(
    file: Operand<'_>,
    settings: &Settings,
    facts: &mut Facts,
) -> Result<(), Failure> {
    let header = file.header();
    let (object, layout) = (header.object().as_str(), header.layout().as_str());
    let (field, symmetry) = (header.field().as_str(), header.symmetry().as_str());
    let ((rows, cols), stored) = (header.shape(), header.entries());

    let survey = Survey::of(file, settings)?;
    let expanded = survey.expanded;

    facts.add(
        "header",
        format!("{object} {layout} {field} {symmetry}"),
        json!({ "object": object, "layout": layout, "field": field, "symmetry": symmetry }),
    );
    facts.add("shape", format!("{rows} x {cols}"), json!({ "rows": rows, "cols": cols }));
    facts.add(
        "entries",
        format!("{stored} stored, {expanded} expanded"),
        json!({ "stored": stored, "expanded": expanded }),
    );
    survey.describe(facts);
    Ok(())
}
