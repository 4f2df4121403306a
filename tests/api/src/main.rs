//! Prints the public items of the crate that a file of rustdoc's JSON describes, one to a line.

use std::collections::BTreeMap;
use std::error::Error;

/// The auto traits that a release promises. The others are unstable, or follow from these.
const PROMISED: [&str; 2] = ["core::marker::Send for", "core::marker::Sync for"];

fn main() -> Result<(), Box<dyn Error>> {
    let json = std::env::args_os().nth(1).ok_or("usage: sparsely-api-lister JSON")?;
    let lines = |omit_auto_traits, omit_derived| {
        let builder = public_api::Builder::from_rustdoc_json(&json).omit_blanket_impls(true);
        let builder = builder.omit_auto_trait_impls(omit_auto_traits);
        let api = builder.omit_auto_derived_impls(omit_derived).build()?;
        Ok::<_, public_api::Error>(Vec::from_iter(api.items().map(ToString::to_string)))
    };

    // The traits that a type derives or has automatically take one line, without their methods.
    let (written, derived) = (lines(true, true)?, lines(true, false)?);
    let automatic = lines(false, true)?;
    let automatic = automatic.iter().filter(|line| PROMISED.iter().any(|name| line.contains(name)));
    let mut traits = BTreeMap::<_, Vec<_>>::new();
    for line in derived.iter().filter(|line| !written.contains(line)).chain(automatic) {
        if let Some((implemented, rest)) = line.split_once(" for ") {
            let owner = rest.split(" where ").next().unwrap_or(rest);
            let path = implemented.rsplit(' ').next().unwrap_or(implemented);
            let name = path.rsplit("::").next().unwrap_or(path);
            let sign = if path.starts_with('!') { "!" } else { "" };
            if name != "StructuralPartialEq" {
                traits.entry(owner).or_default().push(format!("{sign}{name}"));
            }
        }
    }
    written.iter().for_each(|line| println!("{line}"));
    for (owner, mut names) in traits {
        names.sort();
        names.dedup();
        println!("{owner}: {}", names.join(" + "));
    }
    Ok(())
}
