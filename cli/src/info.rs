//! `sparsely info`.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;
use serde_json::json;
use sparsely_std::{CsrVec, Index, Pattern, Value};

use crate::context::{Context, Operand};
use crate::failure::Failure;
use crate::flags::ReadFlags;
use crate::types::Transfer;

/// Describes a matrix: its header, counts, row lengths and bandwidth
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

impl Info {
    pub fn run(self) -> Result<(), Failure> {
        let file = Context::new(&self.read)?.open(&self.file, self.read.options())?;
        let header = file.header();
        Description { file, json: self.json }.run_for(&header)
    }
}

struct Description<'a> {
    file: Operand<'a>,
    json: bool,
}

impl Transfer for Description<'_> {
    fn transfer<T: Value, I: Index>(self) -> Result<(), Failure> {
        let header = self.file.header();
        let a: CsrVec<T, I, u64> = self.file.load()?;
        let ((rows, cols), expanded) = (a.shape(), a.values().len());
        let lengths = a.pattern().lanes().map(|row| row.len());
        let (min, max) = (lengths.clone().min().unwrap_or(0), lengths.clone().max().unwrap_or(0));
        let (mean, empty) =
            (expanded as f64 / rows.max(1) as f64, lengths.filter(|&len| len == 0).count());
        let (lower, upper) = a.pattern().positions().fold((0, 0), |(lower, upper), at| {
            (at.row.saturating_sub(at.col).max(lower), at.col.saturating_sub(at.row).max(upper))
        });

        let (object, layout) = (header.object().as_str(), header.layout().as_str());
        let (field, symmetry, stored) =
            (header.field().as_str(), header.symmetry().as_str(), header.entries());
        let mut out = io::stdout().lock();
        if self.json {
            let description = json!({
                "object": object, "layout": layout, "field": field, "symmetry": symmetry,
                "rows": rows, "cols": cols, "stored": stored, "expanded": expanded,
                "row_length": { "min": min, "mean": mean, "max": max, "empty": empty },
                "bandwidth": { "lower": lower, "upper": upper },
            });
            return Ok(writeln!(out, "{description}")?);
        }
        writeln!(out, "header      {object} {layout} {field} {symmetry}")?;
        writeln!(out, "shape       {rows} x {cols}")?;
        writeln!(out, "entries     {stored} stored, {expanded} expanded")?;
        writeln!(out, "row length  {min} to {max}, mean {mean:.2}, {empty} empty")?;
        Ok(writeln!(out, "bandwidth   {lower} below, {upper} above")?)
    }
}
