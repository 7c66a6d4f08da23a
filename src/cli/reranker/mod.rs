//! `yinzi reranker`.

mod base_model;

use crate::progress::Bars;
use base_model::BaseModel;
use rten_simd::f16;
use safetensors::{Dtype, SafeTensors};
use std::io::{self, Write};
use std::path::PathBuf;
use yinzi::internal::{Tensors, check_output, merge};
use yinzi::{Error, Reranker};

static ADAPTER: &[u8] = include_bytes!("../../../model/reranker/adapter.safetensors");

/// Gets the optional second pass, which makes conversion more accurate.
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Downloads bert-base-chinese (412 MB) from Hugging Face, and makes a reranker file of it
    ///
    /// The download stays in Hugging Face's cache, under HF_HOME. Set HF_ENDPOINT to use a mirror.
    Fetch(Fetch),
}

#[derive(clap::Args)]
struct Fetch {
    /// Download nothing: use model.safetensors and vocab.txt in this folder
    #[arg(long, value_name = "FOLDER")]
    from: Option<PathBuf>,
    /// Where to write it [default: the user's data folder, where `try` and front ends find it]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// An adapter that you have trained, in place of Yinzi's
    #[arg(long, value_name = "FILE")]
    adapter: Option<PathBuf>,
}

struct Weights<'a>(SafeTensors<'a>);

impl Tensors for Weights<'_> {
    fn get(&self, name: &str) -> Option<Vec<f32>> {
        let tensor = self.0.tensor(name).ok()?;
        let half = |bytes: &[u8; 2]| f16::from_bits(u16::from_le_bytes(*bytes)).to_f32();
        match tensor.dtype() {
            Dtype::F32 => Some(bytemuck::pod_collect_to_vec(tensor.data())),
            Dtype::F16 => Some(tensor.data().as_chunks().0.iter().map(half).collect()),
            _ => None,
        }
    }
}

pub fn run(Args { action: Action::Fetch(args) }: Args) -> crate::Result {
    let out = match args.out {
        Some(out) => out,
        None => {
            let out = Reranker::default_path().ok_or("there is no home folder; give --out")?;
            let folder = out.parent().unwrap_or(&out);
            std::fs::create_dir_all(folder).map_err(|error| Error::io(folder, error))?;
            out
        }
    };
    let inputs = args.from.iter().flat_map(|folder| base_model::paths(folder));
    check_output(&out, &Vec::from_iter(inputs.chain(args.adapter.clone())))?;
    let own = args.adapter.map(|path| std::fs::read(&path).map_err(|it| Error::io(&path, it)));
    let own = own.transpose()?;
    let adapter = SafeTensors::deserialize(own.as_deref().unwrap_or(ADAPTER))
        .map_err(|error| format!("the adapter is not a safetensors file: {error}"))?;

    let mut bars = Bars::default();
    let base = match &args.from {
        Some(folder) => BaseModel::read(folder)?,
        None => BaseModel::download(&mut bars)?,
    };
    let (weights, adapter) = (Weights(SafeTensors::deserialize(&base.weights)?), Weights(adapter));
    let credit = base_model::credit();
    let file = merge(&weights, &base.vocabulary, &adapter, &credit, &mut bars)?;
    drop(bars);
    file.save(&out, false)?;
    let megabytes = file.bytes().len() / 1_000_000;
    Ok(writeln!(io::stdout(), "Wrote {} ({megabytes} MB).\n{credit}", out.display())?)
}
