//! Cutting rows into tasks of about equal work.

use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::runtime::pool::{Pool, lock};

/// Work that takes some tens of microseconds, in entries: enough to be worth another thread.
pub(crate) const TASK_SIZE: usize = 1 << 15;

/// Cuts `0..rows` into ranges of at most `share` work, or of one row. `before(row)` is the work of
/// all the rows before `row`.
pub(crate) fn cut(rows: usize, share: usize, before: impl Fn(usize) -> usize) -> Vec<Range<usize>> {
    let (mut ranges, mut start) = (Vec::new(), 0);
    while start < rows {
        let limit = before(start).saturating_add(share);
        let (mut end, mut most) = (start + 1, rows);
        while end < most {
            let tried = most - (most - end) / 2;
            if before(tried) <= limit { end = tried } else { most = tried - 1 }
        }
        ranges.push(start..end);
        start = end;
    }
    ranges
}

/// Takes the first `len` elements off `rest`, or all if there are fewer.
pub(crate) fn take_front<'a, T>(rest: &mut &'a mut [T], len: usize) -> &'a mut [T] {
    rest.split_off_mut(..len.min(rest.len())).unwrap_or_default()
}

/// Calls `work` on every item, on at most one thread for each of `scratches`.
pub(crate) fn for_each_with<S: Send, I: Iterator + Send>(
    pool: &Pool,
    scratches: &mut [S],
    items: I,
    work: impl Fn(&mut S, I::Item) + Sync,
) {
    let items = Mutex::new(items);
    pool.for_each(scratches.iter_mut(), |scratch| {
        std::iter::from_fn(|| lock(&items).next()).for_each(|item| work(scratch, item));
    });
}

/// The threads worth giving scratch for `tasks` tasks. One task does not even count the cores.
pub(crate) fn workers(pool: &Pool, tasks: usize) -> usize {
    if tasks > 1 { tasks.min(pool.threads()) } else { 1 }
}

/// Waits for a task that is running on another thread.
pub(crate) fn wait_until(is_done: impl Fn() -> bool) {
    let mut spins = 0_u32;
    while !is_done() {
        // The thread that is waited for may have lost its core.
        if spins < 1000 {
            std::hint::spin_loop();
        } else {
            std::thread::yield_now();
        }
        spins = spins.saturating_add(1);
    }
}

/// Puts one step of each task in the order in which the tasks were handed out.
#[derive(Default)]
pub(crate) struct Turns(AtomicUsize);

impl Turns {
    /// The turn of the task with this `number`. Every earlier task must have one too.
    pub(crate) fn of(&self, number: usize) -> Turn<'_> {
        Turn { turns: self, number }
    }
}

/// It passes to the next task when it is dropped, so that a panic leaves no thread waiting.
pub(crate) struct Turn<'a> {
    turns: &'a Turns,
    number: usize,
}

impl Turn<'_> {
    pub(crate) fn wait(&self) {
        wait_until(|| self.turns.0.load(Ordering::Acquire) == self.number);
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        self.wait();
        self.turns.0.store(self.number + 1, Ordering::Release);
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn shares_are_as_large_as_the_limit_allows() {
        let before = [0, 3, 3, 5, 20, 21, 22, 26];
        assert_eq!(super::cut(7, 5, |row| before[row]), [0..3, 3..4, 4..6, 6..7]);
        assert_eq!(super::cut(0, 5, |row| before[row]), []);
    }
}
