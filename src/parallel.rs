//! Spreading independent work over the cores.
