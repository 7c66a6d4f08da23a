//! The `--encoding` option of the commands that read text.

use yinzi::Encoding;
use yinzi::internal::encoding_named;

#[derive(Clone, Copy, clap::Args)]
pub struct EncodingArgs {
    /// The encoding of the text that is read: gbk, big5, utf-16le… A byte-order mark overrides it
    /// [default: utf-8]
    #[arg(long, value_name = "NAME", value_parser = encoding_named)]
    pub encoding: Option<&'static Encoding>,
}
