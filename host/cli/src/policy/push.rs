use std::path::PathBuf;

use jevhost_core::OciReference;
use jevhost_core::text::digest;
use jevhost_flow::Error;
use jevhost_policy::{Source, Spec};
use jevhost_registry::Component;
use serde_json::json;

use super::fetch;
use super::loader::{LoaderFlags, print_result};
use crate::fault::{Fault, Outcome};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A .wasm file
    file: PathBuf,
    /// Where it goes
    #[arg(value_name = "oci://HOST/NAME:TAG")]
    to: String,
    #[command(flatten)]
    loader: LoaderFlags,
}

pub async fn run(args: &Args, json: bool) -> Outcome {
    let reference: OciReference = args.to.parse().map_err(Error::new)?;
    let settings = args.loader.settings.clone().unwrap_or_default();
    let spec = Spec { settings, ..Spec::new(Source::File(args.file.clone())) };
    let policy = args.loader.open()?.load_spec(spec).await?;
    let bytes = std::fs::read(&args.file).ok().filter(|bytes| digest(bytes) == policy.digest());
    let bytes = bytes.ok_or_else(|| Fault::broken(format_args!("{} changed as it was read", args.file.display())))?;
    let manifest = policy.manifest();
    let component = Component {
        bytes: &bytes,
        name: &manifest.name,
        version: &manifest.version,
        description: &manifest.description,
        imports: policy.imports(),
        exports: &policy.export_names(),
    };
    let pushed = jevhost_registry::push(&reference, &component).await;
    let pushed = pushed.map_err(|error| fetch::fault(&reference, "pushed", &error))?;

    let image = format!("{}/{}@sha256:{pushed}", reference.host(), reference.name());
    let lines = [
        format!("pushed {} {} to {reference}", manifest.name, manifest.version),
        format!("sha256 {}", policy.digest()),
        String::new(),
        format!("To sign it: cosign sign --key cosign.key {image}"),
        format!("To use it:  jevhost policy add {reference} --sha256 {}", policy.digest()),
    ];
    let result =
        json!({"name": manifest.name, "use": reference.to_string(), "sha256": policy.digest(), "image": image});
    print_result(true, json.then_some(result), &lines)
}
