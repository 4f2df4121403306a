//! What text formats share: words and lines, and numbers in both directions.

mod convert;
mod decimal;
mod numeral;
mod print;
mod token;

pub use convert::{NumberFault, read_index, read_natural, read_part};
pub(crate) use convert::{read_value, read_whole};
pub use print::{Digits, EIGHT_DIGITS, LINE_BYTES, Line};
pub(crate) use token::spells;
pub use token::{Place, Token, Tokenizer, is_blank};
