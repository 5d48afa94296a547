//! Chromium over CDP, for jevhost.
