//! Answering a registry's challenge with what Docker's configuration holds for it.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use docker_credential::{CredentialRetrievalError, DockerCredential};
use jevhost_core::text::printable;
use reqwest::header::{CONTENT_TYPE, HeaderValue};
use reqwest::{Client, StatusCode};
use serde_json::Value;
use url::{Url, form_urlencoded};

use crate::RegistryError;
use crate::transport::{self, DOCUMENT_BYTES};

/// With none, a token is still asked for, since that is how a public repository is read.
pub(crate) struct Credentials(Result<DockerCredential, String>);

impl Credentials {
    pub fn find(host: &str) -> Self {
        Self(docker_credential::get_credential(host).map_err(|error| match error {
            CredentialRetrievalError::ConfigNotFound | CredentialRetrievalError::NoCredentialConfigured => {
                format!("Docker's configuration has none for {host}")
            }
            CredentialRetrievalError::ConfigReadError => "Docker's config.json is missing or cannot be read".to_owned(),
            // What a helper has printed may hold a secret.
            CredentialRetrievalError::HelperFailure { helper, .. } => format!("{} gave none", printable(&helper)),
            other => format!("those in Docker's configuration cannot be used: {other}"),
        }))
    }

    pub fn denied(&self) -> RegistryError {
        RegistryError::Denied(match &self.0 {
            Ok(_) => "with the credentials in Docker's configuration".to_owned(),
            Err(why) => format!("without credentials, and {why}"),
        })
    }

    /// The `Authorization` header that answers a `WWW-Authenticate` header of the registry.
    pub async fn answer(
        &self,
        http: &Client,
        registry: &Url,
        challenges: &str,
        scope: &str,
    ) -> Result<HeaderValue, RegistryError> {
        let challenges = http_auth::parse_challenges(challenges).map_err(|_| self.denied())?;
        let offered = |scheme: &str| challenges.iter().find(|challenge| challenge.scheme.eq_ignore_ascii_case(scheme));
        let text = match (offered("bearer"), offered("basic"), &self.0) {
            (Some(bearer), ..) => {
                let parameter = |name: &str| {
                    let found = bearer.params.iter().find(|(key, _)| key.eq_ignore_ascii_case(name));
                    found.map(|(_, value)| value.to_unescaped())
                };
                let realm = parameter("realm").and_then(|realm| Url::parse(&realm).ok());
                let realm = realm
                    .filter(|realm| transport::may_lead(registry, realm))
                    .ok_or(RegistryError::BadAnswer("it names no token service that credentials may go to"))?;
                format!("Bearer {}", self.token(http, realm, parameter("service").as_deref(), scope).await?)
            }
            (None, Some(_), Ok(DockerCredential::UsernamePassword(user, password))) => {
                format!("Basic {}", STANDARD.encode(format!("{user}:{password}")))
            }
            _ => return Err(self.denied()),
        };
        let mut header = HeaderValue::try_from(text).map_err(|_| RegistryError::BadAnswer("its token is not text"))?;
        header.set_sensitive(true);
        Ok(header)
    }

    async fn token(
        &self,
        http: &Client,
        mut realm: Url,
        service: Option<&str>,
        scope: &str,
    ) -> Result<String, RegistryError> {
        let wanted = service.map(|service| ("service", service)).into_iter().chain([("scope", scope)]);
        let request = match &self.0 {
            Ok(DockerCredential::IdentityToken(token)) => {
                let grant = [("grant_type", "refresh_token"), ("client_id", "jevhost"), ("refresh_token", token)];
                let form = form_urlencoded::Serializer::new(String::new()).extend_pairs(wanted.chain(grant)).finish();
                http.post(realm).header(CONTENT_TYPE, "application/x-www-form-urlencoded").body(form)
            }
            other => {
                realm.query_pairs_mut().extend_pairs(wanted);
                match other {
                    Ok(DockerCredential::UsernamePassword(user, word)) => http.get(realm).basic_auth(user, Some(word)),
                    _ => http.get(realm),
                }
            }
        };
        let response = request.send().await.map_err(transport::unreachable)?;
        match response.status() {
            StatusCode::BAD_REQUEST | StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN => return Err(self.denied()),
            status if !status.is_success() => return Err(RegistryError::Refused(format!("{status} for a token"))),
            _ => {}
        }
        let said: Value = serde_json::from_slice(&transport::read(response, DOCUMENT_BYTES).await?).unwrap_or_default();
        let token = ["token", "access_token"].iter().find_map(|key| said[key].as_str().filter(|text| !text.is_empty()));
        token.map(str::to_owned).ok_or(RegistryError::BadAnswer("its token service gave no token"))
    }
}
