//! The benchmark's tables, in Markdown.

use std::fmt;
use std::time::Duration;

/// One operation on one matrix.
pub struct Row {
    pub entries: usize,
    /// What rocsparse-bench counts: each array of the CSR matrix and each dense operand, once.
    pub bytes: usize,
    pub setup: Duration,
    pub time: Duration,
    /// Each of cuSPARSE's algorithms, whether the values had to be reordered for it, and its time.
    pub rivals: Vec<(&'static str, bool, Duration)>,
}

impl Row {
    /// The fastest rival and our speed as a multiple of its own, with or without converted ones.
    fn against(&self, converted_too: bool) -> Option<(&'static str, f64)> {
        let allowed = self.rivals.iter().filter(|rival| converted_too || !rival.1);
        let &(name, _, time) = allowed.min_by_key(|rival| rival.2)?;
        Some((name, time.div_duration_f64(self.time)))
    }
}

pub struct Report {
    copy_rate: f64,
    rival_version: Option<String>,
    tables: Vec<(&'static str, Vec<(String, Row)>)>,
}

impl Report {
    pub fn new(copy_rate: f64, rival_version: Option<String>) -> Self {
        Self { copy_rate, rival_version, tables: Vec::new() }
    }

    /// Also prints every contestant's time, so that a run which is cut short leaves something.
    pub fn add(&mut self, operation: &'static str, matrix: &str, row: Row) {
        let rivals = row.rivals.iter().map(|(name, _, time)| format!(", {name} {time:.1?}"));
        println!("{operation}, {matrix}: {:.1?}{}", row.time, rivals.collect::<String>());
        match self.tables.iter_mut().find(|table| table.0 == operation) {
            Some(table) => table.1.push((matrix.into(), row)),
            None => self.tables.push((operation, vec![(matrix.into(), row)])),
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "\nA device copy moves {:.0} GB/s.", self.copy_rate / 1e9)?;
        match &self.rival_version {
            Some(version) => {
                writeln!(f, "Ratios are to the fastest algorithm of cuSPARSE {version}.")?;
            }
            None => writeln!(f, "cuSPARSE is not present, so there are no ratios.")?,
        }
        for (operation, rows) in &self.tables {
            let converts = rows.iter().any(|(_, row)| row.rivals.iter().any(|rival| rival.1));
            let fields: &[bool] = if converts { &[false, true] } else { &[false] };
            write!(
                f,
                "\n{operation}\n\n| Matrix | Entries | Set-up, ms | Run, µs | GB/s | Of copy |"
            )?;
            writeln!(f, " Same values |{}", if converts { " Any format |" } else { "" })?;
            writeln!(f, "|---|{}", "--:|".repeat(5 + fields.len()))?;
            for (matrix, row) in rows {
                let (seconds, setup) = (row.time.as_secs_f64(), row.setup.as_secs_f64() * 1e3);
                let (rate, millions) = (row.bytes as f64 / seconds, row.entries as f64 / 1e6);
                write!(f, "| {matrix} | {millions:.1} M | {setup:.0} | {:.1} |", seconds * 1e6)?;
                write!(f, " {:.0} | {:.0}% |", rate / 1e9, 100.0 * rate / self.copy_rate)?;
                for &converted in fields {
                    match row.against(converted) {
                        Some((name, ratio)) => write!(f, " {ratio:.2} ({name}) |")?,
                        None => write!(f, " |")?,
                    }
                }
                writeln!(f)?;
            }
            let ratios =
                |&converted| rows.iter().map(|(_, row)| Some(row.against(converted)?.1)).collect();
            if let Some(all) = fields.iter().map(ratios).collect::<Option<Vec<Vec<f64>>>>() {
                write!(f, "| Geometric mean (least) | | | | | |")?;
                for ratios in all {
                    let mean =
                        ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64;
                    write!(
                        f,
                        " {:.2} ({:.2}) |",
                        mean.exp(),
                        ratios.into_iter().fold(f64::MAX, f64::min)
                    )?;
                }
                writeln!(f)?;
            }
        }
        Ok(())
    }
}
