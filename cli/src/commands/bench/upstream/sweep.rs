//! `--bench-x`: runs every combination of the options' values, and records the times as JSON.

use std::io::{self, Write};

use serde_json::{Value as Json, json};
use sparsely_std::{FileError, check_ending, write_file};

use super::row::Row;
use crate::failure::Failure;

/// An option and its values, of which each case takes one.
struct Choice {
    name: String,
    values: Vec<String>,
}

pub struct Sweep {
    choices: Vec<Choice>,
    /// Which of them is the x axis.
    axis: usize,
    runs: usize,
    output: String,
    prints_rows: bool,
    records_rows: bool,
}

impl Sweep {
    /// The sweep that `words` ask for, if they ask for one.
    pub fn parse(words: &[String]) -> Result<Option<Self>, Failure> {
        if !words.iter().any(|word| word.starts_with("--bench-")) {
            return Ok(None);
        }
        let is_value =
            |word: &String| word == "-" || !word.starts_with('-') || word.parse::<f64>().is_ok();
        let usage = |text: &str| Failure::Usage(text.into());
        let (choices, output) = (Vec::new(), "a.json".into());
        let mut sweep = Self {
            choices,
            axis: usize::MAX,
            runs: 1,
            output,
            prints_rows: false,
            records_rows: true,
        };
        for group in words.chunk_by(|_, next| is_value(next)) {
            match (group[0].as_str(), &group[1..]) {
                ("--bench-x", []) => sweep.axis = sweep.choices.len(),
                ("--bench-std", []) => sweep.prints_rows = true,
                ("--bench-no-rawdata", []) => sweep.records_rows = false,
                ("--bench-o", [path]) => sweep.output = path.clone(),
                ("--bench-n", [runs]) => {
                    let runs = runs.parse().ok().filter(|&runs| runs > 0);
                    sweep.runs =
                        runs.ok_or(usage("--bench-n must be a whole number above zero"))?;
                }
                (name, values) => {
                    sweep.choices.push(Choice { name: name.into(), values: values.into() });
                }
            }
        }
        check_ending(sweep.output.as_ref(), &["json", "txt"])?;
        match sweep.choices.get(sweep.axis) {
            Some(axis) if !axis.values.is_empty() => Ok(Some(sweep)),
            _ => Err(usage("a sweep needs --bench-x, before an option that has values")),
        }
    }

    /// The x axis, and then the other options that have several values.
    fn varied(&self) -> impl Iterator<Item = (usize, &Choice)> {
        let others = self.choices.iter().enumerate();
        let others = others.filter(|&(at, choice)| at != self.axis && choice.values.len() > 1);
        std::iter::once((self.axis, &self.choices[self.axis])).chain(others)
    }

    /// For each case, which value each option has. The x axis changes fastest.
    fn picks(&self) -> Vec<Vec<usize>> {
        self.varied().fold(vec![vec![0; self.choices.len()]], |cases, (at, choice)| {
            let picks = (0..choice.values.len())
                .flat_map(|pick| cases.iter().map(move |case| (pick, case)));
            picks.map(|(pick, case)| [&case[..at], &[pick], &case[at + 1..]].concat()).collect()
        })
    }

    /// The command line of each case.
    pub fn cases(&self) -> Vec<Vec<String>> {
        let words = |picks: Vec<usize>| {
            let options = self.choices.iter().zip(picks);
            options
                .flat_map(|(choice, pick)| [Some(&choice.name), choice.values.get(pick)])
                .flatten()
                .cloned()
                .collect()
        };
        self.picks().into_iter().map(words).collect()
    }

    /// The title of each curve.
    fn curves(&self) -> Vec<String> {
        let title = |picks: &Vec<usize>| {
            let setting = |(at, choice): (usize, &Choice)| {
                format!("{}={}", &choice.name[1..], choice.values[picks[at]])
            };
            self.varied().skip(1).map(setting).collect::<Vec<_>>().join(",")
        };
        self.picks().iter().step_by(self.choices[self.axis].values.len()).map(title).collect()
    }

    /// `run` is given the number of a case.
    pub fn run(
        &self,
        words: &[String],
        run: impl Fn(usize) -> Result<Row, Failure>,
    ) -> Result<(), Failure> {
        let command = |words: &[String]| format!("sparsely bench {}", words.join(" "));
        let mut results = Vec::new();
        for (number, case) in self.cases().iter().enumerate() {
            let rows = (0..self.runs).map(|_| run(number)).collect::<Result<Vec<_>, _>>()?;
            let [legend, _] = rows[0].lines();
            let lines: Vec<_> = rows.iter().map(|row| row.lines()[1].clone()).collect();
            if self.prints_rows {
                writeln!(io::stdout(), "{legend}\n{}", lines.join("\n"))?;
            }
            let mut timing = json!({
                "time": spread(&rows, |row| row.msec),
                "flops": spread(&rows, |row| row.gflops),
                "bandwidth": spread(&rows, |row| row.gbytes),
            });
            if self.records_rows {
                (timing["raw_legend"], timing["raw_data"]) =
                    (legend.into(), lines.join("\n").into());
            }
            results.push(json!({ "cmdline": command(case), "timing": timing }));
        }
        let count = results.len();
        let record = json!({
            "sparsely version": env!("CARGO_PKG_VERSION"),
            "cmdline": command(words),
            "xargs": self.choices[self.axis].values,
            "yargs": self.curves(),
            "results": results,
        });
        let written = write_file(self.output.as_ref(), |output| writeln!(output, "{record:#}"));
        written.map_err(|error| FileError::from(error).in_file(&self.output))?;
        Ok(writeln!(io::stdout(), "// {count} cases are recorded in {}", self.output)?)
    }
}

/// The median, the least and the greatest, as strings, which is what upstream's plotting reads.
fn spread(rows: &[Row], figure: fn(&Row) -> f64) -> Json {
    let mut all: Vec<_> = rows.iter().map(figure).collect();
    all.sort_by(f64::total_cmp);
    let median = all[(all.len() - 1) / 2].midpoint(all[all.len() / 2]);
    json!([median, all[0], all[all.len() - 1]].map(|figure| figure.to_string()))
}
