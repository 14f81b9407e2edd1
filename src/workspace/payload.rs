//! The arguments of an `ant_colony` call, as pi hands them to the tool: converted first, then checked.

use std::sync::LazyLock;

use jsonschema::ValidationError;
use serde_json::Value;

use crate::config::requirement;
use crate::json;
use crate::schema::javascript_number;
use crate::stack::{ColonyRole, Launch};
use crate::words::code;

static SCHEMA: LazyLock<Value> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../../schemas/launch-payload.schema.json")).expect("the schema is JSON")
});

pub struct Payload(Value);

impl Payload {
    /// The error lists each thing for which the tool would refuse the call.
    pub fn new(mut arguments: Value) -> Result<Self, Vec<String>> {
        if let Some(fields) = arguments.as_object_mut() {
            fields.retain(|name, value| !value.is_null() || name == "goal");
            fields.iter_mut().for_each(|(name, value)| convert(value, SCHEMA["properties"][name]["type"].as_str()));
        }
        let validator = jsonschema::validator_for(&SCHEMA).expect("the schema is valid");
        let faults: Vec<_> = validator.iter_errors(&arguments).map(|error| in_words(&error)).collect();
        if faults.is_empty() { Ok(Self(arguments)) } else { Err(faults) }
    }

    pub fn fields() -> impl Iterator<Item = &'static str> {
        SCHEMA["properties"].as_object().into_iter().flat_map(|fields| fields.keys().map(String::as_str))
    }

    /// The tool accepts other fields, and does nothing with them.
    pub fn unread_fields(&self) -> impl Iterator<Item = &str> {
        let names = self.0.as_object().into_iter().flat_map(|fields| fields.keys().map(String::as_str));
        names.filter(|name| SCHEMA["properties"].get(name).is_none())
    }

    pub fn launch<'a>(&'a self, session_model: Option<&'a str>) -> Launch<'a> {
        let launch = Launch {
            goal: self.0["goal"].as_str().unwrap_or_default(),
            models: ColonyRole::ALL.map(|role| self.0[role.payload_field()].as_str()),
            max_cost: self.0["maxCost"].as_f64(),
            delivery_mode: self.0["deliveryMode"].as_str(),
        };
        launch.with_model(ColonyRole::Queen, session_model)
    }
}

/// Models often quote a number, so pi converts between scalars before it checks them.
fn convert(value: &mut Value, wanted: Option<&str>) {
    *value = match (wanted, &*value) {
        (Some("string"), Value::Null | Value::Bool(_) | Value::Number(_)) => value.to_string().into(),
        (Some("number"), Value::Bool(flag)) => u8::from(*flag).into(),
        (Some("number"), Value::String(text)) => match javascript_number(json::trim(text)) {
            Some(number) => json::number(number),
            None => return,
        },
        _ => return,
    };
}

fn in_words(error: &ValidationError) -> String {
    let subject = error.instance_path().as_str().strip_prefix('/').map_or("it".into(), code);
    format!("{subject} must {}", requirement(error))
}
