//! DeBERTa-v3 as a classifier, written for short texts on a CPU.
//!
//! It gives the logits of candle's own module in less time: relative positions are projected once, at load,
//! and only those in reach are multiplied; texts lie end to end, with no padding; and the last layer
//! is finished only for the token that the classifier reads.

use candle_core::{Device, Module, Result, Tensor};
use candle_nn::{LayerNorm, Linear};
use serde::Deserialize;

use super::weights::Weights;

#[derive(Deserialize, Clone, Copy)]
pub(super) struct Config {
    num_hidden_layers: usize,
    num_attention_heads: usize,
    layer_norm_eps: f64,
    position_buckets: usize,
    pub max_position_embeddings: usize,
}

pub(super) struct Deberta {
    config: Config,
    weights: Weights,
    norm: LayerNorm,
    layers: Vec<Layer>,
    pooler: Linear,
    classifier: Linear,
}

struct Layer {
    query: Linear,
    key: Linear,
    value: Linear,
    /// By head, bucket of distance, and feature.
    position_queries: Tensor,
    position_keys: Tensor,
    merge: Linear,
    merge_norm: LayerNorm,
    widen: Linear,
    narrow: Linear,
    narrow_norm: LayerNorm,
}

/// One text among those that lie end to end.
struct Span {
    start: usize,
    length: usize,
    /// The buckets that its distances fall in.
    first_bucket: usize,
    buckets: usize,
    /// For the distance from each key to each query, from the most negative: its bucket, counted from the first.
    bucket_of: Vec<usize>,
}

impl Deberta {
    pub fn load(mut weights: Weights, config: Config) -> Result<Self> {
        let epsilon = config.layer_norm_eps;
        let positions = weights.tensor("deberta.encoder.rel_embeddings.weight")?;
        let positions = weights.norm("deberta.encoder.LayerNorm", epsilon)?.forward(&positions)?;
        let layer = |index| Layer::load(&mut weights, &format!("deberta.encoder.layer.{index}"), &positions, &config);
        Ok(Self {
            layers: (0..config.num_hidden_layers).map(layer).collect::<Result<_>>()?,
            norm: weights.norm("deberta.embeddings.LayerNorm", epsilon)?,
            pooler: weights.linear("pooler.dense")?,
            classifier: weights.linear("classifier")?,
            weights,
            config,
        })
    }

    /// The logits for each text, which is given as its token ids.
    pub fn classify(&mut self, texts: &[&[u32]]) -> Result<Vec<Vec<f32>>> {
        let mut spans: Vec<Span> = Vec::with_capacity(texts.len());
        for text in texts {
            spans.push(Span::new(spans.last().map_or(0, |last| last.start + last.length), text.len(), &self.config));
        }
        let firsts = Tensor::from_iter(spans.iter().map(|span| span.start as u32), &Device::Cpu)?;
        let words = self.weights.rows("deberta.embeddings.word_embeddings.weight", &texts.concat())?;
        let mut hidden = self.norm.forward(&words)?;
        for (layer, depth) in self.layers.iter().zip(1..) {
            let mut attended = layer.attend(&hidden, &spans, self.config.num_attention_heads)?;
            if depth == self.layers.len() {
                (hidden, attended) = (hidden.index_select(&firsts, 0)?, attended.index_select(&firsts, 0)?);
            }
            hidden = layer.digest(&hidden, &attended)?;
        }
        self.classifier.forward(&self.pooler.forward(&hidden)?.gelu_erf()?)?.to_vec2()
    }
}

