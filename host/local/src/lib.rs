//! The embedded judge of jevhost.
