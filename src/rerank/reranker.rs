//! An opened reranker file.

use super::network::Network;
use super::question::{Question, Rival, Vocabulary};
use crate::file::{Container, Kind};
use crate::{Error, Result};
use bytemuck::{Pod, Zeroable};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Clauses of this many characters or more share a weight.
const LENGTH_CLASSES: usize = 5;

/// How the network's opinion joins the first pass's. model/reranker/calibrate.py fits it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Mixing {
    /// What a logit is worth in log10 units: without context and with it, by the clause's length.
    weights: [[f32; LENGTH_CLASSES]; 2],
    /// A best conversion that leads by more than this is not questioned.
    pub gate: f32,
    /// What the sum of both passes is multiplied by to give probabilities.
    pub sharpness: f32,
}

impl Mixing {
    pub fn weight(&self, has_context: bool, characters: usize) -> f32 {
        self.weights[usize::from(has_context)][characters.clamp(1, LENGTH_CLASSES) - 1]
    }

    fn is_valid(&self) -> bool {
        bytemuck::cast_slice(&[*self]).iter().all(|value: &f32| (0.0..=100.0).contains(value))
    }
}

pub(super) struct Parts {
    pub vocabulary: Vocabulary,
    pub network: Network,
    pub mixing: Mixing,
}

/// A second pass for [composers](crate::Composer::set_reranker). It never changes, a clone is
/// cheap, and any number of threads may use one at once.
#[derive(Clone)]
pub struct Reranker(pub(super) Arc<Parts>);

impl Reranker {
    /// Opens a file that `yinzi reranker fetch` wrote, and verifies its checksum.
    pub fn open(path: &Path) -> Result<Self> {
        Network::check_support()?;
        Self::of(&Container::open(path, Kind::Reranker)?).map_err(|error| error.in_file(path))
    }

    /// Like [`open`](Self::open), for a file's bytes, which are copied.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Network::check_support()?;
        Self::of(&Container::from_bytes(bytes, Kind::Reranker)?)
    }

    /// Where `yinzi reranker fetch` writes by default: `yinzi/reranker.yinzi` in the user's data
    /// folder. There may be no file there.
    pub fn default_path() -> Option<PathBuf> {
        let variable =
            |name| std::env::var_os(name).map(PathBuf::from).filter(|it| it.is_absolute());
        let folder = match std::env::consts::OS {
            "windows" => variable("LOCALAPPDATA"),
            "macos" => variable("HOME").map(|home| home.join("Library/Application Support")),
            _ => variable("XDG_DATA_HOME").or_else(|| Some(variable("HOME")?.join(".local/share"))),
        };
        Some(folder?.join("yinzi").join("reranker.yinzi"))
    }

    pub(super) fn of(file: &Container) -> Result<Self> {
        let vocabulary = Vocabulary::parse(&file.text("vocabulary")?)?;
        let network = Network::load(file, vocabulary.len())?;
        let mixing: Mixing = file.value("mixing")?;
        if !mixing.is_valid() {
            return Err(Error::corrupt("section mixing"));
        }
        Ok(Self(Arc::new(Parts { vocabulary, network, mixing })))
    }

    /// One pass of the network: for each of `rivals`, the sum of its logits where they differ.
    /// They read the same keys, and the best comes first. Of a long text only the end is read.
    #[doc(hidden)]
    pub fn logits(&self, context: &str, rivals: &[Rival]) -> Vec<f32> {
        let question = Question::new(&self.0.vocabulary, context, rivals);
        question.totals(&self.0.network.answer(&question))
    }
}
