// Commands that only report.

import { isDeepStrictEqual } from "node:util";
import { toFailure } from "../../core/failure.ts";
import { COMMANDS } from "../../messages/commands.ts";
import { DOCTOR } from "../../messages/doctor.ts";
import { QUOTA } from "../../messages/quota.ts";
import { bullets, figure, inline, plain } from "../markdown.ts";
import type { Invocation, OwnCommand } from "./invocation.ts";

export const status: OwnCommand = {
  description: COMMANDS.aboutStatus,
  async run({ installation, session, conversation }) {
    const { model, models, mode, thoughtLevel } = conversation.settings;
    const { context } = conversation;
    const listed = models.find(({ ref }) => isDeepStrictEqual(ref, model));
    const level = thoughtLevel ? COMMANDS.level(plain(thoughtLevel)) : "";
    const share = context && Math.round((100 * context.used) / context.size);
    return table({
      ZCode: plain((await installation.version()) ?? DOCTOR.unknown()),
      [COMMANDS.provider()]: plain(listed?.providerLabel ?? model?.providerId ?? DOCTOR.none()),
      [COMMANDS.model()]: plain(model?.modelId ?? DOCTOR.none()) + level,
      [COMMANDS.mode()]: plain(mode),
      [COMMANDS.context()]: context
        ? COMMANDS.fill(figure(context.used), figure(context.size), share)
        : COMMANDS.unused(),
      [COMMANDS.folder()]: inline(session.options.cwd),
      [COMMANDS.session()]: inline(session.id),
    });
  },
};

export const usage: OwnCommand = {
  description: COMMANDS.aboutUsage,
  async run(invocation) {
    const sections = await Promise.all([tokens(invocation), quota(invocation)]);
    return sections.filter(Boolean).join("\n\n");
  },
};

export const mcp: OwnCommand = {
  description: COMMANDS.aboutMcp,
  needs: COMMANDS.listingServers,
  async run({ engine, conversation }) {
    const lines = (await conversation.servers()).map(({ name, status, toolCount, error }) => {
      const tools = COMMANDS.toolCount(toolCount);
      return `${inline(name)} ${plain(`${status}, ${error ? engine.redactor.text(error) : tools}`)}`;
    });
    return bullets(lines) || COMMANDS.noServers();
  },
};

async function tokens({ engine, conversation }: Invocation): Promise<string> {
  try {
    const { inputTokens, outputTokens, cacheReadTokens, totalTokens } = await conversation.usage();
    const cached = cacheReadTokens > 0 ? COMMANDS.cached(figure(cacheReadTokens)) : "";
    return COMMANDS.tokensUsed(figure(totalTokens), figure(inputTokens), cached, figure(outputTokens));
  } catch (error) {
    if (toFailure(error, engine.redactor).kind !== "unsupported") throw error;
    return COMMANDS.cannotCount();
  }
}

async function quota({ engine, installation, conversation }: Invocation): Promise<string | undefined> {
  try {
    const windows = await installation.quota(conversation.settings.model?.providerId ?? "");
    const lines = windows?.map(({ label, percentLeft, resetsAt }) => {
      return QUOTA.left(label, percentLeft, resetsAt ? when(resetsAt) : "");
    });
    return lines && `Coding Plan:\n\n${bullets(lines)}`;
  } catch (error) {
    return QUOTA.unread(plain(toFailure(error, engine.redactor).message));
  }
}

/** Such as "in 2 h 5 min (Mar 3, 14:30)", in the machine's time zone. */
export function when(time: number): string {
  const minutes = Math.max(1, Math.ceil((time - Date.now()) / 60_000));
  const hours = Math.floor(minutes / 60);
  const span = hours >= 48 ? QUOTA.days(Math.round(hours / 24)) : QUOTA.minutes(hours, minutes % 60);
  const day = { month: "short", day: "numeric" } as const;
  const clock = { hour: "2-digit", minute: "2-digit", hourCycle: "h23" } as const;
  return QUOTA.when(span, new Date(time), { ...day, ...clock });
}

function table(facts: Record<string, string>): string {
  return bullets(Object.entries(facts).map(([name, value]) => `**${name}:** ${value}`));
}
