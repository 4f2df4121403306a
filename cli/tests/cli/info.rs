//! What `info` says of values, the diagonal and symmetry.

use serde_json::{Value, json};

use crate::{Folder, file};

/// The facts of a coordinate file, whose entries are parted by commas.
fn info(kind: &str, shape: &str, entries: &str) -> Value {
    let rest = format!("{shape} {}\n{}\n", entries.split(',').count(), entries.replace(',', "\n"));
    let text = file(&format!("coordinate {kind}"), &rest);
    serde_json::from_str(&Folder::with(&[]).output("info - --json", text)).unwrap()
}

#[test]
fn symmetry_is_exact() {
    for (kind, entries, [values, pattern, hermitian, skew]) in [
        ("real general", "1 2 0.1,2 1 0.1,1 1 5", [true, true, true, false]),
        ("real general", "1 2 0.1,2 1 0.10000000000000002", [false, true, false, false]),
        ("real general", "1 2 1,2 1 2305843009213693952", [false, true, false, false]),
        ("real general", "1 2 1e300,2 1 1e300,1 3 5e-324", [false; 4]),
        ("real general", "1 2 1,3 1 1", [false; 4]),
        ("real general", "1 2 3,2 1 -3,3 3 0", [false, true, false, true]),
        ("real general", "1 2 3,2 1 3,3 1 0", [true, false, true, false]),
        ("real general", "1 2 3,1 2 -0.5,2 1 2,2 1 0.5", [true, true, true, false]),
        ("real symmetric", "2 1 inf", [true, true, true, false]),
        ("complex hermitian", "2 1 1 2,1 1 4 0", [false, true, true, false]),
        ("complex general", "2 1 1 2,1 2 1 -2,1 1 4 1", [false, true, false, false]),
    ] {
        let expected =
            json!({ "values": values, "pattern": pattern, "hermitian": hermitian, "skew": skew });
        assert_eq!(info(kind, "3 3", entries)["symmetric"], expected, "{entries}");
    }
}

#[test]
fn values_the_diagonal_and_empty_lines_are_counted() {
    // The second shape keeps its records in maps.
    for (rows, cols) in [(3, 4), (3_000_000_000_u64, 4_000_000_000_u64)] {
        let facts = info(
            "real general",
            &format!("{rows} {cols}"),
            "1 1 0,1 2 -8,3 3 0.5,3 3 -0.5,3 1 nan,3 2 inf",
        );
        assert_eq!(
            facts["values"],
            json!({ "range": [-8.0, 0.5], "magnitudes": [0.5, 8.0], "zero": 1, "not_finite": 2 })
        );
        assert_eq!(facts["diagonal"], json!({ "missing": rows - 2, "zero": 2 }));
        assert_eq!(
            (&facts["row_length"]["empty"], &facts["empty_cols"]),
            (&json!(rows - 2), &json!(cols - 3))
        );
        assert!(facts.get("symmetric").or(facts.get("dominance")).is_none());
    }
}

#[test]
fn dominance_allows_for_rounding() {
    for (entries, kind, strict, weak) in [
        ("1 1 2,1 2 -1,2 2 -1,3 3 1", "strict", 3, 0),
        ("1 1 0.3,1 2 -0.1,1 3 -0.2,2 2 1", "weak", 1, 2),
        ("1 1 1,2 1 1,3 3 1", "none", 2, 0),
        ("1 1 nan,2 2 1,3 3 1", "none", 2, 0),
    ] {
        let expected = json!({ "kind": kind, "strict_rows": strict, "weak_rows": weak });
        assert_eq!(info("real general", "3 3", entries)["dominance"], expected, "{entries}");
    }
}
