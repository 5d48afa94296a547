//! Reads and checks the flows, configuration and data of jevhost.
