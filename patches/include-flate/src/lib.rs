//! The one form of `include-flate`'s macro that `jieba-rs` uses.

/// Embeds a text file of the calling crate, uncompressed.
#[macro_export]
macro_rules! flate {
    (static $name:ident: str from $path:literal $(with $compression:ident)?) => {
        static $name: &str = include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/", $path));
    };
}
