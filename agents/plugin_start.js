// Written by `cm install`, which replaces it; `cm uninstall` takes it out.
import { execFile } from "node:child_process";

/** @type {{agent: string, hook: string, server: string, env: Record<string, string>}} */
const cm = WIRING;

/** @typedef {{additionalContext?: string, permissionDecisionReason?: string}} Reply */

/**
 * Never fails, so that the agent goes on whatever is wrong with cm.
 * @param {string} event
 * @param {{session_id: string, cwd: string} & Record<string, unknown>} payload
 * @returns {Promise<Reply>}
 */
async function hook(event, payload) {
  try {
    const output = await new Promise((resolve) => {
      const options = { env: { ...process.env, ...cm.env }, timeout: 5000 };
      const child = execFile(cm.hook, [event, "--agent", cm.agent], options, (_error, text) => resolve(text));
      child.stdin?.on("error", () => resolve("")).end(JSON.stringify(payload));
    });
    return JSON.parse(output).hookSpecificOutput ?? {};
  } catch {
    return {};
  }
}

/** @type {Map<string, Promise<Reply>>} */
const starts = new Map();

/**
 * The text for the system prompt. No transcript keeps that, so a resumed conversation starts as a cleared one.
 * @param {{session_id: string, cwd: string}} where
 * @returns {Promise<string | undefined>}
 */
async function standingText(where) {
  if (!starts.has(where.session_id)) starts.set(where.session_id, hook("SessionStart", { ...where, source: "clear" }));
  return (await starts.get(where.session_id))?.additionalContext;
}
