//! Safe owning types over the drivers.

mod buffer;
mod context;
mod device;
mod launch;
mod order;
mod outcome;
mod stream;

pub use buffer::Buffer;
pub(crate) use buffer::Span;
pub use device::{Device, DeviceInfo};
pub(crate) use launch::{Argument, Arguments, Factor, Function};
pub(crate) use outcome::{Fault, Outcome, Run};
pub use stream::{Event, Stream};
