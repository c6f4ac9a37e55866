import { fail, holds, same, type Verdict } from "../../model/check.ts";
import { sent } from "../../model/query.ts";
import type { Frame, Json, Transcript } from "../../model/transcript.ts";
import { history } from "../../scenarios/acp/sessions.ts";
import { BRIDGE_CONTRACT } from "../common.ts";
import { answered, checksOf, eachReply, eachTurn, ifOffered, spec, succeeds, TCK } from "./parts.ts";
import { callsIn } from "./tool-calls.ts";
import { ofKind, readTurns, updateOf } from "./turns.ts";
import { settingsBefore, zcodeSaid } from "./zcode-side.ts";

/** A conversation as its reader sees it: who said what and which calls ran, however it was cut up. */
function outline(updates: Frame[]): string {
  const calls = callsIn(updates);
  let speaker = "";
  return updates
    .map((frame) => {
      const { sessionUpdate, content } = updateOf(frame);
      const call = calls.find(({ frames }) => frames[0] === frame);
      const [next] = call ? ["tool"] : (/^(user|agent)(?=_message_chunk)/.exec(sessionUpdate) ?? []);
      if (!next) return "";
      const label = next === speaker && !call ? "" : `\n${next}: `;
      speaker = next;
      return label + (call ? `${call.state.kind} ${call.state.status}` : content.text);
    })
    .join("");
}

function replaysHistory(transcript: Transcript): Verdict[] {
  const { loads, turns } = readTurns(transcript);
  return loads.flatMap(({ request, reply, updates }) => {
    const past = turns.filter(
      ({ sessionId, request: { link } }) =>
        sessionId === request.message.params.sessionId && link !== request.link,
    );
    const expected = past.map((turn) => `\nuser: ${turn.prompt}${outline(turn.updates)}`).join("");
    return reply ? same(expected, reply.message.error ?? outline(updates), reply) : [];
  });
}

const updatesOf = (transcript: Transcript, kind: string): Frame[] =>
  ofKind(sent(transcript, "bridge", "client"), kind);

export const SESSIONS = checksOf("Sessions and history", spec("session-setup"), [
  {
    id: "session.reply-first",
    tier: "should",
    sentence: "No update for a new session comes before the reply that names it, since editors drop those.",
    source: BRIDGE_CONTRACT,
    judge: eachReply("session/new", ({ result, reply }, { frames }) => {
      const first = frames.find(
        ({ to, message }) => to === "client" && message.params?.sessionId === result?.sessionId,
      );
      if (!result || !first) return [];
      return holds(
        frames.indexOf(first) > frames.indexOf(reply),
        "the reply first",
        first.message.method,
        first,
      );
    }),
  },
  {
    id: "session.title",
    tier: "should",
    sentence: "The client is told the title that ZCode gives a session.",
    source: spec("session-list"),
    scenarios: ["acp.conversation"],
    judge: eachTurn((turn, transcript) => {
      const title = updatesOf(transcript, "session_info_update")
        .map(updateOf)
        .find(({ title }) => title)?.title;
      return holds(
        title && zcodeSaid(transcript, `"title":${JSON.stringify(title)}`),
        "ZCode's title",
        title,
        turn.reply,
      );
    }, "Carry on"),
  },
  {
    id: "session.commands",
    tier: "should",
    sentence: "Slash commands are announced, and `/compact` runs if it is among them.",
    source: spec("slash-commands"),
    scenarios: ["acp.settings"],
    judge: (transcript) => {
      const { turns } = readTurns(transcript);
      const list = updatesOf(transcript, "available_commands_update")[0];
      if (!list) return turns.map(({ reply }) => fail("a list of commands", "none", reply));
      const names: string[] = updateOf(list).availableCommands.map(({ name }: Json) => name);
      const { reply } = turns.find(({ prompt }) => prompt === "/compact" && names.includes("compact")) ?? {};
      return [
        holds(
          names.every((name) => /^[^/\s]+$/.test(name)),
          "names with no slash",
          names,
          list,
        ),
        same(undefined, reply?.message.error, reply),
      ];
    },
  },
  {
    id: "session.list",
    sentence: "A later process lists the sessions of a folder, each with that folder, a title and a time.",
    source: spec("session-list"),
    scenarios: [history.id],
    judge: ifOffered(
      "sessionCapabilities.list",
      eachReply("session/list", ({ result, reply }, transcript) =>
        answered(transcript, "session/new").map((created) => {
          const entry = result?.sessions?.find(
            ({ sessionId }: Json) => sessionId === created.result?.sessionId,
          );
          const isWhole =
            entry?.cwd === transcript.workspace && entry.title && Date.parse(entry.updatedAt) > 1e12;
          return holds(isWhole, "the session's folder, title and time", entry, reply);
        }),
      ),
    ),
  },
  {
    id: "session.load",
    sentence:
      "Loading replays the text and tool calls in order, without hidden messages, and the session goes on.",
    scenarios: [history.id],
    judge: ifOffered("loadSession", (transcript) =>
      [replaysHistory(transcript), eachTurn(succeeds, "Go on after loading")(transcript)].flat(),
    ),
  },
  {
    id: "session.resume",
    sentence: "A session resumed in a new process replays nothing, and answers its next prompt.",
    source: TCK,
    scenarios: [history.id, "acp.resume"],
    judge: ifOffered("sessionCapabilities.resume", (transcript) =>
      [
        same([], readTurns(transcript).strays.map(updateOf), readTurns(transcript).strays[0]),
        eachTurn(
          succeeds,
          transcript.scenario === history.id ? "Go on after resuming" : "Say goodbye",
        )(transcript),
      ].flat(),
    ),
  },
  {
    id: "session.resume-keeps-model",
    sentence: "A resumed session keeps its model.",
    source: BRIDGE_CONTRACT,
    scenarios: [history.id],
    judge: ifOffered(
      "sessionCapabilities.resume",
      eachTurn(({ sessionId, reply }, transcript) => {
        const before = readTurns(transcript).turns.find((turn) => turn.sessionId === sessionId)?.reply;
        const modelAt = (frame?: Frame): unknown =>
          settingsBefore(transcript, sessionId, frame)?.model?.current?.modelId;
        return same(modelAt(before), modelAt(reply), reply);
      }, "Go on after resuming"),
    ),
  },
]);
