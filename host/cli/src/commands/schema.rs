use jevhost_core::Status;
use jevhost_engine::Host;
use jevhost_flow::{Config, Error, PolicyEntry, PolicySource, schema};
use serde_json::{Value, json};

use crate::fault::Outcome;
use crate::flags::{self, ConfigFlag};
use crate::terminal::{print_json, warn};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The kind of file
    #[arg(default_value = "flow")]
    kind: Kind,
    #[command(flatten)]
    config: ConfigFlag,
}

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
enum Kind {
    Flow,
    Config,
}

pub async fn run(args: &Args) -> Outcome {
    let mut schema = match args.kind {
        Kind::Flow => schema::flow(),
        Kind::Config => schema::config(),
    };
    // A schema is most wanted when the configuration is wrong.
    let config = args.config.load().unwrap_or_else(|error| {
        warn(format_args!("the settings of the configuration's policies are left out: {error}"));
        Config::default()
    });
    add_to_entries(&mut schema, &settings_rules(config).await?);
    print_json(&schema).map(|()| Status::Passed)
}

/// For each built-in policy and each one of the configuration: if an entry uses it, its `settings` are like this.
async fn settings_rules(mut config: Config) -> Result<Vec<Value>, Error> {
    (config.judge, config.pairs) = (Some("none".to_owned()), None);
    let host = Host::new(flags::settings(&config)?)?;
    let built_in = [PolicyEntry::from_flag("standard", false)?, PolicyEntry::from_flag("rules", false)?];
    let mut rules = Vec::new();
    for entry in built_in.iter().chain(&config.policies) {
        let named = match &entry.source {
            PolicySource::BuiltIn(_) | PolicySource::Registry { .. } => json!({"const": entry.source.to_string()}),
            PolicySource::File(path) => {
                json!({"pattern": format!("(^|/){}$", escaped(&path.file_name().unwrap_or_default().to_string_lossy()))})
            }
        };
        match host.settings_schema(entry, config.trusted.as_ref()).await {
            Ok(Some(settings)) => {
                let uses = json!({"properties": {"use": named}, "required": ["use"]});
                let rule = json!({"if": uses, "then": {"properties": {"settings": settings}}});
                rules.extend((!rules.contains(&rule)).then_some(rule));
            }
            Ok(None) => {}
            Err(error) => warn(format_args!("the settings of a policy are left out: {error}")),
        }
    }
    Ok(rules)
}

/// A text as a regular expression of JavaScript, as JSON Schema has them.
fn escaped(text: &str) -> String {
    text.chars().map(|c| if r"\^$.|?*+()[]{}".contains(c) { format!(r"\{c}") } else { c.to_string() }).collect()
}

/// Adds the rules to every part of a schema that describes an entry of `policies`.
fn add_to_entries(schema: &mut Value, rules: &[Value]) {
    let is_entry = ["use", "settings"].iter().all(|key| schema["properties"].get(key).is_some());
    match schema {
        Value::Object(_) if is_entry => schema["allOf"] = json!(rules),
        Value::Object(parts) => parts.values_mut().for_each(|part| add_to_entries(part, rules)),
        Value::Array(parts) => parts.iter_mut().for_each(|part| add_to_entries(part, rules)),
        _ => {}
    }
}
