//! Safe owning types over the drivers.

mod buffer;
mod context;
mod device;
mod launch;
mod stream;

pub use buffer::Buffer;
pub(crate) use buffer::Span;
pub use device::{Device, DeviceInfo};
pub(crate) use launch::{Argument, Arguments, Factor, Function};
pub use stream::{Event, Stream};
