//! Simplified and Traditional characters. The search works in Simplified ones, and its words are
//! converted when they are shown.

mod forms;
mod opencc;

pub use forms::{Contexts, Forms, Place, feature_key};
pub use opencc::{Script, check_traditional, to_simplified, to_traditional};
