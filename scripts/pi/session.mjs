// The session that pi starts in a set-up, found through pi's own classes.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

/** @typedef {{cwd: string, agentDir: string, env: Record<string, string>}} Machine where pi runs, and its environment */
/** @typedef {{model: string | null, thinking: string | null}} Session */

/** @type {Session} */
const NO_SESSION = { model: null, thinking: null };

/**
 * @param {{provider: string, id: string} | undefined} model
 * @param {string} thinking
 * @returns {Session}
 */
function sessionOf(model, thinking) {
  // Without a model, pi's agent holds a placeholder.
  return model && model.provider !== "unknown" ? { model: `${model.provider}/${model.id}`, thinking } : NO_SESSION;
}

/** @param {Record<string, string>} env */
function replaceEnvironment(env) {
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, env);
}

/** @param {string} modules the node_modules directory that holds pi */
export async function loadSessions(modules) {
  /** @param {string} file */
  const load = (file) => import(pathToFileURL(join(modules, "@earendil-works/pi-coding-agent/dist", file)).href);
  const pi = await load("index.js");
  const { resolveProjectTrusted } = await load("core/project-trust.js");
  const { ProjectTrustStore } = await load("core/trust-manager.js");

  /**
   * Whether pi trusts the project when it has no terminal to ask in. Undefined if it cannot read trust.json.
   * @param {Machine} machine
   * @returns {Promise<boolean | undefined>}
   */
  function isTrusted({ cwd, agentDir }) {
    const defaultProjectTrust = pi.SettingsManager.create(cwd, agentDir, {
      projectTrusted: false,
    }).getDefaultProjectTrust();
    const trustStore = new ProjectTrustStore(agentDir);
    const projectTrustContext = { hasUI: false };
    return resolveProjectTrusted({ cwd, trustStore, defaultProjectTrust, projectTrustContext }).catch(() => undefined);
  }

  /**
   * The program makes this choice in a function that it does not export. `programSession` shows that they agree.
   * @param {any} settings
   * @param {any} modelRuntime
   */
  async function enabledModel(settings, modelRuntime) {
    const patterns = settings.getEnabledModels();
    if (!(patterns?.length > 0)) return undefined;
    /** @type {{scopedModels: {model: any, thinkingLevel?: string}[]}} */
    const { scopedModels } = await pi.resolveModelScopeWithDiagnostics(patterns, modelRuntime);
    const [provider, id] = [settings.getDefaultProvider(), settings.getDefaultModel()];
    return scopedModels.find(({ model }) => model.provider === provider && model.id === id) ?? scopedModels[0];
  }

  /**
   * @param {Machine} machine
   * @returns {Promise<Session>}
   */
  async function start(machine) {
    const { cwd, agentDir } = machine;
    const projectTrusted = await isTrusted(machine);
    if (projectTrusted === undefined) return NO_SESSION;
    const settingsManager = pi.SettingsManager.create(cwd, agentDir, { projectTrusted });
    const files = { authPath: join(agentDir, "auth.json"), modelsPath: join(agentDir, "models.json") };
    const modelRuntime = await pi.ModelRuntime.create(files);
    const resourceLoader = new pi.DefaultResourceLoader({ cwd, agentDir, settingsManager });
    await resourceLoader.reload();
    const enabled = await enabledModel(settingsManager, modelRuntime).catch(() => undefined);
    const sessionManager = pi.SessionManager.inMemory(cwd);
    const parts = { cwd, agentDir, modelRuntime, settingsManager, resourceLoader, sessionManager };
    const { session } = await pi.createAgentSession({ ...parts, ...enabled });
    const started = sessionOf(session.model, session.thinkingLevel);
    session.dispose();
    await modelRuntime.dispose();
    return started;
  }

  return {
    /** @param {Machine} machine */
    async session(machine) {
      const before = /** @type {Record<string, string>} */ ({ ...process.env });
      replaceEnvironment(machine.env);
      return await start(machine).finally(() => replaceEnvironment(before));
    },

    /**
     * The same from the `pi` program itself.
     * @param {Machine} machine
     */
    programSession({ cwd, env }) {
      const command = [join(modules, ".bin/pi"), "--mode", "rpc", "--offline", "--no-session"];
      const run = spawnSync(process.execPath, command, { cwd, env, input: '{"type":"get_state"}\n', encoding: "utf8" });
      const answer = run.stdout.split("\n").find((line) => line.includes('"get_state"'));
      const state = answer ? JSON.parse(answer).data : {};
      return sessionOf(state.model, state.thinkingLevel);
    },
  };
}
