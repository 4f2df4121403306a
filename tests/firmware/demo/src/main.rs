//! Prints on the host what the firmware should print.

use demo::{Failure, Memory};

fn main() -> Result<(), Failure> {
    let mut memory = Memory::EMPTY;
    demo::run(&mut memory, |name, numbers| println!("{name}: {numbers:?}"))
}
