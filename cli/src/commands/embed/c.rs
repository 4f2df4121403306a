//! The matrix as a C header of constant arrays, which needs nothing else of sparsely.

use std::io::{self, Write};

use sparsely_std::solvers::LdltSizes;
use sparsely_std::{Number, Pattern, SparseFormat, SparsePattern};

use super::Embedding;
use super::ldlt::Ldlt;
use super::tables::{Tables, literals, narrowest};
use super::text::{comment, list};
use super::values::ValueType;

/// Those of the C library.
const INDEX_TYPES: [ValueType; 3] = [ValueType::U16, ValueType::I32, ValueType::I64];

pub fn write(out: &mut dyn Write, embedding: &Embedding<'_>) -> io::Result<()> {
    let Embedding { name, origin, pattern, values, analysis, ldlt } = embedding;
    let (upper, lower) = (name.to_ascii_uppercase(), name.to_ascii_lowercase());
    let (tables, kind, (rows, cols)) = (Tables::of(pattern), values.kind, pattern.shape());
    let mut index = narrowest(INDEX_TYPES, tables.largest_index);
    let mut offset = narrowest(INDEX_TYPES, pattern.slots());
    let suits_library = pattern.format() == SparseFormat::Csr && kind.integers().is_none();
    if suits_library {
        // The library takes offsets of the indices' type, or of 64 bits beside 32.
        let narrow = pattern.slots().min(i32::MAX as usize);
        index = narrowest(INDEX_TYPES, tables.largest_index.max(narrow));
        offset = narrowest(INDEX_TYPES, tables.largest_index.max(pattern.slots()));
    }

    comment(out, origin)?;
    writeln!(out, "\n#ifndef SPARSELY_EMBEDDED_{upper}\n#define SPARSELY_EMBEDDED_{upper}\n")?;
    if values.items.as_flattened().iter().any(|part| !part.to_f64().is_finite()) {
        writeln!(out, "#include <math.h>")?;
    }
    writeln!(out, "#include <stdint.h>\n")?;
    writeln!(out, "// The format is {}, and indices count from zero.", pattern.format())?;
    if ldlt.is_some() {
        writeln!(out, "// Only the lower triangle is stored.")?;
    }
    let sizes = [
        ("ROWS", Some(rows)),
        ("COLS", Some(cols)),
        ("SLOTS", Some(pattern.slots())),
        ("WIDTH", tables.width),
        ("BLOCK_DIM", tables.block.map(|block| block.dim())),
    ];
    for (what, size) in sizes {
        size.map_or(Ok(()), |size| writeln!(out, "#define {upper}_{what} {size}u"))?;
    }
    if let Some(scale) = values.scale {
        let error = scale.largest_error;
        writeln!(out, "// What a stored one is worth. The largest error is {error:e}.")?;
        writeln!(out, "#define {upper}_SCALE {:?}f", scale.unit)?;
    }

    let offsets = tables.offsets.map(|offsets| ("offsets", offsets, offset));
    let indices = tables.indices.iter().map(|&(role, indices)| (role, indices, index));
    for (role, items, kind) in offsets.into_iter().chain(indices) {
        array(out, &format!("{lower}_{role}"), kind, literals(items, kind))?;
    }
    array(
        out,
        &format!("{lower}_values"),
        kind,
        values.items.iter().map(|&parts| value(kind, parts)),
    )?;

    if let Some(analysis) = analysis.as_ref().filter(|analysis| !analysis.is_empty()) {
        write!(
            out,
            "\n// The entries sorted by row and column: where each row starts and the last"
        )?;
        write!(out, " ends, then\n// the column of each entry, then its place in the values.")?;
        let kind = narrowest(INDEX_TYPES, analysis.iter().copied().max().unwrap_or(0));
        array(out, &format!("{lower}_analysis"), kind, analysis.iter().map(usize::to_string))?;
    }
    if suits_library {
        let [kind, offset, index] = [kind, offset, index].map(|kind| format!("{kind:?}"));
        let symmetry =
            if ldlt.is_some() { " .matrix_type = SPARSELY_MATRIX_HERMITIAN," } else { "" };
        writeln!(
            out,
            "
// With sparsely_core.h: static const sparsely_csr {lower}_csr = {upper}_CSR;
#define {upper}_CSR {{ \\
    .value_type = SPARSELY_{kind},{symmetry} \\
    .offset_type = SPARSELY_INDEX_{offset}, .index_type = SPARSELY_INDEX_{index}, .trusted = 1, \\
    .rows = {upper}_ROWS, .cols = {upper}_COLS, .nnz = {upper}_SLOTS, \\
    .offsets = (void *){lower}_offsets, .col_indices = (void *){lower}_col_indices, \\
    .values = (void *){lower}_values }}"
        )?;
    }
    if let Some(ldlt) = ldlt {
        factorisation(out, (&upper, &lower), ldlt, kind)?;
    }
    writeln!(out, "\n#endif")
}

