//! `--help`.

use crate::Folder;

/// The help of the command that `words` name, and of every command below it.
fn pages(folder: &Folder, words: &str) -> Vec<(String, String)> {
    let help = folder.output(&format!("{words}--help"), "");
    let listed = help.lines().skip_while(|&line| line != "Commands:").skip(1);
    let names =
        listed.map_while(|line| line.split_whitespace().next()).filter(|&name| name != "help");
    let below: Vec<_> = names.flat_map(|name| pages(folder, &format!("{words}{name} "))).collect();
    [(words.into(), help)].into_iter().chain(below).collect()
}

#[test]
fn every_command_has_an_example() {
    let pages = pages(&Folder::with(&[]), "");
    assert!(pages.iter().any(|(words, _)| words == "gpu compile "));
    for (words, help) in pages {
        let examples = help.split_once("\nExample").unwrap_or_default().1;
        assert!(examples.contains(format!("sparsely {words}").trim_end()), "{words}has no example");
    }
}
