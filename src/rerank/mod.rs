//! The optional second pass: a BERT network reads the rival conversions at once, and says which
//! characters fit. docs/reranker.md describes it.

#[cfg(feature = "reranker")]
mod merging;
#[cfg(feature = "reranker")]
mod network;
#[cfg(not(feature = "reranker"))]
#[path = "no_network.rs"]
mod network;
mod pass;
mod question;
mod reranker;
mod verdict;

#[cfg(feature = "reranker")]
pub use merging::{Tensors, merge};
pub(crate) use pass::SecondPass;
pub use question::Rival;
pub use reranker::Reranker;
