//! Descriptors, variables and the recipes of the generators.

use sparsely_core::SparseFormat;
use sparsely_core::descriptor::{Operation, SpmmAlgorithm};
use sparsely_core::env::{Environment, Variable, as_boolean};
use sparsely_core::generate::Generator;

use crate::{any, keep};

pub fn all() {
    // One macro makes all the descriptors.
    let text = any::<&str>;
    keep!(
        text().parse::<Operation>(),
        text().parse::<SpmmAlgorithm>(),
        text().parse::<SparseFormat>()
    );
    keep!(Operation::from_number(any()), any::<SpmmAlgorithm>().as_str());

    let (environment, variable) = (any::<&[(&[u8], &[u8])]>(), any::<Variable>());
    keep!(environment.string(any()), environment.boolean(any()), environment.checked(any()));
    keep!(variable.check(any()), variable.name(), variable.class(), variable.effect());
    keep!(text().parse::<Variable>(), Variable::near_miss(any()), as_boolean(any()));

    keep!(Generator::laplace_2d(any(), any()), Generator::laplace_3d(any(), any(), any()));
    keep!(Generator::random(any(), any()), any::<&Generator>().count());
}
