//! How much memory the machine, its cgroup and its rlimits allow this process.

use std::fs::read_to_string;
use std::path::Path;

/// The tightest limit in bytes. Where `/proc` is absent, only a failed allocation is one.
pub(crate) fn of_process() -> u64 {
    tightest(|path| read_to_string(path).unwrap_or_default())
}

fn tightest(read: impl Fn(&Path) -> String) -> u64 {
    let machine = number_after(&read(Path::new("/proc/meminfo")), "MemTotal:").map(|kib| kib << 10);
    let rlimits = read(Path::new("/proc/self/limits"));
    let mut limits = vec![machine];
    limits.extend(["Max data size", "Max address space"].map(|name| number_after(&rlimits, name)));

    for line in read(Path::new("/proc/self/cgroup")).lines() {
        let (root, file, group) = match line.splitn(3, ':').collect::<Vec<_>>()[..] {
            [_, "", group] => ("/sys/fs/cgroup", "memory.max", group),
            [_, "memory", group] => ("/sys/fs/cgroup/memory", "memory.limit_in_bytes", group),
            _ => continue,
        };
        // A group is bound by the limits of all the groups around it.
        let groups = Path::new(group.trim_start_matches('/')).ancestors();
        let paths = groups.map(|group| Path::new(root).join(group).join(file));
        limits.extend(paths.map(|path| number_after(&read(&path), "")));
    }
    limits.into_iter().flatten().min().unwrap_or(u64::MAX)
}

fn number_after(text: &str, label: &str) -> Option<u64> {
    text.lines().find_map(|line| line.strip_prefix(label))?.split_whitespace().next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    fn tightest(files: &[(&str, &str)]) -> u64 {
        super::tightest(|path| {
            let file = files.iter().find(|(name, _)| path.to_str() == Some(name));
            file.map_or("", |(_, text)| text).into()
        })
    }

    #[test]
    fn the_tightest_limit_holds() {
        let machine = ("/proc/meminfo", "MemTotal:   8 kB\nMemFree: 1 kB\n");
        let rlimit = ("/proc/self/limits", "Max data size  5000  unlimited  bytes\n");
        let group = ("/proc/self/cgroup", "0::/outer/inner\n");
        let inner = ("/sys/fs/cgroup/outer/inner/memory.max", "max\n");
        let outer = ("/sys/fs/cgroup/outer/memory.max", "4000\n");
        assert_eq!(tightest(&[]), u64::MAX);
        assert_eq!(tightest(&[machine, group, inner]), 8192);
        assert_eq!(tightest(&[machine, rlimit]), 5000);
        assert_eq!(tightest(&[machine, rlimit, group, inner, outer]), 4000);
    }
}
