//! The parts of a request that a guard sees only if it names them, and has the grant `request-fields`.

use crate::wit;

/// Redacted. They stay in the host until they are shown to one policy.
#[derive(Debug, Clone, Default)]
pub struct NamedFields {
    /// Every field of the body that some guard names, whether or not a control shows it.
    pub body: Vec<(String, String)>,
    pub query: Vec<(String, String)>,
}

impl NamedFields {
    pub(crate) fn show(&self, request: &mut wit::Request, is_named: impl Fn(&str) -> bool) {
        let shown: Vec<_> = self.body.iter().filter(|(name, _)| is_named(name)).cloned().collect();
        request.fields.retain(|(name, _)| !shown.iter().any(|(known, _)| known == name));
        request.fields.extend(shown);
        let keys = self.query.iter().filter(|(key, _)| is_named(key));
        request.extras.extend(keys.map(|(key, value)| (format!("query:{key}"), value.clone())));
    }
}
