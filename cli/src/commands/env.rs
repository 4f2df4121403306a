//! `sparsely env`.

use std::io::{self, Write};

use clap::Args;
use serde_json::json;
use sparsely_std::env::{Class, Environment, ProcessEnvironment, Variable};
use sparsely_std::{Settings, SettingsError};

use crate::failure::Failure;
use crate::terminal::Printable;

/// Lists every environment variable that is recognised, with its class, value and effect
#[derive(Args)]
#[command(after_help = "Example:\n  SPARSELY_THREADS=2 sparsely env --json")]
pub struct Env {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

fn effect(variable: Variable) -> &'static str {
    variable.effect().unwrap_or("Only enters the cache key.")
}

/// Why the value of `variable` cannot be used, if it cannot.
fn problem(env: &ProcessEnvironment, variable: Variable) -> Option<String> {
    let value = env.bytes(variable);
    if let Err(error) = variable.check(value) {
        return Some(error.to_string());
    }
    let alone = [(variable.name(), value)];
    Settings::from_env(&alone).err().as_ref().map(SettingsError::to_string)
}

fn warnings(env: &ProcessEnvironment) -> Vec<String> {
    let misses = env.near_misses().map(|(name, meant)| {
        format!("{} is not recognised; the nearest is {meant}", Printable(name.as_encoded_bytes()))
    });
    Variable::ALL.iter().filter_map(|&variable| problem(env, variable)).chain(misses).collect()
}

impl Env {
    pub fn run(self) -> Result<(), Failure> {
        let (env, out) = (ProcessEnvironment::capture(), &mut io::stdout().lock());
        Ok(if self.json { print_json(&env, out) } else { print_table(&env, out) }?)
    }
}

fn print_json(env: &ProcessEnvironment, out: &mut impl Write) -> io::Result<()> {
    let describe = |&variable: &Variable| {
        let value = Some(env.bytes(variable)).filter(|value| !value.is_empty());
        json!({
            "name": variable.name(),
            "class": variable.class().to_string(),
            "value": value.map(String::from_utf8_lossy),
            "effect": effect(variable),
            "key_only": variable.effect().is_none(),
            "problem": problem(env, variable),
        })
    };
    let variables: Vec<_> = Variable::ALL.iter().map(describe).collect();
    let key = env.cache_key().to_string();
    writeln!(
        out,
        "{}",
        json!({ "cache_key": key, "variables": variables, "warnings": warnings(env) })
    )
}

fn print_table(env: &ProcessEnvironment, out: &mut impl Write) -> io::Result<()> {
    let mut variables = Variable::ALL.to_vec();
    variables.sort_by_key(|v| (v.class() != Class::Neutral, v.effect().is_none()));
    let value = |variable| match env.bytes(variable) {
        b"" => "-".into(),
        value => Printable(value).to_string(),
    };
    let name_width = variables.iter().map(|variable| variable.name().len()).max().unwrap_or(0);
    let width = variables.iter().map(|&variable| value(variable).len()).fold(5, usize::max).min(30);

    writeln!(out, "{:name_width$}  {:12}  {:width$}  effect", "name", "class", "value")?;
    for variable in variables {
        let (class, value, effect) = (variable.class(), value(variable), effect(variable));
        writeln!(out, "{variable:name_width$}  {class:12}  {value:width$}  {effect}")?;
    }
    let key = env.cache_key().to_string();
    writeln!(out, "\ncache key: {}", if key.is_empty() { "(empty)" } else { &key })?;
    warnings(env).iter().try_for_each(|warning| writeln!(out, "warning: {warning}"))
}
