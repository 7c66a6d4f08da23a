//! The `--encoding` option of the commands that read text.

use std::io::{self, IsTerminal};
use std::path::Path;
use yinzi::Encoding;
use yinzi::internal::{Lines, encoding_named};

#[derive(Clone, Copy, clap::Args)]
pub struct EncodingArgs {
    /// The encoding of the text that is read: gbk, big5, utf-16le… A byte-order mark overrides it
    /// [default: utf-8]
    #[arg(long, value_name = "NAME", value_parser = encoding_named)]
    pub encoding: Option<&'static Encoding>,
}

/// The lines of standard input. Someone who names the encoding of a file still types in that of the
/// terminal, so `encoding` is only for a pipe or a file.
pub fn standard_input(encoding: Option<&'static Encoding>) -> yinzi::Result<Lines<'static>> {
    let encoding = encoding.filter(|_| !io::stdin().is_terminal());
    Lines::new(io::stdin(), Path::new("standard input"), encoding)
}
