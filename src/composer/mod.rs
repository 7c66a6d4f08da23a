//! The state of typing.
