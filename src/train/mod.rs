//! Building models.
