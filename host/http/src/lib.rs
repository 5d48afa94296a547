//! The one place where jevhost's HTTP clients are made.

use std::net::IpAddr;

use reqwest::Url;

/// A builder whose client uses `ring` for TLS, which compiles far faster than reqwest's default.
#[allow(deprecated, reason = "`ring` lacks only post-quantum key exchange")]
pub fn client() -> reqwest::ClientBuilder {
    // This fails only if a provider is installed already, and that one then serves.
    let _ = rustls::crypto::ring::default_provider().install_default();
    reqwest::Client::builder()
}

/// The same for one server. A proxy would take loopback for its own, so a server on this machine is reached directly.
pub fn client_for(server: &Url) -> reqwest::ClientBuilder {
    if is_this_machine(server) { client().no_proxy() } else { client() }
}

pub fn is_this_machine(url: &Url) -> bool {
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']).trim_end_matches('.');
    match host.parse::<IpAddr>().map(|address| address.to_canonical()) {
        Ok(address) => address.is_loopback() || address.is_unspecified(),
        Err(_) => host == "localhost" || host.ends_with(".localhost"),
    }
}
