//! Failing with an error, rather than an abort, when memory is short.
