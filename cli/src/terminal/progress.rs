//! Shows warnings, and on a terminal the progress of long work.

use std::io::{self, IsTerminal};
use std::path::Path;
use std::sync::OnceLock;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use sparsely_std::Report;

use super::text::{Printable, say};

/// Work that ends sooner than this shows no bar.
const BAR_DELAY: Duration = Duration::from_millis(400);

/// The reports about one file. Its bar goes away with it.
pub struct Reporter {
    name: String,
    /// Whether a bar would be seen, and would not be drawn over what the user types.
    may_draw: bool,
    first_progress: OnceLock<Instant>,
    bar: OnceLock<ProgressBar>,
}

impl Reporter {
    pub fn new(name: &Path, is_typed: bool) -> Self {
        Self {
            name: Printable::path(name).to_string(),
            may_draw: io::stderr().is_terminal() && !is_typed,
            first_progress: OnceLock::new(),
            bar: OnceLock::new(),
        }
    }

    pub fn show(&self, report: Report<'_>) {
        match report {
            Report::Warning(warning) => {
                let text = Printable(warning.to_string().as_bytes()).to_string();
                let has_place = text.starts_with(|first: char| first.is_ascii_digit());
                let gap = if has_place { "" } else { " " };
                self.say(&format!("{}:{gap}{text} (warning)", self.name));
            }
            Report::Diagnostic(text) => self.say(&text.to_string()),
            Report::Progress { done, total, .. } if self.may_draw => self.advance(done, total),
            _ => {}
        }
    }

    fn say(&self, text: &str) {
        self.bar.get().map_or_else(|| say(&text), |bar| bar.suspend(|| say(&text)));
    }

    fn advance(&self, done: u64, total: Option<u64>) {
        if self.first_progress.get_or_init(Instant::now).elapsed() < BAR_DELAY {
            return;
        }
        let start = || {
            let template = match total {
                Some(_) => "{msg} {wide_bar} {bytes}/{total_bytes}, {eta} left",
                None => "{msg} {bytes}, {bytes_per_sec}",
            };
            let bar = new_bar(self.name.clone(), total, template).with_position(done);
            // What was read before the bar appeared must not count as read in an instant.
            bar.reset_eta();
            bar
        };
        self.bar.get_or_init(start).set_position(done);
    }
}

/// A bar that fills as a residual falls to its tolerance, digit by digit.
pub struct Convergence {
    /// Nothing is drawn without a terminal.
    start: Option<Instant>,
    /// The largest residual so far, which is where the bar starts.
    largest: f64,
    bar: Option<ProgressBar>,
}

impl Convergence {
    const STEPS: f64 = 1000.0;

    pub fn new() -> Self {
        Self { start: io::stderr().is_terminal().then(Instant::now), largest: 0.0, bar: None }
    }

    pub fn show(&mut self, iterations: usize, residual: f64, tolerance: f64) {
        self.largest = self.largest.max(residual);
        if self.start.is_none_or(|start| start.elapsed() < BAR_DELAY) {
            return;
        }
        let first = || new_bar(String::new(), Some(Self::STEPS as u64), "solving {wide_bar} {msg}");
        let bar = self.bar.get_or_insert_with(first);
        let part = (self.largest / residual).ln() / (self.largest / tolerance).ln();
        bar.set_position((part * Self::STEPS) as u64);
        bar.set_message(format!(
            "iteration {iterations}, residual {residual:.1e} of {tolerance:.1e}"
        ));
    }
}

/// A bar that counts to `total`.
pub fn counter(title: String, total: usize) -> ProgressBar {
    new_bar(title, Some(total as u64), "{msg} {wide_bar} {pos}/{len}")
}

/// Does `write`, which cannot tell how far it is, and shows for how long it has been going on.
pub fn while_writing<R>(path: &Path, write: impl FnOnce() -> R) -> R {
    let _timer = io::stderr().is_terminal().then(|| Timer::start(path));
    write()
}

/// A thread that draws the time since its start, until this is dropped.
struct Timer(Option<(mpsc::Sender<()>, thread::JoinHandle<()>)>);

impl Timer {
    fn start(path: &Path) -> Self {
        let (title, (stop, stopped)) =
            (format!("writing {}", Printable::path(path)), mpsc::channel());
        let draw = move || {
            let (start, mut bar) = (Instant::now(), None);
            while stopped.recv_timeout(BAR_DELAY) == Err(RecvTimeoutError::Timeout) {
                let first = || {
                    new_bar(title.clone(), None, "{msg}, {elapsed}").with_elapsed(start.elapsed())
                };
                bar.get_or_insert_with(first).tick();
            }
        };
        Self(thread::Builder::new().spawn(draw).ok().map(|thread| (stop, thread)))
    }
}

impl Drop for Timer {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.0.take() {
            drop(stop);
            _ = thread.join();
        }
    }
}

fn new_bar(title: String, total: Option<u64>, template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("the templates are valid");
    let bar = total.map_or_else(ProgressBar::no_length, ProgressBar::new);
    bar.with_style(style).with_message(title).with_finish(ProgressFinish::AndClear)
}
