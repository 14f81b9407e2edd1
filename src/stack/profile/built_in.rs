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
    fragments: [OnceLock<Document>; 2],
}

pub fn find(name: &str) -> Option<&'static BuiltIn> {
    ALL.iter().find(|profile| profile.name == name)
}

impl BuiltIn {
    pub fn is_in(&self, generation: Generation) -> bool {
        !self.is_only_in_0_8 || generation == Generation::ModelGate
    }

    /// From the furthest ancestor to this profile.
    fn lineage(&self) -> impl Iterator<Item = &Self> {
        let upwards = std::iter::successors(Some(self), |profile| find(profile.extends.as_ref()?));
        upwards.collect::<Vec<_>>().into_iter().rev()
    }

    pub fn roles(&self) -> Map<String, Json> {
        self.lineage().flat_map(|profile| profile.roles.clone()).collect()
    }

    pub fn fragment(&self, generation: Generation) -> &Document {
        self.fragments[generation as usize].get_or_init(|| {
            let (mut root, is_old) = (json!({}), generation == Generation::SparkGate);
            for profile in self.lineage() {
                merge(&mut root, &json!({"piStack": profile.stack}));
                if is_old {
                    merge(&mut root, &json!({"piStack": profile.stack_in_0_7}));
                }
            }
            if let Some(roles) = Some(self.roles()).filter(|roles| is_old && !roles.is_empty()) {
                root["piStack"]["colonyPilot"]["modelPolicy"]["roleModels"] = roles.into();
            }
            keep_known(&mut root, &ROOT, generation);
            Document::parse(Source::named(&self.name, root.to_string())).expect("the profiles are shallow")
        })
    }
}

/// Objects merge; anything else is replaced.
fn merge(base: &mut Json, over: &Json) {
    match over.as_object().filter(|_| base.is_object()) {
        Some(members) => members.iter().for_each(|(name, value)| merge(&mut base[name], value)),
        None => *base = over.clone(),
    }
}

fn keep_known(block: &mut Json, key: &'static Key, generation: Generation) {
    let Some(members) = block.as_object_mut() else { return };
    members.retain(|name, value| {
        let inner = key.member(name).expect("the profiles hold only keys of the schemas");
        keep_known(value, inner, generation);
        inner.is_known_to(generation)
    });
}
