/** @type {import("@opencode-ai/plugin").Plugin} */
export const CmMemory = async ({ directory }) => {
  /** @param {string} session */
  const where = (session) => ({ session_id: session, cwd: directory });
  return {
    async config(settings) {
      settings.mcp = { cm: { type: "local", command: [cm.server], environment: cm.env }, ...settings.mcp };
    },
    async "experimental.chat.system.transform"({ sessionID }, { system }) {
      const standing = sessionID && (await standingText(where(sessionID)));
      if (standing) system.push(standing);
    },
    async "chat.message"({ sessionID }, { parts }) {
      const typed = parts.findLast((part) => part.type === "text" && !part.synthetic);
      if (!typed) return;
      await standingText(where(sessionID));
      const text = (await hook("UserPromptSubmit", { ...where(sessionID), prompt: typed.text })).additionalContext;
      if (text) parts.push({ ...typed, id: `${typed.id}cm`, text, synthetic: true });
    },
    async "tool.execute.before"({ tool, sessionID }, { args }) {
      if (tool !== "bash") return;
      const reply = await hook("PreToolUse", { ...where(sessionID), tool_name: tool, tool_input: args });
      if (reply.permissionDecisionReason) throw new Error(reply.permissionDecisionReason);
    },
    async "tool.execute.after"({ tool, sessionID, args }, result) {
      if (!["read", "edit", "write"].includes(tool)) return;
      const reply = await hook("AfterTool", { ...where(sessionID), tool_name: tool, tool_input: args });
      if (reply.additionalContext) result.output += `\n\n${reply.additionalContext}`;
    },
    async dispose() {
      for (const session of starts.keys()) await hook("SessionEnd", where(session));
    },
  };
};
