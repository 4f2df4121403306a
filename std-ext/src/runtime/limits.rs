//! How much memory the machine, its cgroup and its rlimits allow this process.

use std::path::Path;

/// The tightest limit in bytes. Outside Linux, only a failed allocation is one.
pub(crate) fn of_process() -> u64 {
    of_system().min(of_cgroups(|path| std::fs::read_to_string(path).unwrap_or_default()))
}

#[cfg(target_os = "linux")]
fn of_system() -> u64 {
    let rlimits = [libc::RLIMIT_DATA, libc::RLIMIT_AS].map(|resource| {
        let mut limit = libc::rlimit64 { rlim_cur: u64::MAX, rlim_max: u64::MAX };
        // SAFETY: the call writes one `rlimit64`, or nothing.
        unsafe { libc::getrlimit64(resource, &mut limit) };
        limit.rlim_cur
    });
    // SAFETY: the call only returns a number. Its -1 for "unknown" becomes no limit.
    let ask = |name| unsafe { libc::sysconf(name) } as u64;
    let machine = ask(libc::_SC_PHYS_PAGES).saturating_mul(ask(libc::_SC_PAGESIZE));
    rlimits.into_iter().fold(machine, u64::min)
}

#[cfg(not(target_os = "linux"))]
fn of_system() -> u64 {
    u64::MAX
}

fn of_cgroups(read: impl Fn(&Path) -> String) -> u64 {
    let mut tightest = u64::MAX;
    for line in read(Path::new("/proc/self/cgroup")).lines() {
        let [_, controllers, group] = line.splitn(3, ':').collect::<Vec<_>>()[..] else { continue };
        // Version 1 mounts controllers that share a hierarchy under all their names together.
        let (mounts, file) = match controllers {
            "" => (&[""][..], "memory.max"),
            _ if controllers.split(',').any(|name| name == "memory") => {
                (&[controllers, "memory"][..], "memory.limit_in_bytes")
            }
            _ => continue,
        };
        // A group is bound by the limits of all the groups around it.
        for group in Path::new(group.trim_start_matches('/')).ancestors() {
            for mount in mounts {
                let limit = read(&Path::new("/sys/fs/cgroup").join(mount).join(group).join(file));
                tightest = tightest.min(limit.trim().parse().unwrap_or(u64::MAX));
            }
        }
    }
    tightest
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    fn limit(groups: &str, files: &[(&str, &str)]) -> u64 {
        super::of_cgroups(|path| match path.strip_prefix("/sys/fs/cgroup") {
            Ok(path) => {
                files.iter().find(|file| path == Path::new(file.0)).map_or("", |f| f.1).into()
            }
            Err(_) => groups.into(),
        })
    }

    #[test]
    fn the_tightest_group_holds() {
        let (inner, outer) = (("a/b/memory.max", "max\n"), ("a/memory.max", "4000\n"));
        assert_eq!(limit("0::/a/b\n", &[inner]), u64::MAX);
        assert_eq!(limit("0::/a/b\n", &[inner, outer]), 4000);
    }

    #[test]
    fn version_1_controllers_may_be_mounted_together() {
        for file in ["cpu,memory/a/memory.limit_in_bytes", "memory/a/memory.limit_in_bytes"] {
            assert_eq!(limit("5:pids:/a\n4:cpu,memory:/a\n", &[(file, "7000\n")]), 7000);
            assert_eq!(limit("4:cpu,cpuacct:/a\n", &[(file, "7000\n")]), u64::MAX);
        }
    }
}
