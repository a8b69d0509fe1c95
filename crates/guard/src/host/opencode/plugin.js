// Written by `beleg guard install`, and removed by `beleg guard uninstall`.
// It holds no rule: it hands each event of OpenCode 1 or 2 to beleg, and carries out the reply.

import { spawn } from "node:child_process";

const PROGRAM = "beleg";
const TIMEOUT_MS = 10_000;

/** @typedef {{ refusal?: string, toModel?: string, toUser?: string }} Reply */

/** @type {(event: object) => Promise<string>} */
const runHook = (event) =>
  new Promise((resolve, reject) => {
    const child = spawn(PROGRAM, ["guard", "hook", "opencode"], { stdio: ["pipe", "pipe", "ignore"] });
    const timer = setTimeout(() => child.kill("SIGKILL"), TIMEOUT_MS);
    let output = "";
    child.stdout.setEncoding("utf8").on("data", (text) => (output += text));
    child.stdin.on("error", () => {}).end(JSON.stringify(event));
    child.on("error", (error) => (clearTimeout(timer), reject(error)));
    child.on("close", (code, signal) => {
      clearTimeout(timer);
      if (code === 0) resolve(output);
      else reject(new Error(`it ended with ${code ?? signal}`));
    });
  });

/**
 * Returns the function that asks beleg. That function never throws, since a throw would deny the call.
 * @param {string} directory
 * @param {(sessionID: string) => Promise<string | undefined>} parentOf
 * @returns {(sessionID: string, event: object) => Promise<Reply>}
 */
function connect(directory, parentOf) {
  /** @type {Map<string, string>} */
  const roots = new Map();
  /** @type {(sessionID: string) => Promise<string>} */
  const rootOf = async (sessionID) => {
    const parent = roots.has(sessionID) ? undefined : await parentOf(sessionID);
    const root = roots.get(sessionID) ?? (parent ? await rootOf(parent) : sessionID);
    roots.set(sessionID, root);
    return root;
  };
  return async (sessionID, event) => {
    try {
      const output = await runHook({ ...event, directory, rootSessionID: await rootOf(sessionID) });
      const reply = JSON.parse(output || "{}");
      const refusal = reply.decision === "block" ? reply.reason : undefined;
      return { refusal, toModel: reply.hookSpecificOutput?.additionalContext, toUser: reply.systemMessage };
    } catch (error) {
      const warning = `beleg could not be run, so no contract is in force (${error}). Tell the user.`;
      return { toModel: warning, toUser: warning };
    }
  };
}

/**
 * A throw would end the run without the reason, so a refused prompt is replaced by it.
 * @type {(refusal: string) => string}
 */
const inPlaceOfPrompt = (refusal) => `${refusal}\nYou cannot see the prompt. Tell the user why, and do nothing else.`;

/** @type {(parts: any[] | undefined) => string} */
const textOf = (parts) => (parts ?? []).flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n");

/** @param {any} host */
async function version1({ client, directory }) {
  const askBeleg = connect(directory, async (id) => (await client.session.get({ path: { id } })).data?.parentID);
  /** @type {typeof askBeleg} */
  const ask = async (sessionID, event) => {
    const reply = await askBeleg(sessionID, event);
    if (reply.toUser) client.tui.showToast({ body: { message: reply.toUser, variant: "warning" } }).catch(() => {});
    return reply;
  };
  /** @type {Record<string, (input: any, output: any) => Promise<void>>} */
  const hooks = {
    "tool.execute.before": async (input, output) => {
      const { refusal } = await ask(input.sessionID, { input, output });
      if (refusal) throw new Error(refusal);
    },
    "tool.execute.after": async (input, output) => {
      const { toModel } = await ask(input.sessionID, { input, output: { metadata: { exit: output?.metadata?.exit } } });
      if (toModel && Array.isArray(output?.content)) output.content.push({ type: "text", text: toModel });
      else if (toModel && output) output.output += `\n\n${toModel}`;
    },
    "chat.message": async (input, output) => {
      const { refusal, toModel } = await ask(input.sessionID, { input, output });
      const first = output.parts.find((/** @type {any} */ part) => part.type === "text");
      if (first && refusal) output.parts.splice(0, Infinity, { ...first, text: inPlaceOfPrompt(refusal) });
      else if (first && toModel) first.text += `\n\n${toModel}`;
    },
    event: async ({ event }) => {
      if (event.type !== "session.idle") return;
      const path = { id: event.properties.sessionID };
      const last = (await client.session.messages({ path, query: { limit: 1 } })).data?.at(-1);
      // A turn that the user has interrupted stays ended.
      if (last?.info.role !== "assistant" || last.info.error) return;
      const { refusal } = await ask(path.id, { ...event, answer: textOf(last.parts) });
      const parts = [{ type: "text", text: refusal, synthetic: true }];
      if (refusal) await client.session.promptAsync({ path, body: { agent: last.info.agent, parts } });
    },
  };
  return hooks;
}

/** @param {any} host */
async function version2({ location, session, tool }) {
  const ask = connect(location.directory, async (sessionID) => (await session.get({ sessionID })).parentID);
  await tool.hook("execute.before", async (/** @type {any} */ event) => {
    const { refusal } = await ask(event.sessionID, event);
    if (refusal) throw new Error(refusal);
  });
  await tool.hook("execute.after", async (/** @type {any} */ event) => {
    const { result } = event;
    const { toModel } = await ask(event.sessionID, { ...event, result: { metadata: { exit: result?.metadata?.exit } } });
    if (!toModel || !result) return;
    const content = typeof result.content === "string" ? [{ type: "text", text: result.content }] : result.content;
    event.result = { ...result, content: [...(content ?? []), { type: "text", text: toModel }] };
  });
  await session.hook("prompt", async (/** @type {any} */ event) => {
    const { refusal, toModel } = await ask(event.sessionID, event);
    if (refusal) event.prompt = { text: inPlaceOfPrompt(refusal), files: [] };
    else if (toModel) event.prompt.text += `\n\n${toModel}`;
  });
  await session.hook("experimental.idle", async (/** @type {any} */ event) => {
    const { sessionID } = event;
    const messages = await session.context({ sessionID }).catch(() => []);
    const answer = textOf(messages.findLast((/** @type {any} */ message) => message.type === "assistant")?.content);
    const { refusal } = await ask(sessionID, { ...event, answer });
    if (refusal) await session.synthetic({ sessionID, text: refusal });
  });
}

export default { id: "beleg", server: version1, setup: version2 };
