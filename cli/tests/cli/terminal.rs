//! The progress bar, on a pseudo-terminal.

use std::fs::File;
use std::io::{Read, Write};
use std::os::fd::FromRawFd;
use std::process::{Child, Command};
use std::ptr::{null, null_mut};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use crate::{Folder, file};

const ERASE_LINE: &str = "\r\x1b[2K";

/// A command whose standard error is a terminal.
struct Watched {
    child: Child,
    drawn: Receiver<String>,
    screen: String,
}

impl Watched {
    fn start(mut command: Command) -> Self {
        let (mut ours, mut theirs) = (0, 0);
        let size = libc::winsize { ws_row: 24, ws_col: 80, ws_xpixel: 0, ws_ypixel: 0 };
        // SAFETY: the call gives two new descriptors, which nothing else owns.
        let [mut ours, theirs] = unsafe {
            assert_eq!(libc::openpty(&mut ours, &mut theirs, null_mut(), null(), &size), 0);
            // The copies are closed on exec, so that no other test's command keeps them open.
            [ours, theirs].map(|descriptor| File::from_raw_fd(descriptor).try_clone().unwrap())
        };
        let child =
            command.env("TERM", "xterm").env_remove("NO_COLOR").stderr(theirs).spawn().unwrap();
        let (sender, drawn) = channel();
        std::thread::spawn(move || {
            let mut bytes = [0; 4096];
            while let Ok(len @ 1..) = ours.read(&mut bytes) {
                _ = sender.send(String::from_utf8_lossy(&bytes[..len]).into_owned());
            }
        });
        Self { child, drawn, screen: String::new() }
    }

    /// Does `meanwhile` again and again until `text` has been drawn.
    fn wait_for(&mut self, text: &str, meanwhile: impl Fn(&mut Child)) {
        let start = Instant::now();
        while !self.screen.contains(text) {
            assert!(start.elapsed().as_secs() < 300, "no {text:?} in {:?}", self.screen);
            meanwhile(&mut self.child);
            self.screen.extend(self.drawn.recv_timeout(Duration::from_millis(20)));
        }
    }

    /// The exit status, and all that was drawn after the last line was erased.
    fn finish(mut self) -> (Option<i32>, String) {
        let status = self.child.wait_with_output().unwrap().status.code();
        self.screen.extend(self.drawn);
        (status, self.screen.rsplit_once(ERASE_LINE).expect("the bar was not erased").1.into())
    }
}

fn feed(child: &mut Child, text: &str) {
    child.stdin.as_ref().unwrap().write_all(text.as_bytes()).unwrap();
}

#[test]
fn slow_reading_shows_a_bar_that_is_gone_before_the_outcome() {
    for (last, status, left) in [("1 1 7\n", 0, ""), ("1 1 x\n", 1, "<stdin>:")] {
        let folder = Folder::with(&[]);
        let mut watched = Watched::start(folder.command("spmv -"));
        feed(&mut watched.child, &file("coordinate real general", "1 1 1\n"));
        watched.wait_for("B/s", |child| feed(child, &"% padding\n".repeat(1000)));
        assert!(watched.screen.contains("<stdin> "), "{:?}", watched.screen);
        feed(&mut watched.child, last);
        let (found, rest) = watched.finish();
        assert_eq!(found, Some(status));
        assert!(rest.starts_with(left) && rest.is_empty() == left.is_empty(), "{rest:?}");
    }
}

#[test]
fn slow_writing_shows_the_time() {
    let folder = Folder::with(&[]);
    let pipe = folder.0.path().join("slow.mtx");
    assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let mut watched = Watched::start(folder.command("convert springs.mtx slow.mtx"));
    watched.wait_for("writing slow.mtx, ", |_| ());
    assert!(std::fs::read_to_string(pipe).unwrap().starts_with("%%MatrixMarket"));
    assert_eq!(watched.finish(), (Some(0), String::new()));
}

#[test]
fn without_a_terminal_nothing_is_drawn() {
    let folder = Folder::with(&[]);
    let mut child = folder.command("check -").spawn().unwrap();
    feed(&mut child, &file("coordinate real general", "1 1 1\n"));
    std::thread::sleep(Duration::from_millis(600));
    feed(&mut child, "1 1 7\n");
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}