fn factorisation(
    out: &mut dyn Write,
    (upper, lower): (&str, &str),
    ldlt: &Ldlt,
    kind: ValueType,
) -> io::Result<()> {
    for (suffix, meaning, value) in ldlt.constants(kind) {
        writeln!(out, "\n// {meaning}\n#define {upper}_{suffix} {value}u")?;
    }
    let index = narrowest(INDEX_TYPES, ldlt.largest_index());
    array(out, &format!("{lower}_analysis"), index, literals(&ldlt.indices, index))?;
    let (usage, parameter, factor) = match &ldlt.factor {
        Some(factor) => {
            let name = format!("{lower}_factor");
            array(out, &name, kind, factor.iter().map(|&parts| value(kind, parts)))?;
            (
                format!("const sparsely_ldlt {lower}_ldlt = {upper}_LDLT;"),
                "",
                format!("(void *){name}"),
            )
        }
        None => (
            format!(
                "sparsely_ldlt {lower}_ldlt = {upper}_LDLT(storage);\n// The storage takes {upper}_FACTOR_LEN values."
            ),
            "(storage)",
            "(storage)".into(),
        ),
    };
    let (LdltSizes { a_entries, l_entries, .. }, indices) = (ldlt.sizes, ldlt.indices.len());
    writeln!(
        out,
        "
// With sparsely_core.h: static {usage}
#define {upper}_LDLT{parameter} {{ \\
    .value_type = SPARSELY_{kind:?}, .index_type = SPARSELY_INDEX_{index:?}, \\
    .rows = {upper}_ROWS, .nnz = {upper}_SLOTS, .a_entries = {a_entries}u, .l_entries = {l_entries}u, \\
    .analysis_capacity = {indices}u, .factor_capacity = {upper}_FACTOR_LEN, \\
    .analysis = (void *){lower}_analysis, .factor = {factor} }}"
    )
}

fn value(kind: ValueType, parts: [Number; 2]) -> String {
    match parts.map(|part| literal(kind, part)) {
        [re, im] if kind.is_complex() => format!("{{{re}, {im}}}"),
        [re, _] => re,
    }
}

fn array(
    out: &mut dyn Write,
    name: &str,
    kind: ValueType,
    items: impl ExactSizeIterator<Item = String>,
) -> io::Result<()> {
    let (parts, zero) = if kind.is_complex() { ("[2]", "{0}") } else { ("", "0") };
    // C has no empty arrays.
    let (len, filler) = (items.len().max(1), (items.len() == 0).then(|| zero.into()));
    write!(out, "\nstatic const {} {name}[{len}]{parts} = {{", kind.names().1)?;
    list(out, 4, &mut items.chain(filler))?;
    writeln!(out, "}};")
}

fn literal(kind: ValueType, part: Number) -> String {
    let float = part.to_f64();
    let sign = if float.is_sign_negative() { "-" } else { "" };
    match kind {
        _ if float.is_nan() => format!("{sign}NAN"),
        _ if float.is_infinite() => format!("{sign}INFINITY"),
        // Its magnitude is no literal of a signed type.
        ValueType::I64 if part == i64::MIN.into() => "INT64_MIN".into(),
        ValueType::U64 => kind.digits(part) + "u",
        _ if kind.is_single() => kind.digits(part) + "f",
        _ => kind.digits(part),
    }
}
