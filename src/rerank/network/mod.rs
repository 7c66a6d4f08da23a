//! BERT's encoder in eight bits, on the calling thread. model/reranker/network.py trains it.

mod encoder;
mod floats;
mod kernels;
mod linear;

pub(super) use encoder::{Network, Shape};
pub(super) use kernels::PANEL;
pub(super) use linear::{Linear, quantise};
