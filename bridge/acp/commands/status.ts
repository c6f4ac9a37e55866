// Commands that only report.
import { isDeepStrictEqual } from "node:util";
import { toFailure } from "../../core/failure.ts";
import { bullets, figure, inline, plain } from "../markdown.ts";
import type { Invocation, OwnCommand } from "./invocation.ts";

export const status: OwnCommand = {
  description: "Show the build, provider, model, mode and context",
  async run({ installation, session, conversation }) {
    const { model, models, mode, thoughtLevel } = conversation.settings;
    const { context } = conversation;
    const listed = models.find(({ ref }) => isDeepStrictEqual(ref, model));
    const level = thoughtLevel ? `, thought level ${plain(thoughtLevel)}` : "";
    const share = context && Math.round((100 * context.used) / context.size);
    return table({
      ZCode: plain((await installation.version()) ?? "unknown"),
      Provider: plain(listed?.providerLabel ?? model?.providerId ?? "none"),
      Model: plain(model?.modelId ?? "none") + level,
      Mode: plain(mode),
      Context: context
        ? `${figure(context.used)} of ${figure(context.size)} tokens (${share}%)`
        : "nothing used yet",
      Folder: inline(session.options.cwd),
      Session: inline(session.id),
    });
  },
};

export const usage: OwnCommand = {
  description: "Show the tokens used, and what is left of the Coding Plan",
  async run(invocation) {
    const sections = await Promise.all([tokens(invocation), quota(invocation)]);
    return sections.filter(Boolean).join("\n\n");
  },
};

export const mcp: OwnCommand = {
  description: "Show the MCP servers and their state",
  needs: "list its MCP servers",
  async run({ engine, conversation }) {
    const lines = (await conversation.servers()).map(({ name, status, toolCount, error }) => {
      const tools = `${toolCount} ${toolCount === 1 ? "tool" : "tools"}`;
      return `${inline(name)} ${plain(`${status}, ${error ? engine.redactor.text(error) : tools}`)}`;
    });
    return bullets(lines) || "No MCP server is configured.";
  },
};

async function tokens({ engine, conversation }: Invocation): Promise<string> {
  try {
    const { inputTokens, outputTokens, cacheReadTokens, totalTokens } = await conversation.usage();
    const cached = cacheReadTokens > 0 ? ` (${figure(cacheReadTokens)} from the cache)` : "";
    return `This conversation has used **${figure(totalTokens)} tokens**: ${figure(inputTokens)} in${cached}, ${figure(outputTokens)} out.`;
  } catch (error) {
    if (toFailure(error, engine.redactor).kind !== "unsupported") throw error;
    return "This ZCode cannot count a conversation's tokens.";
  }
}

async function quota({ engine, installation, conversation }: Invocation): Promise<string | undefined> {
  try {
    const windows = await installation.quota(conversation.settings.model?.providerId ?? "");
    const lines = windows?.map(({ label, percentLeft, resetsAt }) => {
      const reset = resetsAt ? `, resets ${when(resetsAt)}` : "";
      return `${label}: **${percentLeft}% left**${reset}`;
    });
    return lines && `Coding Plan:\n\n${bullets(lines)}`;
  } catch (error) {
    return `The Coding Plan's quota could not be read: ${plain(toFailure(error, engine.redactor).message)}`;
  }
}

/** Such as "in 2 h 5 min (Mar 3, 14:30)", in the machine's time zone. */
function when(time: number): string {
  const minutes = Math.max(1, Math.ceil((time - Date.now()) / 60_000));
  const hours = Math.floor(minutes / 60);
  const span =
    hours >= 48 ? `${Math.round(hours / 24)} days` : `${hours ? `${hours} h ` : ""}${minutes % 60} min`;
  const day = { month: "short", day: "numeric" } as const;
  const clock = { hour: "2-digit", minute: "2-digit", hourCycle: "h23" } as const;
  return `in ${span} (${new Date(time).toLocaleString("en-US", { ...day, ...clock })})`;
}

function table(facts: Record<string, string>): string {
  return bullets(Object.entries(facts).map(([name, value]) => `**${name}:** ${value}`));
}
