// Creating, listing, loading and resuming sessions.

import { launchAcp } from "../../harness/drivers/acp.ts";
import type { Scenario } from "../../harness/scenario.ts";
import { fail, holds, mentions, same, unsupported, type Verdict } from "../../model/check.ts";
import { drop, rewrite, TO_CLIENT, TO_ZCODE } from "../../model/defect.ts";
import { exchanges, sent } from "../../model/query.ts";
import type { Frame, Json, Transcript } from "../../model/transcript.ts";
import { BRIDGE_CONTRACT } from "../common/bridge-checks.ts";
import { defineFeature } from "../common/feature.ts";
import { EMBEDDED, FAILURE, SERVERS } from "./commands.ts";
import { ANY_MODEL, answer, laterReports, move, REFUSAL } from "./common/damages.ts";
import { answered, eachReply, eachTurn, ifOffered, spec, succeeds, TCK } from "./common/judges.ts";
import { answering, changeOption, NOTES, read, say, write } from "./common/steps.ts";
import { callsIn } from "./common/tool-calls.ts";
import { ofKind, readTurns, updateOf } from "./common/turns.ts";
import { settingsBefore, zcodeCallsDuring, zcodeSaid } from "./common/zcode-side.ts";

const history: Scenario = {
  id: "acp.history",
  files: NOTES,
  script: answering({
    "Start the story": [say("Once upon "), read("notes.txt"), say("一个时间.")],
    "Save the story": [write("story.txt"), say("Saved.")],
    "Start another": [say("Another.")],
    "Go on in the fork": [say("In the fork.")],
    "Go on after loading": [say("Loaded.")],
    "Go on after resuming": [say("Resumed.")],
  }),
  async drive(stage) {
    const first = await launchAcp(stage).initialize();
    const { list, fork, resume } = first.offers.sessionCapabilities ?? {};
    const story = await first.newSession();
    await first.chat(story, "Start the story");
    await first.chat(story, "Save the story");
    const other = await first.require("session/new", first.place());
    await changeOption(first, other, "model");
    await first.chat(other.sessionId, "Start another");
    const forked = fork && (await first.call("session/fork", first.place(story))).result;
    if (forked) await first.chat(forked.sessionId, "Go on in the fork");
    await first.leave();

    const second = await launchAcp(stage).initialize();
    if (list) await second.call("session/list", { cwd: stage.workspace });
    if (second.offers.loadSession) {
      await second.call("session/load", second.place(story));
      await second.chat(story, "Go on after loading");
    }
    if (resume) {
      await second.call("session/resume", second.place(other.sessionId));
      await second.chat(other.sessionId, "Go on after resuming");
      await second.call("session/resume", second.place("no-such-session"));
    }
  },
};

/** The params of the `session/create` that ZCode accepted for the client's first session. */
function created(transcript: Transcript): Json {
  return exchanges(transcript, "bridge", "zcode", "session/create").find(({ reply }) => reply?.message.result)
    ?.request.message.params;
}

/** The text and the URIs of links and resources, however they were split into blocks. */
const contentText = (blocks: Json[]): string =>
  blocks.map(({ text, uri, resource }) => text ?? `<${uri ?? resource?.uri}>`).join("");

/** Who said what and which tools ran, however the updates were split. */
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

