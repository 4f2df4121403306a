//! What firmware uses: `embedded-io`, quantised products and defmt.

mod io;
mod link;
mod quantised;

use sparsely_core::{SparseFormat, binary, descriptor, env, io_0_7, mtx, tns};

// What these print as is checked on a chip, where there is a logger.
const _: () = {
    const fn has_format<T: defmt::Format>() {}
    has_format::<(descriptor::Operation, descriptor::InvalidDescriptor, SparseFormat)>();
    has_format::<(mtx::Header, mtx::Event<'_, f32>, mtx::Error, mtx::WriteError<u8>)>();
    has_format::<(binary::Record, binary::Error, binary::WriteError<u8>, tns::Event<'_, i8>)>();
    has_format::<(sparsely_core::Error, io_0_7::ReadError<u8>)>();
    has_format::<(env::InvalidValue, env::UnknownVariable)>();
};
