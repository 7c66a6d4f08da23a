//! What connects a composer to a reranker.

use super::{Composer, Stale};
use crate::Result;
use crate::rerank::Reranker;

impl Composer {
    /// Sets the reranker that reorders the whole conversions, or takes it away.
    ///
    /// ```no_run
    /// # let mut composer = yinzi::Composer::new(&yinzi::Model::open("model.yinzi".as_ref())?);
    /// let reranker = yinzi::Reranker::open("reranker.yinzi".as_ref())?;
    /// composer.set_reranker(Some(&reranker));
    /// # Ok::<(), yinzi::Error>(())
    /// ```
    pub fn set_reranker(&mut self, reranker: Option<&Reranker>) {
        self.setting.reranker = reranker.cloned();
        self.invalidate(Stale::Context);
    }

    /// What the reranker added to the score of the whole conversion at `index`, in log10 units.
    pub fn reranker_share(&mut self, index: usize) -> Result<f32> {
        self.existing_candidate(index)?;
        let Some(reranker) = &self.setting.reranker else { return Ok(0.0) };
        let scorer = self.setting.scorer();
        let steps = self.candidates.listed()[index].arcs().iter().map(|arc| arc.step);
        Ok(steps.map(self.second_pass.bonuses(reranker, &scorer, self.search.lattice())).sum())
    }

    pub(super) fn compute_marginals(&mut self) {
        let scorer = self.setting.scorer();
        let (lattice, marginals) = (&mut self.search.lattice, &mut self.marginals);
        match &self.setting.reranker {
            Some(reranker) => self.second_pass.marginals(reranker, &scorer, lattice, marginals),
            None => drop(marginals.compute(&scorer, lattice)),
        }
    }
}
