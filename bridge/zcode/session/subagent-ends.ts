// The stored call of a background sub-agent is "completed" as soon as the sub-agent has started.
import { CLIENTS } from "../../messages/clients.ts";
import { type Fields, fields, rows, text } from "../../wire/json.ts";
import type { SessionClient } from "../client/session-client.ts";
import { hasKind } from "../errors.ts";
import type { HistoryMessage } from "../vocabulary.ts";

/** Marks the stored calls whose sub-agent did not finish as failed. */
export async function failUnfinishedSubagents(
  client: SessionClient,
  messages: HistoryMessage[],
): Promise<void> {
  const calls = messages
    .flatMap(({ content }) => content)
    .flatMap((piece) => (piece.type === "tool" ? piece.change : []))
    .filter(({ name, status }) => name === "Agent" && status === "completed");
  if (calls.length === 0) return;
  const ends = new Map((await endedSubagents(client)).map(({ toolCallId, status }) => [toolCallId, status]));
  for (const call of calls) {
    const end = ends.get(call.id) ?? "success";
    if (end === "success") continue;
    call.status = "failed";
    call.output = end === "lost" ? CLIENTS.subagentLost() : CLIENTS.subagentUnfinished();
  }
}

/** Empty on a build that cannot tell. */
async function endedSubagents(client: SessionClient, endedCursor?: string): Promise<Fields[]> {
  const reply = await client.call("session/subagents", { endedCursor }).catch((error) => {
    if (!hasKind(error, "unsupported")) throw error;
  });
  const { items, nextCursor } = fields(fields(reply).ended);
  const next = text(nextCursor);
  return [...rows(items), ...(next && next !== endedCursor ? await endedSubagents(client, next) : [])];
}
