//! The WIT as Rust. Each export has a world of its own, so that a component holds only those that it names.

pub mod imports {
    wit_bindgen::generate!({
        path: "wit",
        inline: "package jevhost:sdk-imports; world imports { import jevhost:policy/host@0.1.0; import jevhost:policy/budgets@0.1.0; }",
        world: "jevhost:sdk-imports/imports",
        generate_all,
        generate_unused_types: true,
    });
}

pub(crate) use imports::jevhost::policy::{budgets, host, types as wit};

macro_rules! exported {
    ($name:ident, $source:tt, $world:tt, $export:tt) => {
        pub mod $name {
            wit_bindgen::generate!({
                path: "wit",
                inline: $source,
                world: $world,
                with: { "jevhost:policy/types@0.1.0": crate::bindings::wit },
                pub_export_macro: true,
                export_macro_name: $export,
            });
            pub use self::exports::jevhost::policy::$name::*;
        }
    };
}

exported!(
    about,
    "package jevhost:sdk-about; world only-about { export jevhost:policy/about@0.1.0; }",
    "jevhost:sdk-about/only-about",
    "export_about"
);
exported!(
    vocabulary,
    "package jevhost:sdk-vocabulary; world only-vocabulary { export jevhost:policy/vocabulary@0.1.0; }",
    "jevhost:sdk-vocabulary/only-vocabulary",
    "export_vocabulary"
);
exported!(
    decider,
    "package jevhost:sdk-decider; world only-decider { export jevhost:policy/decider@0.1.0; }",
    "jevhost:sdk-decider/only-decider",
    "export_decider"
);
exported!(
    completion,
    "package jevhost:sdk-completion; world only-completion { export jevhost:policy/completion@0.1.0; }",
    "jevhost:sdk-completion/only-completion",
    "export_completion"
);
exported!(
    dialogs,
    "package jevhost:sdk-dialogs; world only-dialogs { export jevhost:policy/dialogs@0.1.0; }",
    "jevhost:sdk-dialogs/only-dialogs",
    "export_dialogs"
);
exported!(
    guard,
    "package jevhost:sdk-guard; world only-guard { export jevhost:policy/guard@0.1.0; }",
    "jevhost:sdk-guard/only-guard",
    "export_guard"
);
exported!(
    grader,
    "package jevhost:sdk-grader; world only-grader { export jevhost:policy/grader@0.1.0; }",
    "jevhost:sdk-grader/only-grader",
    "export_grader"
);
exported!(
    labels,
    "package jevhost:sdk-labels; world only-labels { export jevhost:policy/labels@0.1.0; }",
    "jevhost:sdk-labels/only-labels",
    "export_labels"
);

pub(crate) fn each<'a>(extras: &'a wit::Extras, key: &'a str) -> impl Iterator<Item = &'a str> {
    extras.iter().filter(move |(name, _)| name == key).map(|(_, value)| value.as_str())
}

pub(crate) fn extra(extras: &wit::Extras, key: &str) -> Option<String> {
    extras.iter().find(|(name, _)| name == key).map(|(_, value)| value.clone())
}

pub(crate) fn flag(extras: &wit::Extras, key: &str) -> bool {
    extras.iter().any(|(name, value)| name == key && value == "true")
}

pub(crate) fn flagged(key: &str, on: bool) -> wit::Extras {
    if on { vec![(key.into(), "true".into())] } else { Vec::new() }
}

pub(crate) fn convert<A, B: From<A>>(items: Vec<A>) -> Vec<B> {
    items.into_iter().map(B::from).collect()
}
