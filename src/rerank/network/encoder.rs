//! The forward pass: from a question's slots to its choices' logits.

use super::floats::{Attention, HEAD_WIDTH, Norm, section};
use super::linear::Linear;
use crate::file::{Array, Container};
use crate::rerank::question::{KINDS, MAX_SLOTS, Question, SIGNALS, Token};
use crate::{Error, Result};
use bytemuck::{Pod, Zeroable};
use rten_simd::{SimdOp, SimdUnaryOp};
use rten_vecmath::Gelu;

/// Far above BERT's sizes, and low enough that no sum of products overflows.
const MAX_WIDTH: u32 = 1 << 14;
const MAX_LAYERS: u32 = 64;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Shape {
    pub layers: u32,
    pub width: u32,
    /// Inside a feed-forward block.
    pub inner_width: u32,
}

impl Shape {
    pub fn is_valid(self) -> bool {
        let fits = |width: u32| {
            (1..=MAX_WIDTH).contains(&width) && width.is_multiple_of(HEAD_WIDTH as u32)
        };
        (1..=MAX_LAYERS).contains(&self.layers) && fits(self.width) && fits(self.inner_width)
    }
}

struct Layer {
    attend: Linear,
    mix: Linear,
    attention_norm: Norm,
    expand: Linear,
    reduce: Linear,
    output_norm: Norm,
}

pub struct Network {
    width: usize,
    /// Each token's embedding, which also gives its logit, with its scale and bias.
    words: Array<i8>,
    word_scales: Array<f32>,
    word_biases: Array<f32>,
    positions: Array<f32>,
    signals: Array<f32>,
    kinds: Array<f32>,
    input_norm: Norm,
    layers: Vec<Layer>,
    head: Linear,
    head_norm: Norm,
}

fn add(sums: &mut [f32], weight: f32, values: impl IntoIterator<Item = f32>) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += weight * value);
}

impl Layer {
    fn load(file: &Container, index: u32, width: usize, inner: usize) -> Result<Self> {
        let name = |part| format!("{index}.{part}");
        Ok(Self {
            attend: Linear::load(file, &name("attend"), width, 3 * width)?,
            mix: Linear::load(file, &name("mix"), width, width)?,
            attention_norm: Norm::load(file, &name("attention_norm"), width)?,
            expand: Linear::load(file, &name("expand"), width, inner)?,
            reduce: Linear::load(file, &name("reduce"), inner, width)?,
            output_norm: Norm::load(file, &name("output_norm"), width)?,
        })
    }

    /// The next rows, of the slots in `wanted` only.
    fn apply(&self, rows: &[f32], width: usize, wanted: &[usize]) -> Vec<f32> {
        let parts = &self.attend.apply(rows);
        let mut mixed = self.mix.apply(&Attention { parts, width, asking: wanted }.dispatch());
        for (row, slot) in mixed.chunks_exact_mut(width).zip(wanted) {
            add(row, 1.0, rows[slot * width..].iter().copied());
        }
        self.attention_norm.apply(&mut mixed);
        let mut inner = self.expand.apply(&mixed);
        Gelu {}.map_mut(&mut inner);
        add(&mut mixed, 1.0, self.reduce.apply(&inner));
        self.output_norm.apply(&mut mixed);
        mixed
    }
}

impl Network {
    pub fn check_support() -> Result<()> {
        Ok(())
    }

    pub fn load(file: &Container, tokens: usize) -> Result<Self> {
        let shape = Some(file.value::<Shape>("shape")?).filter(|shape| shape.is_valid());
        let shape = shape.ok_or_else(|| Error::corrupt("section shape"))?;
        let (width, inner) = (shape.width as usize, shape.inner_width as usize);
        let layers = (0..shape.layers).map(|index| Layer::load(file, index, width, inner));
        Ok(Self {
            width,
            words: section(file, "words", tokens.saturating_mul(width))?,
            word_scales: section(file, "word_scales", tokens)?,
            word_biases: section(file, "word_biases", tokens)?,
            positions: section(file, "positions", MAX_SLOTS * width)?,
            signals: section(file, "signals", SIGNALS * width)?,
            kinds: section(file, "kinds", KINDS * width)?,
            input_norm: Norm::load(file, "input_norm", width)?,
            layers: layers.collect::<Result<_>>()?,
            head: Linear::load(file, "head", width, width)?,
            head_norm: Norm::load(file, "head_norm", width)?,
        })
    }

    fn word(&self, token: Token) -> impl Iterator<Item = f32> {
        let scale = self.word_scales[token as usize];
        let values = &self.words[token as usize * self.width..][..self.width];
        values.iter().map(move |&value| scale * f32::from(value))
    }

    /// The logit of each of the question's choices.
    pub(in crate::rerank) fn answer(&self, question: &Question) -> Vec<f32> {
        let (width, all) = (self.width, Vec::from_iter(0..question.slots.len()));
        let mut disputed = Vec::from_iter(question.choices.iter().map(|choice| choice.slot));
        disputed.dedup();
        if disputed.is_empty() {
            return Vec::new();
        }
        let mut rows = self.positions[..all.len() * width].to_vec();
        for (row, slot) in rows.chunks_exact_mut(width).zip(&question.slots) {
            slot.tokens.iter().for_each(|&(token, share)| add(row, share, self.word(token)));
            for (&signal, vector) in slot.signals.iter().zip(self.signals.chunks_exact(width)) {
                add(row, signal, vector.iter().copied());
            }
        }
        self.input_norm.apply(&mut rows);
        for (layer, count) in self.layers.iter().zip(1..) {
            rows =
                layer.apply(&rows, width, if count < self.layers.len() { &all } else { &disputed });
        }
        let mut rows = self.head.apply(&rows);
        Gelu {}.map_mut(&mut rows);
        self.head_norm.apply(&mut rows);

        let slots =
            question.choices.chunk_by(|a, b| a.slot == b.slot).zip(rows.chunks_exact(width));
        let choices = slots.flat_map(|(choices, row)| choices.iter().map(move |it| (it, row)));
        let logits = choices.map(|(choice, row)| {
            let vector = self.word(choice.token).zip(&self.kinds[choice.kind as usize * width..]);
            let product: f32 = vector.zip(row).map(|((word, kind), it)| (word + kind) * it).sum();
            product + self.word_biases[choice.token as usize]
        });
        logits.collect()
    }
}
