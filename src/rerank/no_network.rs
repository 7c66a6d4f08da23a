//! What stands for the network in a build without the `reranker` feature. None can be made.

use super::question::Question;
use crate::file::Container;
use crate::{Error, ErrorKind, Result};

pub(super) enum Network {}

impl Network {
    pub fn check_support() -> Result<()> {
        Err(Error::new(ErrorKind::Unsupported, "this build of Yinzi has no reranker"))
    }

    pub fn load(_: &Container, _: usize) -> Result<Self> {
        Self::check_support().map(|()| unreachable!())
    }

    pub fn answer(&self, _: &Question) -> Vec<f32> {
        match *self {}
    }
}
