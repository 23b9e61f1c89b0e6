/** @param {import("@earendil-works/pi-coding-agent").ExtensionAPI} pi */
export default function (pi) {
  /** @param {import("@earendil-works/pi-coding-agent").ExtensionContext} context */
  const where = (context) => ({ session_id: context.sessionManager.getSessionId(), cwd: context.cwd });

  pi.registerMcpServer?.("cm", { command: cm.server, env: cm.env });

  pi.on("before_agent_start", async (event, context) => {
    const standing = await standingText(where(context));
    const { additionalContext } = await hook("UserPromptSubmit", { ...where(context), prompt: event.prompt });
    return {
      systemPrompt: standing && `${event.systemPrompt}\n\n${standing}`,
      message: additionalContext && { customType: "cm", content: additionalContext, display: false },
    };
  });
  pi.on("tool_call", async (event, context) => {
    if (event.toolName !== "bash") return undefined;
    const reply = await hook("PreToolUse", { ...where(context), tool_name: "bash", tool_input: event.input });
    return reply.permissionDecisionReason ? { block: true, reason: reply.permissionDecisionReason } : undefined;
  });
  pi.on("tool_result", async (event, context) => {
    if (!["read", "edit", "write"].includes(event.toolName)) return undefined;
    const call = { ...where(context), tool_name: event.toolName, tool_input: event.input };
    const text = (await hook("AfterTool", call)).additionalContext;
    return text ? { content: [...event.content, { type: "text", text }] } : undefined;
  });
  pi.on("agent_end", async (_event, context) => void (await hook("Stop", where(context))));
  pi.on("session_shutdown", async (_event, context) => void (await hook("SessionEnd", where(context))));
}
