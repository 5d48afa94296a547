//! jevhost.
