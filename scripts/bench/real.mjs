// Rows for settings that people wrote, which the generated inputs may not resemble.
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { SETTINGS } from "./inputs.mjs";
import { repository } from "./repository.mjs";
import { besidePeers, manyProjects } from "./rows.mjs";

/**
 * @param {import("./rows.mjs").Setup} setup
 * @param {string} path a settings file, a project, or a directory of settings files
 * @returns {import("./rows.mjs").Row[]}
 */
export function realRows(setup, path) {
  const options = { withMemory: true, mayFail: true };
  if (statSync(path).isFile()) {
    repository(setup.cwd, { [SETTINGS]: readFileSync(path, "utf8") });
    return besidePeers(setup, `${basename(path)}, alone in a repository`, [SETTINGS], options);
  }
  if (existsSync(join(path, SETTINGS))) {
    return besidePeers({ ...setup, cwd: path }, `The settings of ${basename(path)}, in place`, [SETTINGS], options);
  }
  const names = readdirSync(path).filter((name) => name.endsWith(".json"));
  const texts = names.map((name) => readFileSync(join(path, name), "utf8")).filter(isJson);
  const kind = `each with one of the ${texts.length} files in ${basename(path)}`;
  return manyProjects(setup, kind, (random) => ({ [SETTINGS]: random.pick(texts) }), { mayFail: true });
}

/**
 * A validator stops at the first file that is not JSON, and would then seem fast.
 * @param {string} text
 */
function isJson(text) {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
