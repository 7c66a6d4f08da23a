//! The lattice, its search and its features.
