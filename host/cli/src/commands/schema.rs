use jevhost_core::Status;
use jevhost_flow::schema;

use crate::fault::Outcome;
use crate::terminal::print_json;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The kind of file
    #[arg(default_value = "flow")]
    kind: Kind,
}

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
enum Kind {
    Flow,
    Config,
}

pub fn run(args: &Args) -> Outcome {
    let schema = match args.kind {
        Kind::Flow => schema::flow(),
        Kind::Config => schema::config(),
    };
    print_json(&schema).map(|()| Status::Passed)
}
