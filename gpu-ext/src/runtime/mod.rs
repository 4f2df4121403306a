//! Safe owning types over the drivers.

mod buffer;
mod context;
mod device;
mod launch;
mod order;
mod pivots;
mod stream;

pub use buffer::Buffer;
pub(crate) use buffer::{Run, Span};
pub use context::DeviceInfo;
pub use device::Device;
pub(crate) use launch::{Argument, Arguments, Function, ScalarArgument};
pub(crate) use pivots::{Fault, PivotStatus};
pub use stream::{Event, Stream};
