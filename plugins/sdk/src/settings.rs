use serde::de::DeserializeOwned;

use crate::Result;

/// What the operator wrote under `settings:` for this policy.
#[derive(Debug)]
pub struct Settings(pub(crate) String);

impl Settings {
    pub fn is_empty(&self) -> bool {
        matches!(self.0.trim(), "" | "null" | "{}")
    }

    /// Reads them into your own type. With `#[serde(deny_unknown_fields)]`, a mistyped setting is refused by name.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        let json = if self.is_empty() { "{}" } else { &self.0 };
        serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(json)).map_err(|error| {
            // The operator wrote YAML, so a position in this JSON would mislead.
            let message = error.inner().to_string();
            let message = message.rsplit_once(" at line ").map_or(message.as_str(), |(message, _)| message);
            format!("setting `{}`: {message}", error.path())
        })
    }
}
