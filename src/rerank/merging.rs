//! Making a reranker file: BERT's weights, plus the adapter's, in eight bits.

use super::Reranker;
use super::network::{Linear, PANEL, Shape, quantise};
use super::question::MAX_SLOTS;
use crate::file::{Container, ContainerWriter, Kind};
use crate::progress::Progress;
use crate::{Error, Result};

/// Named arrays of weights, such as a safetensors file holds.
pub trait Tensors {
    /// The values of one, row by row, or `None` if there is none of that name.
    fn get(&self, name: &str) -> Option<Vec<f32>>;
}

fn misfit(name: &str) -> Error {
    Error::invalid(format!("the weights {name} are missing, or have the wrong size"))
}

/// A tensor of whole rows of `width`.
fn rows(tensors: &dyn Tensors, name: &str, width: usize) -> Result<Vec<f32>> {
    let fits = |values: &Vec<f32>| !values.is_empty() && values.len().is_multiple_of(width);
    tensors.get(name).filter(fits).ok_or_else(|| misfit(name))
}

fn add(sums: &mut [f32], values: &[f32]) {
    sums.iter_mut().zip(values.iter().cycle()).for_each(|(sum, value)| *sum += value);
}

struct Merger<'a> {
    base: &'a dyn Tensors,
    adapter: &'a dyn Tensors,
    file: ContainerWriter,
}

impl Merger<'_> {
    /// Writes the base's layers `sources`, stacked, plus the adapter's low-rank `adapted`.
    fn linear(&mut self, name: &str, sources: &[String], adapted: &str, inputs: u32) -> Result<()> {
        let inputs = inputs as usize;
        let (mut weights, mut bias) = (Vec::new(), Vec::new());
        for source in sources {
            weights.extend(rows(self.base, &format!("{source}.weight"), inputs)?);
            bias.extend(rows(self.base, &format!("{source}.bias"), PANEL)?);
        }
        let down = rows(self.adapter, &format!("{adapted}.down"), inputs)?;
        let (up, rank) = (rows(self.adapter, &format!("{adapted}.up"), 1)?, down.len() / inputs);
        if weights.len() != bias.len() * inputs || up.len() != bias.len() * rank {
            return Err(misfit(adapted));
        }
        for (row, up) in weights.chunks_exact_mut(inputs).zip(up.chunks_exact(rank)) {
            for (up, down) in up.iter().zip(down.chunks_exact(inputs)) {
                row.iter_mut().zip(down).for_each(|(weight, down)| *weight += up * down);
            }
        }
        Linear::write(&mut self.file, name, &weights, &bias);
        Ok(())
    }

    fn norm(&mut self, name: &str, source: &str, shift: &[f32]) -> Result<()> {
        let part = |part| rows(self.base, &format!("{source}.LayerNorm.{part}"), 1);
        let (gain, mut bias) = (part("gamma")?, part("beta")?);
        add(&mut bias, shift);
        self.file.add(&format!("{name}.gain"), &gain);
        self.file.add(&format!("{name}.bias"), &bias);
        Ok(())
    }

    fn layer(&mut self, index: u32, shape: Shape) -> Result<()> {
        let source = |part: &str| format!("bert.encoder.layer.{index}.{part}");
        let attend = ["attention.self.query", "attention.self.key", "attention.self.value"];
        for (name, parts, inputs) in [
            ("attend", &attend[..], shape.width),
            ("mix", &["attention.output.dense"], shape.width),
            ("expand", &["intermediate.dense"], shape.width),
            ("reduce", &["output.dense"], shape.inner_width),
        ] {
            let sources = Vec::from_iter(parts.iter().map(|part| source(part)));
            let name = format!("{index}.{name}");
            self.linear(&name, &sources, &format!("layers.{name}"), inputs)?;
        }
        self.norm(&format!("{index}.attention_norm"), &source("attention.output"), &[])?;
        self.norm(&format!("{index}.output_norm"), &source("output"), &[])
    }

    fn embeddings(&mut self, vocabulary: &str, width: usize) -> Result<()> {
        let table = |name| rows(self.base, &format!("bert.embeddings.{name}.weight"), width);
        let (words, biases) =
            (table("word_embeddings")?, rows(self.base, "cls.predictions.bias", 1)?);
        let tokens = vocabulary.split('\n').zip(words.chunks_exact(width)).zip(biases);
        let (mut names, mut values, mut scales, mut biases) = (vec![], vec![], vec![], vec![]);
        // Words are never split, so the pieces that would continue one are left out.
        for ((name, word), bias) in tokens.filter(|((name, _), _)| !name.starts_with("##")) {
            let (scale, word) = quantise(word);
            names.push(name);
            values.extend(word);
            scales.push(scale);
            biases.push(bias);
        }
        let mut positions = table("position_embeddings")?;
        positions.truncate(MAX_SLOTS * width);
        add(&mut positions, &table("token_type_embeddings")?[..width]);
        self.file.add("vocabulary", names.join("\n").as_bytes());
        self.file.add("words", &values);
        self.file.add("word_scales", &scales);
        self.file.add("word_biases", &biases);
        self.file.add("positions", &positions);
        self.norm("input_norm", "bert.embeddings", &[])
    }
}

/// Merges a BERT model, with the text of its `vocab.txt`, and an adapter into a reranker file.
/// `about` credits them.
pub fn merge(
    base: &dyn Tensors,
    vocabulary: &str,
    adapter: &dyn Tensors,
    about: &str,
    progress: &mut dyn Progress,
) -> Result<Container> {
    let size = |layer: u32, part| {
        base.get(&format!("bert.encoder.layer.{layer}.{part}.dense.bias")).map(|it| it.len() as u32)
    };
    let shape = Shape {
        layers: (0..).take_while(|&layer| size(layer, "output").is_some()).count() as u32,
        width: size(0, "output").unwrap_or(0),
        inner_width: size(0, "intermediate").unwrap_or(0),
    };
    if !shape.is_valid() {
        return Err(misfit("bert.encoder"));
    }
    let mut merger = Merger { base, adapter, file: ContainerWriter::default() };
    merger.file.add("about", about.as_bytes());
    merger.file.add("shape", &[shape]);
    merger.embeddings(vocabulary, shape.width as usize)?;
    for index in 0..shape.layers {
        progress.step("merging", index.into(), shape.layers.into())?;
        merger.layer(index, shape)?;
    }
    merger.linear("head", &["cls.predictions.transform.dense".into()], "head", shape.width)?;
    merger.norm("head_norm", "cls.predictions.transform", &rows(adapter, "shift", 1)?)?;
    for name in ["signals", "kinds", "mixing"] {
        merger.file.add(name, &rows(adapter, name, 1)?);
    }
    let file = merger.file.finish(Kind::Reranker)?;
    Reranker::of(&file).map_err(|_| Error::invalid("the adapter does not fit the model"))?;
    Ok(file)
}
