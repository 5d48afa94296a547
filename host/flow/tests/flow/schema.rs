//! The schemas and the reader agree: the samples use each key that a schema has, and both accept them.

use std::collections::BTreeSet;

use jevhost_flow::{Config, Loader, schema};
use serde_json::{Value, json};

use crate::{parse, sample};

/// Validates against the few keywords that the schemas use, and notes the description of each key that was met.
fn fits(root: &Value, schema: &Value, value: &Value, met: &mut BTreeSet<String>) -> bool {
    if let Some(pointer) = schema["$ref"].as_str() {
        return fits(root, root.pointer(&pointer[1..]).unwrap(), value, met);
    }
    if let Some(options) = schema["anyOf"].as_array() {
        return options.iter().any(|option| {
            let mut own = BTreeSet::new();
            fits(root, option, value, &mut own) && {
                met.append(&mut own);
                true
            }
        });
    }
    let is = |kind: &Value| match kind.as_str().unwrap() {
        "string" => value.is_string(),
        "boolean" => value.is_boolean(),
        "integer" => value.is_u64(),
        "number" => value.is_number(),
        "array" => value
            .as_array()
            .is_some_and(|items| items.iter().all(|item| fits(root, &schema["items"], item, &mut BTreeSet::new()))),
        _ => value.is_object(),
    };
    let typed =
        schema.get("type").is_none_or(|kind| kind.as_array().map_or_else(|| is(kind), |kinds| kinds.iter().any(is)));
    let listed = schema["enum"].as_array().is_none_or(|words| words.contains(value));
    let patterned = schema["pattern"]
        .as_str()
        .zip(value.as_str())
        .is_none_or(|(pattern, text)| regex::Regex::new(pattern).unwrap().is_match(text));
    let complete =
        schema["required"].as_array().into_iter().flatten().all(|key| value.get(key.as_str().unwrap()).is_some());
    typed
        && listed
        && patterned
        && complete
        && value.as_array().into_iter().flatten().all(|item| fits(root, &schema["items"], item, met))
        && value.as_object().into_iter().flatten().all(|(key, inner)| match schema["properties"].get(key) {
            Some(property) => {
                met.insert(format!("{key}: {}", property["description"]));
                fits(root, property, inner, met)
            }
            None => schema["additionalProperties"] != false && fits(root, &schema["additionalProperties"], inner, met),
        })
}

fn keys(schema: &Value) -> BTreeSet<String> {
    let own = schema["properties"]
        .as_object()
        .into_iter()
        .flatten()
        .map(|(key, inner)| format!("{key}: {}", inner["description"]));
    let inner =
        schema.as_object().into_iter().flat_map(|map| map.values()).chain(schema.as_array().into_iter().flatten());
    own.chain(inner.flat_map(keys)).collect()
}

#[test]
fn the_samples_use_every_key_and_both_accept_them() {
    Loader::new(&Config::default()).load(&sample("every-key.yaml")).unwrap();
    Config::load(&sample("every-setting.yaml")).unwrap();
    let (mut met, mut all) = (BTreeSet::new(), BTreeSet::new());
    for (schema, file) in [(schema::flow(), "every-key.yaml"), (schema::config(), "every-setting.yaml")] {
        let value: Value = serde_yaml::from_str(&std::fs::read_to_string(sample(file)).unwrap()).unwrap();
        assert!(fits(&schema, &schema, &value, &mut met), "{file}");
        all.extend(keys(&schema));
    }
    assert_eq!(met, all);
}

#[test]
fn both_refuse_the_same_mistakes() {
    let schema = schema::flow();
    for step in [
        json!({"clik": "Save"}),
        json!({"click": "Save", "status": 404}),
        json!({"click": "Save", "timeout": 5}),
        json!({"click": "Save", "dialog": "yes"}),
        json!({"fill": {"target": "City"}}),
        json!({"for": ["a"]}),
        json!("click"),
    ] {
        let flow = json!({"steps": [step]});
        assert!(parse(&flow.to_string()).is_err() && !fits(&schema, &schema, &flow, &mut BTreeSet::new()), "{flow}");
    }
}
