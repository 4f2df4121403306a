//! Shows warnings, and on a terminal the progress of long files.

use std::io::IsTerminal;
use std::path::PathBuf;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use sparsely_std::Report;

use crate::failure::{Printable, say};

/// Work that ends sooner than this shows no bar.
const PATIENCE: Duration = Duration::from_millis(400);

/// The reports about one file. Its bar goes away with it.
pub struct Reporter {
    name: String,
    shows_bar_from: Option<Instant>,
    bar: OnceLock<ProgressBar>,
}

impl Reporter {
    pub fn new(path: PathBuf) -> Self {
        Self {
            name: Printable(path.as_os_str().as_encoded_bytes()).to_string(),
            shows_bar_from: std::io::stderr().is_terminal().then(|| Instant::now() + PATIENCE),
            bar: OnceLock::new(),
        }
    }

    pub fn show(&self, report: Report<'_>) {
        match report {
            Report::Warning(warning) => {
                let text = warning.to_string();
                let has_place = text.starts_with(|first: char| first.is_ascii_digit());
                self.say(&format!(
                    "{}:{}{text} (warning)",
                    self.name,
                    if has_place { "" } else { " " }
                ));
            }
            Report::Diagnostic(text) => self.say(&text.to_string()),
            Report::Progress { done, total }
                if self.shows_bar_from.is_some_and(|from| Instant::now() > from) =>
            {
                self.bar.get_or_init(|| self.new_bar(total)).set_position(done);
            }
            _ => {}
        }
    }

    fn say(&self, text: &str) {
        self.bar.get().map_or_else(|| say(&text), |bar| bar.suspend(|| say(&text)));
    }

    fn new_bar(&self, total: Option<u64>) -> ProgressBar {
        let (bar, template) = match total {
            Some(total) => {
                (ProgressBar::new(total), "{msg} {wide_bar} {bytes}/{total_bytes}, {eta} left")
            }
            None => (ProgressBar::no_length(), "{msg} {bytes}, {bytes_per_sec}"),
        };
        let style =
            ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
        bar.with_style(style).with_message(self.name.clone()).with_finish(ProgressFinish::AndClear)
    }
}
