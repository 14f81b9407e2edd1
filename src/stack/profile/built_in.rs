//! pi-stack's own profiles, from `schemas/profiles/`. They are parsed only when one is asked for.

use std::sync::{LazyLock, OnceLock};

use serde_json::{Map, Value as Json, json};

use crate::json::Document;
use crate::schema::{Generation, Key, ROOT};
use crate::text::Source;

const FAMILIES: [&str; 3] = [
    include_str!("../../../schemas/profiles/model-policy.json"),
    include_str!("../../../schemas/profiles/baseline.json"),
    include_str!("../../../schemas/profiles/governance.json"),
];

pub static ALL: LazyLock<Vec<BuiltIn>> = LazyLock::new(|| {
    let family = |text| serde_json::from_str::<Map<_, _>>(text).expect("the profiles are JSON");
    let read = |(name, data)| BuiltIn { name, ..serde_json::from_value(data).expect("the profiles fit `BuiltIn`") };
    FAMILIES.into_iter().flat_map(family).map(read).collect()
});

#[derive(Debug, Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct BuiltIn {
    #[serde(skip)]
    pub name: String,
    pub summary: String,
    #[serde(rename = "only-0.8")]
    is_only_in_0_8: bool,
    /// The profile whose settings and roles this one starts from.
    extends: Option<String>,
    #[serde(rename = "piStack")]
    stack: Map<String, Json>,
    #[serde(rename = "piStack-0.7")]
    stack_in_0_7: Map<String, Json>,
    /// The model recommended for each role. pi-stack 0.7 writes these as `roleModels`; 0.8 writes none.
    roles: Map<String, Json>,
    #[serde(skip)]
    documents: [OnceLock<Document>; 2],
}

pub fn find(name: &str) -> Option<&'static BuiltIn> {
    ALL.iter().find(|profile| profile.name == name)
}

impl BuiltIn {
    pub fn is_in(&self, generation: Generation) -> bool {
        !self.is_only_in_0_8 || generation == Generation::ModelGate
    }

    /// The profiles that this one extends, from the most basic one, and then this one.
    fn inheritance_chain(&self) -> impl Iterator<Item = &Self> {
        let ancestors = std::iter::successors(Some(self), |profile| find(profile.extends.as_ref()?));
        ancestors.collect::<Vec<_>>().into_iter().rev()
    }

    pub fn roles(&self) -> Map<String, Json> {
        self.inheritance_chain().flat_map(|profile| profile.roles.clone()).collect()
    }

    pub fn document(&self, generation: Generation) -> &Document {
        self.documents[generation as usize].get_or_init(|| {
            let (mut root, is_0_7) = (json!({}), generation == Generation::SparkGate);
            for profile in self.inheritance_chain() {
                merge(&mut root, &json!({"piStack": profile.stack}));
                if is_0_7 {
                    merge(&mut root, &json!({"piStack": profile.stack_in_0_7}));
                }
            }
            let roles = self.roles();
            if is_0_7 && !roles.is_empty() {
                root["piStack"]["colonyPilot"]["modelPolicy"]["roleModels"] = roles.into();
            }
            remove_unknown_keys(&mut root, &ROOT, generation);
            Document::parse(Source::named(&self.name, root.to_string())).expect("the profiles are shallow")
        })
    }
}

/// Merges objects key by key, and replaces any other value.
fn merge(base: &mut Json, over: &Json) {
    if base.is_object()
        && let Some(members) = over.as_object()
    {
        for (name, value) in members {
            merge(&mut base[name], value);
        }
    } else {
        *base = over.clone();
    }
}

fn remove_unknown_keys(block: &mut Json, key: &'static Key, generation: Generation) {
    let Some(members) = block.as_object_mut() else { return };
    members.retain(|name, value| {
        let inner = key.member(name).expect("the profiles hold only keys of the schemas");
        remove_unknown_keys(value, inner, generation);
        inner.is_known_to(generation)
    });
}
