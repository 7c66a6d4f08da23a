//! The `yinzi` command.

fn main() {}
