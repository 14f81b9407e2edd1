//! Which files pi can import as an extension. If an import fails, pi does not start.

use std::path::Path;

use crate::tree::Tree;

const SCRIPT_ENDINGS: [&str; 9] = ["ts", "js", "mjs", "cjs", "mts", "cts", "tsx", "jsx", "node"];

/// The usual ways to write a default export, in ES modules and in CommonJS.
const DEFAULT_EXPORTS: [&str; 5] =
    ["export default", " as default", "{ default }", "module.exports =", "exports.default"];

/// Whether the file's name allows it to be a script.
pub fn may_be_script(file: &Path) -> bool {
    file.extension().is_none_or(|ending| SCRIPT_ENDINGS.iter().any(|script| ending == *script))
}

/// Whether the file is a script with a default export, which pi calls. An unusual way to export one gives false.
pub fn is_loadable_extension(tree: &dyn Tree, file: &Path) -> bool {
    if !may_be_script(file) {
        return false;
    }
    let Ok(source) = tree.read(file) else { return false };
    let mut code =
        source.as_str().unwrap_or_default().lines().filter(|line| !line.trim_start().starts_with(['/', '*']));
    code.any(|line| DEFAULT_EXPORTS.iter().any(|export| line.contains(export)))
}
