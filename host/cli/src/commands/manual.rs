use std::path::PathBuf;

use jevhost_core::Status;

use crate::fault::{Fault, Outcome};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The folder to write them to
    folder: PathBuf,
}

pub fn run(Args { folder }: &Args, root: clap::Command) -> Outcome {
    let written = std::fs::create_dir_all(folder).and_then(|()| clap_mangen::generate_to(root, folder));
    written.map(|()| Status::Passed).map_err(|error| Fault::unwritable(folder, error))
}
