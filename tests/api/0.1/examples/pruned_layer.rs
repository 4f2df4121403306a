//! A neural network's layer, pruned and then run in storage of a fixed size, as firmware would.
//! Only the printing needs `std`.
//!
//! ```sh
//! cargo run -p sparsely-core --example pruned_layer
//! ```

use sparsely_core::descriptor::{Operation, Order};
use sparsely_core::{Conversion, CsrFixed, Dense, DensePattern, Error, spmv};

const INPUTS: usize = 64;
const OUTPUTS: usize = 16;
/// The most weights that may survive pruning.
const CAPACITY: usize = 160;
/// Smaller weights are dropped.
const THRESHOLD: f32 = 0.05;

struct Layer {
    weights: CsrFixed<f32, u16, { OUTPUTS + 1 }, CAPACITY>,
    bias: [f32; OUTPUTS],
}

impl Layer {
    /// Fails with the capacity that it would take, if too many weights survive.
    fn pruned(weights: &[f32; OUTPUTS * INPUTS], bias: [f32; OUTPUTS]) -> Result<Self, Error> {
        let kept = weights.map(|weight| if weight.abs() < THRESHOLD { 0.0 } else { weight });
        let dense = Dense::new(DensePattern::new((OUTPUTS, INPUTS), Order::Row)?, kept)?;
        let (arrays, values) = Default::default();
        Ok(Self { weights: Conversion::new().convert_in(&dense, arrays, values, &mut [])?, bias })
    }

    /// `max(0, W input + bias)`.
    fn forward(&self, input: &[f32; INPUTS]) -> Result<[f32; OUTPUTS], Error> {
        let mut output = self.bias;
        spmv(Operation::None, 1.0, &self.weights, input, 1.0, &mut output)?;
        Ok(output.map(|sum| sum.max(0.0)))
    }
}

fn main() -> Result<(), Error> {
    // Each output looks at its own neighbourhood of the input, and hardly at the rest.
    let weights = std::array::from_fn(|at| {
        let distance = (at % INPUTS) as f32 - (at / INPUTS * INPUTS / OUTPUTS) as f32;
        (0.7 * distance).cos() / (1.0 + distance * distance)
    });
    let (layer, input) = (
        Layer::pruned(&weights, [0.1; OUTPUTS])?,
        std::array::from_fn(|at| (at as f32 / 5.0).sin()),
    );
    let output = layer.forward(&input)?;

    let unpruned =
        weights.chunks(INPUTS).map(|row| row.iter().zip(input).map(|(w, x)| w * x).sum::<f32>());
    let errors = unpruned.zip(output).map(|(sum, found)| ((sum + 0.1).max(0.0) - found).abs());
    let largest_error = errors.fold(0.0, f32::max);
    println!("kept {} of {} weights", layer.weights.values().len(), weights.len());
    println!(
        "the layer takes {} bytes, and the dense weights {}",
        size_of::<Layer>(),
        size_of_val(&weights)
    );
    println!("pruning moves an output by at most {largest_error:.3}");
    assert!(largest_error < 0.25);
    Ok(())
}

#[test]
fn runs() {
    main().unwrap();
}
