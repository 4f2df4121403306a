//! Prints on the host what the two firmwares should print.

use demo::uart::Uart;
use solvers::{Report, heat, predictive};

fn main() {
    let report: Report = |name, numbers| println!("{name}: {numbers:?}");
    predictive::run(&mut { predictive::Memory::EMPTY }, report).expect("a tick has failed");
    heat::run(Uart::new(heat::TRAFFIC), &mut { heat::Memory::EMPTY }, report);
}
