//! The WebAssembly policy sandbox of jevhost.
