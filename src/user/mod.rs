//! What the user taught and imported.
