//! Runs the steps, goals and suites of jevhost.
