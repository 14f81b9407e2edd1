//! Turns pi's model catalog into the tables of `src/schema/models.rs`.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::expression::slice;
use crate::json::{Object, list, object, optional_list, text};

/// The providers sorted by name, and pi's two orders of them as positions in that list.
pub fn providers(catalog: &Object) -> String {
    let (current, retired) = (object(&catalog["providers"]), object(&catalog["retired"]));
    let names: BTreeSet<&str> = current.keys().chain(retired.keys()).map(String::as_str).collect();
    let position = |name: &str| names.iter().position(|other| *other == name).expect("it is a provider").to_string();
    let arms: String = names.iter().map(|name| format!("{name:?} => Some({}),", position(name))).collect();
    let mut texts = Texts::default();
    let providers = slice(names.iter().map(|name| provider(name, catalog, &mut texts)));
    format!(
        "/// All providers, including retired ones, sorted by name.
        pub static PROVIDERS: &[Provider] = {providers};
        fn position_of(name: &str) -> Option<usize> {{ match name {{ {arms} _ => None }} }}
        static TEXTS: &str = {:?};
        const CATALOG_ORDER: &[usize] = {};
        const FALLBACK_ORDER: &[usize] = {};
        /// When pi's catalog was made, in milliseconds since 1970.
        pub const CATALOG_DATE: f64 = {}_f64;",
        texts.0,
        slice(current.keys().map(|name| position(name))),
        slice(list(&catalog["fallback_order"]).iter().map(|name| position(text(name)))),
        catalog["generated_at"],
    )
}

/// All texts of the catalog, one after the other.
#[derive(Default)]
struct Texts(String);

impl Texts {
    /// Gives a `TextRange` expression.
    fn add(&mut self, text: &str) -> String {
        let start = self.0.len();
        self.0 += text;
        format!("TextRange({start}, {})", self.0.len())
    }

    /// Gives a slice of `TextRange`.
    fn add_all<'a>(&mut self, texts: impl IntoIterator<Item = &'a str>) -> String {
        slice(texts.into_iter().map(|text| self.add(text)))
    }
}

/// A `Provider` expression.
fn provider(name: &str, catalog: &Object, texts: &mut Texts) -> String {
    let provider = &catalog["providers"][name];
    let rows = optional_list(provider.get("models"));
    let mut by_id: Vec<_> = (0..rows.len()).collect();
    by_id.sort_by_key(|&index| text(&rows[index][0]));
    let names = rows.iter().flat_map(|row| [text(&row[0]), text(&row[1])]).chain([name]);
    let folded = names.map(letters).collect::<Vec<_>>().join("\n");
    let listed = |field| optional_list(provider.get(field)).iter().map(text);
    let retired: BTreeSet<_> = optional_list(catalog["retired"].get(name)).iter().map(text).collect();
    let is_retired = provider.is_null();
    let asks_a_server = list(&catalog["open_ended_providers"]).iter().any(|it| it == name);
    let fields = [
        format!("name: {name:?}, is_retired: {is_retired}"),
        format!("is_open_ended: {}", !is_retired && (rows.is_empty() || asks_a_server)),
        format!("renamed_to: {:?}", catalog["renamed_providers"][name].as_str()),
        format!("default_id: {:?}", provider["default_model"].as_str()),
        format!("takes_oauth: {}, takes_api_key: {}", provider["oauth"] == true, provider["api_key"] == true),
        format!("credentials: {}", texts.add_all(listed("credentials"))),
        format!("models: {}, by_id: &{by_id:?}", slice(rows.iter().map(|row| model(name, row, texts)))),
        format!("other_models: {}", texts.add_all(listed("other_models"))),
        format!("needs_base_url: {}", provider["needs_base_url"] == true),
        format!("retired: {}", texts.add_all(retired)),
        format!("folded: {folded:?}"),
    ];
    format!("Provider {{ {} }}\n", fields.join(", "))
}

/// A `BundledModel` expression.
fn model(provider: &str, row: &Value, texts: &mut Texts) -> String {
    let (id, name) = (text(&row[0]), text(&row[1]));
    format!(
        "BundledModel {{ id: {}, name: {}, lower_reference: {}, lower_name: {}, folded_name: {}, facts: {} }}",
        texts.add(id),
        texts.add(name),
        texts.add(&format!("{provider}/{id}").to_lowercase()),
        texts.add(&name.to_lowercase()),
        texts.add(&letters(id.rsplit('/').next().unwrap_or(id))),
        model_facts(row),
    )
}

/// A test holds this to `spelling::letters`, which the program uses.
fn letters(name: &str) -> String {
    name.to_ascii_lowercase().replace(['-', '_', '.', ' '], "")
}

/// A `ModelFacts` expression for a row of id, display name, context window, prices and thinking levels.
fn model_facts(row: &Value) -> String {
    let [input, output, cache_read, cache_write] = list(&row[3]) else { panic!("{row} should have four prices") };
    let levels: Vec<_> = text(&row[4]).split_whitespace().collect();
    let thinking = if levels.is_empty() {
        "ThinkingLevels::NO_REASONING".to_owned()
    } else {
        let supported = ["off", "minimal", "low", "medium", "high", "xhigh", "max"].map(|it| levels.contains(&it));
        format!("ThinkingLevels {{ reasoning: true, supported: {supported:?} }}")
    };
    format!(
        "ModelFacts {{ context_window: {}, thinking: {thinking}, price: Price {{ input: {input}_f64, \
         output: {output}_f64, cache_read: {cache_read}_f64, cache_write: {cache_write}_f64 }} }}\n",
        row[2]
    )
}
