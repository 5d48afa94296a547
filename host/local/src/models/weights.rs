//! A safetensors file, read a tensor or a row at a time, so that it is never in memory twice.

use std::collections::HashMap;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use candle_core::{DType, Device, Error, Result, Tensor};
use candle_nn::{LayerNorm, Linear};
use serde::Deserialize;

const LARGEST_HEADER: u64 = 1 << 20;

/// A file of 16-bit weights, which are given as 32-bit tensors.
pub(super) struct Weights {
    file: File,
    start: u64,
    entries: HashMap<String, Entry>,
}

#[derive(Deserialize, Default, Clone)]
#[serde(default)]
struct Entry {
    shape: Vec<usize>,
    data_offsets: (u64, u64),
}

impl Weights {
    pub fn open(path: &Path) -> Result<Self> {
        let mut file = File::open(path)?;
        let mut length = [0; 8];
        file.read_exact(&mut length)?;
        let length = u64::from_le_bytes(length).min(LARGEST_HEADER);
        let mut header = Vec::new();
        (&mut file).take(length).read_to_end(&mut header)?;
        Ok(Self { file, start: 8 + length, entries: serde_json::from_slice(&header).map_err(Error::wrap)? })
    }

    pub fn tensor(&mut self, name: &str) -> Result<Tensor> {
        let Entry { shape, data_offsets: (offset, _) } = self.entry(name)?;
        let mut bytes = vec![0; shape.iter().product::<usize>() * DType::F16.size_in_bytes()];
        self.read(offset, &mut bytes)?;
        widen(&bytes, &shape)
    }

    /// Some rows of a table. The table of words is over half of the model, and a question needs a few dozen of its rows.
    pub fn rows(&mut self, name: &str, rows: &[u32]) -> Result<Tensor> {
        let Entry { shape, data_offsets: (offset, _) } = self.entry(name)?;
        let width = shape.last().copied().unwrap_or(1);
        let stride = width * DType::F16.size_in_bytes();
        let mut bytes = vec![0; rows.len() * stride];
        for (&row, place) in rows.iter().zip(bytes.chunks_mut(stride)) {
            self.read(offset + u64::from(row) * stride as u64, place)?;
        }
        widen(&bytes, &[rows.len(), width])
    }

    pub fn linear(&mut self, name: &str) -> Result<Linear> {
        Ok(Linear::new(self.tensor(&format!("{name}.weight"))?, Some(self.tensor(&format!("{name}.bias"))?)))
    }

    pub fn norm(&mut self, name: &str, epsilon: f64) -> Result<LayerNorm> {
        Ok(LayerNorm::new(self.tensor(&format!("{name}.weight"))?, self.tensor(&format!("{name}.bias"))?, epsilon))
    }

    fn entry(&self, name: &str) -> Result<Entry> {
        self.entries.get(name).cloned().ok_or_else(|| Error::msg(format!("the file has no tensor {name}")))
    }

    fn read(&mut self, offset: u64, into: &mut [u8]) -> Result<()> {
        self.file.seek(SeekFrom::Start(self.start + offset))?;
        Ok(self.file.read_exact(into)?)
    }
}

fn widen(bytes: &[u8], shape: &[usize]) -> Result<Tensor> {
    Tensor::from_raw_buffer(bytes, DType::F16, shape, &Device::Cpu)?.to_dtype(DType::F32)
}
