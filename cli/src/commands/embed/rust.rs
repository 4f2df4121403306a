//! The matrix as a Rust `static`, which the compiler validates.

use std::io::{self, Write};

use sparsely_std::solvers::LdltSizes;
use sparsely_std::{Number, Pattern, SparsePattern};

use super::Embedding;
use super::ldlt::Ldlt;
use super::tables::{Tables, literals, narrowest};
use super::text::{comment, list};
use super::values::ValueType;

const INDEX_TYPES: [ValueType; 3] = [ValueType::U16, ValueType::U32, ValueType::U64];

pub fn write(out: &mut dyn Write, embedding: &Embedding<'_>) -> io::Result<()> {
    let Embedding { origin, pattern, values, analysis, ldlt, .. } = embedding;
    let (name, (rows, cols)) = (embedding.name.to_ascii_uppercase(), pattern.shape());
    comment(out, origin)?;
    let slots = ("SLOTS", "length of the value array", pattern.slots());
    for (suffix, what, len) in [("ROWS", "rows", rows), ("COLS", "columns", cols), slots] {
        item(out, &format!("The {what} of [`{name}`]."))?;
        writeln!(out, "pub const {name}_{suffix}: usize = {len};")?;
    }
    if let Some(scale) = values.scale {
        let error = scale.largest_error;
        item(out, &format!("What a stored one is worth. The largest error is {error:e}."))?;
        writeln!(out, "pub const {name}_SCALE: f32 = {:?};", scale.unit)?;
    }
    let part = if ldlt.is_some() { "The lower triangle of a" } else { "A" };
    item(out, &format!("{part} matrix of {rows} x {cols}, as `{}`.", pattern.format()))?;
    matrix(out, &name, embedding)?;
    if let Some(analysis) = analysis {
        item(out, "For `TriangularSolver::with_analysis`. It is empty for CSR and CSC.")?;
        writeln!(out, "#[rustfmt::skip]")?;
        write!(out, "pub static {name}_ANALYSIS: &[usize] = &[")?;
        list(out, 4, &mut analysis.iter().map(usize::to_string))?;
        writeln!(out, "];")?;
    }
    ldlt.as_ref().map_or(Ok(()), |ldlt| factorisation(out, &name, ldlt, values.kind))
}

fn factorisation(out: &mut dyn Write, name: &str, ldlt: &Ldlt, kind: ValueType) -> io::Result<()> {
    for (suffix, meaning, value) in ldlt.constants(kind) {
        item(out, meaning)?;
        writeln!(out, "pub const {name}_{suffix}: usize = {value};")?;
    }
    let (index, t) = (narrowest(INDEX_TYPES, ldlt.largest_index()), value_type(kind));
    let (i, solvers) = (index.names().0, "sparsely_core::solvers");
    item(
        out,
        &format!(
            "The ordering and the analysis, to factor any values in the pattern of [`{name}`]."
        ),
    )?;
    writeln!(
        out,
        "#[rustfmt::skip]\npub static {name}_ANALYSIS: {solvers}::LdltAnalysis<'static, {i}> = {{"
    )?;
    array(out, "INDICES", i, literals(&ldlt.indices, index))?;
    let LdltSizes { rows, slots, a_entries, l_entries } = ldlt.sizes;
    writeln!(out, "    let sizes = {solvers}::LdltSizes {{")?;
    writeln!(
        out,
        "        rows: {rows}, slots: {slots}, a_entries: {a_entries}, l_entries: {l_entries},\n    }};"
    )?;
    writeln!(out, "    let lower = sparsely_core::descriptor::FillMode::Lower;")?;
    checked(
        out,
        "analysis",
        &format!("{solvers}::LdltAnalysis::from_raw(sizes, lower, &INDICES)"),
    )?;
    writeln!(out, "    analysis\n}};")?;

    let Some(factor) = &ldlt.factor else { return Ok(()) };
    item(out, &format!("The factors of [`{name}`]."))?;
    writeln!(
        out,
        "#[rustfmt::skip]\npub static {name}_LDLT: {solvers}::Ldlt<'static, {t}, {i}> = {{"
    )?;
    array(out, "FACTOR", &t, factor.iter().map(|&parts| value(kind, parts)))?;
    checked(out, "factor", &format!("{solvers}::Ldlt::from_raw({name}_ANALYSIS, &FACTOR)"))?;
    writeln!(out, "    factor\n}};")
}

