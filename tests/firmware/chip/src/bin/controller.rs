//! A small whole program: a controller that holds each cell of a plate at one temperature.
//!
//! Its gains have the pattern of a matrix in flash, and get new values on every tick.

#![no_std]
#![no_main]

use demo::plate::{PLATE, PLATE_ROWS as CELLS, PLATE_SLOTS};
use sparsely_core::descriptor::Operation;
use sparsely_core::{Error, Matrix, spmv};

const TARGET: f32 = 40.0;
const TICKS: u16 = 80;

/// Gives the temperatures after the last tick.
fn control() -> Result<[f32; CELLS], Error> {
    let mut gains = Matrix::new(*PLATE.pattern(), [0.0; PLATE_SLOTS])?;
    let (mut temperatures, mut heating) = ([20.0; CELLS], [0.0; CELLS]);
    for tick in 0..TICKS {
        // Starting gently keeps the plate from overshooting.
        let boldness = (0.02 * f32::from(tick)).min(0.2);
        for (gain, conductance) in gains.values_mut().iter_mut().zip(PLATE.values()) {
            *gain = boldness * conductance;
        }
        let errors = temperatures.map(|temperature| TARGET - temperature);
        spmv(Operation::None, 1.0, &gains, &errors, 1.0, &mut heating)?;
        simulate(&mut temperatures, heating)?;
    }
    Ok(temperatures)
}

/// Stands in for the heaters, the plate and the sensors, for the time of one tick.
fn simulate(temperatures: &mut [f32; CELLS], mut inflow: [f32; CELLS]) -> Result<(), Error> {
    spmv(Operation::None, -1.0, &PLATE, temperatures, 1.0, &mut inflow)?;
    temperatures.iter_mut().zip(inflow).for_each(|(cell, inflow)| *cell += 0.2 * inflow);
    Ok(())
}

#[cortex_m_rt::entry]
fn main() -> ! {
    let is_settled = |cell: &f32| (cell - TARGET).abs() < 0.01;
    chip::exit(control().is_ok_and(|temperatures| temperatures.iter().all(is_settled)))
}
