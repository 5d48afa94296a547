//! The Judge trait of jevhost, and the Jev transport.
