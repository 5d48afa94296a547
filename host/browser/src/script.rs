//! The scripts that run in pages.

use std::sync::LazyLock;

/// Runs in the page's own world, before the page does.
pub(crate) const HOOKS: &str = include_str!("page/hooks.js");

/// Each after the modules whose constants it needs.
const MODULES: &[&str] = &[
    include_str!("page/dom.js"),
    include_str!("page/changes.js"),
    include_str!("page/roles.js"),
    include_str!("page/names.js"),
    include_str!("page/describe.js"),
    include_str!("page/shapes.js"),
    include_str!("page/reuse.js"),
    include_str!("page/walk.js"),
    include_str!("page/nearby.js"),
    include_str!("page/outline.js"),
    include_str!("page/text.js"),
    include_str!("page/aim.js"),
    include_str!("page/guard.js"),
    include_str!("page/fields.js"),
    include_str!("page/activation.js"),
    include_str!("page/rest.js"),
    include_str!("page/scrolling.js"),
    include_str!("page/storage.js"),
    include_str!("page/follow.js"),
    include_str!("page/inspect.js"),
    include_str!("page/agent.js"),
];

/// An expression whose value is a new agent. The modules share one scope, so their top-level names must differ.
pub(crate) static AGENT: LazyLock<String> = LazyLock::new(|| {
    let mut source = String::from("(() => {\n\"use strict\";\n");
    let mut in_import = false;
    for line in MODULES.iter().flat_map(|module| module.lines()).map(str::trim_start).filter(|line| !is_comment(line)) {
        if in_import || line.starts_with("import ") {
            in_import = !line.ends_with(';');
        } else {
            source.push_str(line.strip_prefix("export ").unwrap_or(line));
            source.push('\n');
        }
    }
    source + "return agent;\n})()"
});

fn is_comment(line: &str) -> bool {
    line.starts_with("//")
        || line == "/**"
        || line.starts_with("* ")
        || line == "*"
        || line == "*/"
        || (line.starts_with("/**") && line.ends_with("*/"))
}
