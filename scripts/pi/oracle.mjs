// What pi does with a settings file, found by starting a session through pi's own classes.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { MODEL } from "./generate.mjs";

/** @typedef {{path: string, cwd: string, agentDir: string}} Place a settings file, and where pi runs to read it */
/** @typedef {"starts" | "drops" | "crashes" | "throws"} Outcome */
/** @typedef {{outcome: Outcome, detail?: string, terminalOnly?: boolean}} Verdict */

/**
 * Whether pi reads no settings from these bytes although there are some.
 * @param {Buffer} bytes
 */
export function isUnreadable(bytes) {
  try {
    const root = JSON.parse(new TextDecoder().decode(bytes));
    return typeof root !== "object" || root === null || Array.isArray(root);
  } catch {
    return bytes.length > 0;
  }
}

/** @param {() => unknown} action */
async function failureOf(action) {
  try {
    await action();
    return undefined;
  } catch (error) {
    return String(error).split("\n")[0];
  }
}

/**
 * Loads pi into this process, and cuts the process off from the user's home, keys and programs.
 * @param {string} modules the node_modules directory that holds pi
 * @param {string} home an empty directory
 */
export async function loadPi(modules, home) {
  for (const name of Object.keys(process.env)) delete process.env[name];
  const env = { HOME: home, PATH: home, TMPDIR: home, PI_OFFLINE: "1", OPENAI_API_KEY: "dummy" };
  Object.assign(process.env, env);

  const piDir = join(modules, "@earendil-works/pi-coding-agent");
  /** @param {string} file */
  const load = (file) => import(pathToFileURL(join(piDir, "dist", file)).href);
  const pi = await load("index.js");
  const http = await load("core/http-dispatcher.js");
  const { builtInExtensions: extensionFactories } = await load("extensions/index.js");
  const changelog = await load("utils/changelog.js");
  const releases = changelog.parseChangelog(join(piDir, "CHANGELOG.md"));
  const modelRuntime = await pi.ModelRuntime.create();
  const [provider, id] = MODEL.split("/");

  /**
   * The steps of pi's start-up that read settings, in its order.
   * @param {Place} place
   * @param {any} settingsManager
   */
  async function start({ cwd, agentDir }, settingsManager) {
    settingsManager.getSessionDir();
    const resourceLoader = new pi.DefaultResourceLoader({ cwd, agentDir, settingsManager, extensionFactories });
    await resourceLoader.reload();
    const [unloaded] = resourceLoader.getExtensions().errors;
    if (unloaded) throw new Error(`Failed to load extension ${unloaded.path}`);
    const patterns = settingsManager.getEnabledModels();
    if (patterns?.length > 0) await pi.resolveModelScopeWithDiagnostics(patterns, modelRuntime);
    try {
      http.applyHttpProxySettings(settingsManager.getGlobalSettings().httpProxy);
      http.configureHttpDispatcher(settingsManager.getHttpIdleTimeoutMs());
    } finally {
      delete process.env.HTTP_PROXY;
      delete process.env.HTTPS_PROXY;
    }
    const sessionManager = pi.SessionManager.inMemory(cwd);
    const parts = { cwd, agentDir, modelRuntime, settingsManager, resourceLoader, sessionManager };
    (await pi.createAgentSession(parts)).session.dispose();
  }

  /** @param {any} settingsManager */
  function showChangelog(settingsManager) {
    const seen = settingsManager.getLastChangelogVersion();
    if (seen) changelog.getNewEntries(releases, seen);
  }

  /** The getters that check their value, and that pi calls only once it is running. @param {any} settingsManager */
  function use(settingsManager) {
    settingsManager.getCompactionSettings({ provider, id });
    settingsManager.getWebSocketConnectTimeoutMs();
    settingsManager.getNpmCommand();
  }

  return {
    /**
     * @param {Place} place
     * @returns {Promise<Verdict>}
     */
    async ask(place) {
      const settings = pi.SettingsManager.create(place.cwd, place.agentDir);
      const refused = settings.drainErrors().length > 0;
      // pi silently ignores a list at the root.
      if (refused || isUnreadable(readFileSync(place.path))) return { outcome: "drops" };
      let detail = await failureOf(() => start(place, settings));
      if (detail) return { outcome: "crashes", detail };
      detail = await failureOf(() => showChangelog(settings));
      if (detail) return { outcome: "crashes", detail, terminalOnly: true };
      detail = await failureOf(() => use(settings));
      return { outcome: detail ? "throws" : "starts", detail };
    },

    /**
     * Whether the `pi` program itself starts, which shows that `ask` follows its start-up.
     * @param {Place} place
     */
    programStarts({ cwd, agentDir }) {
      const command = [join(modules, ".bin/pi"), "--mode", "rpc", "--offline", "--approve", "--no-session"];
      const options = { cwd, env: { ...env, PI_CODING_AGENT_DIR: agentDir }, input: '{"type":"get_state"}\n' };
      return spawnSync(process.execPath, command, options).status === 0;
    },
  };
}