impl Layer {
    fn load(weights: &mut Weights, name: &str, positions: &Tensor, config: &Config) -> Result<Self> {
        let query = weights.linear(&format!("{name}.attention.self.query_proj"))?;
        let key = weights.linear(&format!("{name}.attention.self.key_proj"))?;
        Ok(Self {
            position_queries: by_head(&query.forward(positions)?, config.num_attention_heads)?,
            position_keys: by_head(&key.forward(positions)?, config.num_attention_heads)?,
            query,
            key,
            value: weights.linear(&format!("{name}.attention.self.value_proj"))?,
            merge: weights.linear(&format!("{name}.attention.output.dense"))?,
            merge_norm: weights.norm(&format!("{name}.attention.output.LayerNorm"), config.layer_norm_eps)?,
            widen: weights.linear(&format!("{name}.intermediate.dense"))?,
            narrow: weights.linear(&format!("{name}.output.dense"))?,
            narrow_norm: weights.norm(&format!("{name}.output.LayerNorm"), config.layer_norm_eps)?,
        })
    }

    /// Disentangled attention: content to content, content to position, and position to content.
    fn attend(&self, hidden: &Tensor, spans: &[Span], heads: usize) -> Result<Tensor> {
        let (queries, keys, values) =
            (self.query.forward(hidden)?, self.key.forward(hidden)?, self.value.forward(hidden)?);
        let attend = |span: &Span| {
            let part = |all: &Tensor| by_head(&all.narrow(0, span.start, span.length)?, heads);
            let (queries, keys) = (part(&queries)?, part(&keys)?);
            let in_reach = |table: &Tensor| table.narrow(1, span.first_bucket, span.buckets);
            let products = |a: &Tensor, b: &Tensor| a.matmul(&b.t()?)?.flatten_all()?.to_vec1::<f32>();
            let mut scores = products(&queries, &keys)?;
            let to_position = products(&queries, &in_reach(&self.position_keys)?)?;
            let from_position = products(&keys, &in_reach(&self.position_queries)?)?;
            let scale = (3.0 * queries.dim(2)? as f32).sqrt().recip();
            for (row, scores) in scores.chunks_mut(span.length).enumerate() {
                let query = row % span.length;
                for (key, score) in scores.iter_mut().enumerate() {
                    let bucket = span.bucket_of[query + span.length - 1 - key];
                    let relative = to_position[row * span.buckets + bucket]
                        + from_position[(row - query + key) * span.buckets + bucket];
                    *score = (*score + relative) * scale;
                }
            }
            let scores = Tensor::from_vec(scores, (heads, span.length, span.length), &Device::Cpu)?;
            candle_nn::ops::softmax_last_dim(&scores)?
                .matmul(&part(&values)?)?
                .transpose(0, 1)?
                .reshape((span.length, ()))
        };
        Tensor::cat(&spans.iter().map(attend).collect::<Result<Vec<_>>>()?, 0)
    }

    fn digest(&self, hidden: &Tensor, attended: &Tensor) -> Result<Tensor> {
        let merged = self.merge_norm.forward(&(self.merge.forward(attended)? + hidden)?)?;
        self.narrow_norm.forward(&(self.narrow.forward(&self.widen.forward(&merged)?.gelu_erf()?)? + merged)?)
    }
}

impl Span {
    fn new(start: usize, length: usize, config: &Config) -> Self {
        let farthest = length.saturating_sub(1);
        let reach = bucket(farthest, config);
        let before = (1..=farthest).rev().map(|distance| reach - bucket(distance, config));
        let bucket_of = before.chain((0..=farthest).map(|distance| reach + bucket(distance, config))).collect();
        Self { start, length, first_bucket: config.position_buckets - reach, buckets: 2 * reach + 1, bucket_of }
    }
}

/// Near distances have a bucket each, and far ones share them on a logarithmic scale.
fn bucket(distance: usize, config: &Config) -> usize {
    let near = config.position_buckets / 2;
    if distance <= near {
        return distance;
    }
    let log = |distance: usize| (distance as f64 / near as f64).ln();
    let far = (log(distance) / log(config.max_position_embeddings - 1) * (near - 1) as f64).ceil() as usize;
    (near + far).min(config.position_buckets - 1)
}

fn by_head(rows: &Tensor, heads: usize) -> Result<Tensor> {
    rows.reshape((rows.dim(0)?, heads, ()))?.transpose(0, 1)?.contiguous()
}