fn item(out: &mut dyn Write, documentation: &str) -> io::Result<()> {
    writeln!(out, "\n/// {documentation}\n#[allow(dead_code, clippy::all, clippy::pedantic)]")
}

fn matrix(out: &mut dyn Write, name: &str, embedding: &Embedding<'_>) -> io::Result<()> {
    let Embedding { pattern, values, .. } = embedding;
    let (tables, kind) = (Tables::of(pattern), values.kind);
    let index = narrowest(INDEX_TYPES, tables.largest_index);
    let offset = narrowest(INDEX_TYPES, pattern.slots());
    let (family, i, o, t) = (tables.family, index.names().0, offset.names().0, value_type(kind));
    let (types, storages) = match tables.offsets {
        Some(_) => (format!("{t}, {i}, {o}"), format!("&[{o}], &[{i}]")),
        None => (format!("{t}, {i}"), format!("&[{i}]")),
    };
    writeln!(out, "#[allow(long_running_const_eval)]\n#[rustfmt::skip]")?;
    writeln!(out, "pub static {name}: sparsely_core::{family}Ref<'static, {types}> = {{")?;

    let mut arguments = vec![format!("{:?}", pattern.shape()), "base".into()];
    arguments.extend(tables.block.map(|_| "block".into()));
    arguments.extend(tables.width.map(|width| width.to_string()));
    let offsets = tables.offsets.map(|offsets| ("offsets", offsets, offset));
    let indices = tables.indices.iter().map(|&(role, indices)| (role, indices, index));
    for (role, items, kind) in offsets.into_iter().chain(indices) {
        let role = role.to_ascii_uppercase();
        array(out, &role, kind.names().0, literals(items, kind))?;
        arguments.push(format!("&{role}"));
    }
    array(out, "VALUES", &t, values.items.iter().map(|&parts| value(kind, parts)))?;

    writeln!(out, "    let base = sparsely_core::descriptor::IndexBase::Zero;")?;
    if let Some(block) = tables.block {
        writeln!(out, "    let direction = sparsely_core::descriptor::Direction::Row;")?;
        let block = format!("sparsely_core::Block::new({}, direction)", block.dim());
        checked(out, "block", &block)?;
    }
    let arguments = arguments.join(", ");
    let pattern = format!(
        "sparsely_core::{family}Pattern::<{storages}>::new_const(\n        {arguments},\n    )"
    );
    checked(out, "pattern", &pattern)?;
    checked(out, "matrix", "pattern.with_values(&VALUES)")?;
    writeln!(out, "    matrix\n}};")
}

fn array(
    out: &mut dyn Write,
    name: &str,
    element: &str,
    mut items: impl ExactSizeIterator<Item = String>,
) -> io::Result<()> {
    write!(out, "    static {name}: [{element}; {}] = [", items.len())?;
    list(out, 8, &mut items)?;
    writeln!(out, "    ];")
}

/// A panic here stops the compiler, and leaves nothing in the program.
fn checked(out: &mut dyn Write, name: &str, result: &str) -> io::Result<()> {
    writeln!(out, "    let Ok({name}) = {result} else {{ panic!(\"the {name} is not valid\") }};")
}

fn value_type(kind: ValueType) -> String {
    let part = kind.names().0;
    if kind.is_complex() { format!("sparsely_core::Complex<{part}>") } else { part.into() }
}

fn value(kind: ValueType, parts: [Number; 2]) -> String {
    match parts.map(|part| literal(kind, part)) {
        [re, im] if kind.is_complex() => format!("sparsely_core::Complex::new({re}, {im})"),
        [re, _] => re,
    }
}

fn literal(kind: ValueType, part: Number) -> String {
    let (float, name) = (part.to_f64(), kind.names().0);
    let sign = if float.is_sign_negative() { "-" } else { "" };
    match () {
        () if float.is_nan() => format!("{sign}{name}::NAN"),
        () if float.is_infinite() => format!("{sign}{name}::INFINITY"),
        () => kind.digits(part),
    }
}
