//! The `--encoding` option of the commands that read text.
