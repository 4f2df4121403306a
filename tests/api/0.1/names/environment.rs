use sparsely_core::env::{Environment, Variable};

use crate::Outcome;

fn methods(environment: impl Environment, name: &str) -> Outcome {
    let variable: Variable = name.parse()?;
    let _: (&str, &[u8]) = (environment.string(variable)?, environment.bytes(variable));
    let _: (bool, Option<bool>) = (environment.boolean(variable), environment.three_way(variable));
    environment.cache_key().to_string();
    Ok(())
}
