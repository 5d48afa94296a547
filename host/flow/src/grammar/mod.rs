//! Every key of a flow and of the configuration. The reader and the JSON Schemas are both made from these tables.

pub(crate) mod files;
pub(crate) mod schema;
pub(crate) mod steps;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Key {
    pub name: &'static str,
    pub shape: Shape,
    pub about: &'static str,
    pub required: bool,
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum Shape {
    /// Any scalar.
    Text,
    Boolean,
    Integer,
    Number,
    Duration,
    Words(&'static [&'static str]),
    /// Anything at all.
    Any,
    /// A list, or one element by itself.
    Several(&'static Shape),
    MapOf(&'static Shape),
    Object(&'static [&'static [Key]]),
    Either(&'static [Shape]),
    Steps,
    Check,
}

const fn key(name: &'static str, shape: Shape, about: &'static str) -> Key {
    Key { name, shape, about, required: false }
}

const fn need(name: &'static str, shape: Shape, about: &'static str) -> Key {
    Key { name, shape, about, required: true }
}

const TEXTS: Shape = Shape::Several(&Shape::Text);
