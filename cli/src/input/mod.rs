//! From names and flags to open files, and the settings that a command runs with.

mod assign;
mod context;
mod flag;
mod flags;
mod operand;
mod source;

pub use assign::open_operands;
pub use context::Context;
pub use flag::SourceKind;
pub use flags::ReadFlags;
pub use operand::Operand;
pub use source::{check_one_stdin, display_name, is_stdio, open_reader};