export const SESSIONS = defineFeature({
  scenarios: [history],
  defaults: { feature: "Sessions and history", profile: "open-bridge", source: BRIDGE_CONTRACT },
  checks: [
    {
      id: "acp.session.servers-added",
      sentence: "The editor's MCP servers are added to the user's own.",
      scenarios: ["acp.commands"],
      judge: eachTurn(
        ({ reply }, transcript) =>
          same(
            Object.values(SERVERS).sort(),
            created(transcript)
              ?.mcpServers?.map(({ name }: Json) => name)
              .sort(),
            reply,
          ),
        "Say hello",
      ),
      defects: [
        {
          name: "replaces the user's servers",
          damage: rewrite([TO_ZCODE, "session/create"], SERVERS.own, SERVERS.editor),
        },
      ],
    },
    {
      id: "acp.session.additional-directories",
      sentence: "Additional folders reach ZCode, or the user is told that this build does not support them.",
      subjects: ["additionalDirectories"],
      scenarios: ["acp.commands"],
      judge: ifOffered(
        "sessionCapabilities.additionalDirectories",
        eachTurn(({ updates, reply }, transcript) => {
          const given = created(transcript)?.additionalDirectories;
          if (given || !zcodeSaid(transcript, "additionalDirectories"))
            return same([transcript.workspace], given, reply);
          const isTold = updates.some((frame) => updateOf(frame)._meta?.zcode?.notice === "option");
          return isTold
            ? unsupported("this build takes one folder")
            : holds(false, "a notice", "none", reply);
        }, "Say hello"),
      ),
      defects: [
        { name: "drops further folders", damage: rewrite([TO_ZCODE], "additionalDirectories", "ignored") },
      ],
    },
    {
      id: "acp.session.history-as-seen",
      sentence:
        "A loaded history keeps mentions as links, omits the text of embedded files, and shows why a turn failed.",
      scenarios: ["acp.commands"],
      judge: ifOffered(
        "loadSession",
        eachTurn(
          ({ request }, transcript) =>
            readTurns(transcript).loads.flatMap((load) => {
              const { updates, reply } = load;
              const isKept = JSON.stringify(zcodeCallsDuring(transcript, load)).includes(FAILURE);
              const replayed = ofKind(updates, "user_message_chunk").map((frame) => updateOf(frame).content);
              return [
                same(
                  `${contentText(request.message.params.prompt)}Fail for good`,
                  contentText(replayed),
                  reply,
                ),
                isKept
                  ? mentions(FAILURE, ofKind(updates, "agent_message_chunk").map(updateOf), reply)
                  : unsupported("this build keeps no reason"),
              ];
            }),
          "Compare",
        ),
      ),
      defects: [
        {
          name: "pastes an embedded file into the history",
          damage: rewrite([TO_CLIENT, "user_message_chunk"], " with ", EMBEDDED),
        },
        {
          name: "replays a failed turn without its reason",
          damage: drop(TO_CLIENT, "agent_message_chunk", FAILURE),
        },
      ],
    },
    {
      id: "acp.session.reply-first",
      sentence:
        "No update for a new session comes before the reply with its id, since editors drop such updates.",
      tier: "should",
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
      defects: [
        {
          name: "sends commands before the session's id",
          scenario: "acp.conversation",
          damage: move([TO_CLIENT, "available_commands_update"], "start"),
        },
      ],
    },
    {
      id: "acp.session.title",
      sentence: "The client is told the title that ZCode gives a session.",
      tier: "should",
      profile: "spec",
      source: spec("session-list"),
      subjects: ["title"],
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
      defects: [{ name: "sends no title", damage: drop(TO_CLIENT, "session_info_update") }],
    },
    {
      id: "acp.session.commands",
      sentence: "Slash commands are announced, and `/compact` runs if it is among them.",
      tier: "should",
      profile: "spec",
      source: spec("slash-commands"),
      scenarios: ["acp.settings"],
      judge: (transcript) => {
        const { turns } = readTurns(transcript);
        const list = updatesOf(transcript, "available_commands_update")[0];
        if (!list) return turns.map(({ reply }) => fail("a list of commands", "none", reply));
        const names: string[] = updateOf(list).availableCommands.map(({ name }: Json) => name);
        const { reply } =
          turns.find(({ prompt }) => prompt === "/compact" && names.includes("compact")) ?? {};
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
      defects: [{ name: "announces no commands", damage: drop(TO_CLIENT, "available_commands_update") }],
    },
    {
      id: "acp.session.list",
      sentence: "A later process lists the sessions of a folder, each with that folder, a title and a time.",
      profile: "spec",
      source: spec("session-list"),
      scenarios: ["acp.history"],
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
      defects: [
        {
          name: "lists times in seconds",
          damage: rewrite(
            [TO_CLIENT, '"sessions"'],
            /"updatedAt":"[^"]*"/g,
            '"updatedAt":"1970-01-21T00:00:00Z"',
          ),
        },
      ],
    },
    {
      id: "acp.session.load",
      sentence:
        "Loading replays the text and tool calls in order, without hidden messages, and the session continues.",
      profile: "spec",
      source: spec("session-setup"),
      scenarios: ["acp.history"],
      judge: ifOffered("loadSession", (transcript) =>
        [replaysHistory(transcript), eachTurn(succeeds, "Go on after loading")(transcript)].flat(),
      ),
      defects: [{ name: "replays no prompts", damage: drop(TO_CLIENT, "user_message_chunk") }],
    },
    {
      id: "acp.session.resume",
      sentence: "A session resumed in a new process replays nothing, and answers its next prompt.",
      profile: "spec",
      source: TCK,
      scenarios: ["acp.history", "acp.resume"],
      judge: ifOffered("sessionCapabilities.resume", (transcript) =>
        [
          same([], readTurns(transcript).strays.map(updateOf), readTurns(transcript).strays[0]),
          eachTurn(
            succeeds,
            transcript.scenario === history.id ? "Go on after resuming" : "Say goodbye",
          )(transcript),
        ].flat(),
      ),
      defects: [{ name: "cannot prompt after a resume", damage: answer(["Go on after resuming"], REFUSAL) }],
    },
    {
      id: "acp.session.resume-keeps-model",
      sentence: "A resumed session keeps its model.",
      scenarios: ["acp.history"],
      judge: ifOffered(
        "sessionCapabilities.resume",
        eachTurn(({ sessionId, reply }, transcript) => {
          const before = readTurns(transcript).turns.find((turn) => turn.sessionId === sessionId)?.reply;
          const modelAt = (frame?: Frame): unknown =>
            settingsBefore(transcript, sessionId, frame)?.model?.current?.modelId;
          return same(modelAt(before), modelAt(reply), reply);
        }, "Go on after resuming"),
      ),
      defects: [
        {
          name: "forgets the model on a resume",
          damage: laterReports('"session/resume"', ANY_MODEL, '"modelId":"default"'),
        },
      ],
    },
  ],
});
