import { holds, mentions, same, unsupported, type Verdict } from "../../model/check.ts";
import { exchanges, sent } from "../../model/query.ts";
import type { Json, Transcript } from "../../model/transcript.ts";
import {
  commands,
  FAILURE,
  FINDING,
  LOCAL_COMMANDS,
  MISUSED_COMMANDS,
  PLAN_MODEL,
  SERVERS,
  TITLE,
} from "../../scenarios/acp/commands.ts";
import { BRIDGE_CONTRACT } from "../common.ts";
import {
  answered,
  checksOf,
  eachCommand,
  eachReply,
  eachTurn,
  ifOffered,
  offeredCommands,
  saysLacking,
  succeeds,
} from "./parts.ts";
import { ofKind, outcomeOf, readTurns, type Turn, textOf, updateOf } from "./turns.ts";
import { promptsDuring, zcodeCallsDuring, zcodeSaid } from "./zcode-side.ts";

const scenarios = [commands.id];

const says = (turn: Turn, ...parts: string[]): Verdict[] =>
  parts.map((part) => mentions(part, textOf(turn.updates), turn.reply));

/** The params of the create that ZCode accepted for the client's first session. */
function created(transcript: Transcript): Json {
  return exchanges(transcript, "bridge", "zcode", "session/create").find(({ reply }) => reply?.message.result)
    ?.request.message.params;
}

/** Text, and each link's or resource's URI, however it was cut up. */
const asRead = (blocks: Json[]): string =>
  blocks.map(({ text, uri, resource }) => text ?? `<${uri ?? resource?.uri}>`).join("");

export const COMMANDS = [
  ...checksOf("Commands", BRIDGE_CONTRACT, [
    {
      id: "command.no-model-call",
      sentence: "A command that only reports or renames is answered with no model call.",
      scenarios,
      judge: (transcript) =>
        LOCAL_COMMANDS.flatMap((prompt) =>
          eachCommand(prompt, (turn) => [
            same("end_turn", outcomeOf(turn), turn.reply),
            holds(textOf(turn.updates), "an answer", "none", turn.reply),
            same([], promptsDuring(transcript, turn), turn.reply),
          ])(transcript),
        ),
    },
    {
      id: "command.status",
      sentence: "`/status` names the build, the model, the mode and the context's fill.",
      scenarios,
      judge: eachCommand("/status", (turn) => [
        ...says(turn, PLAN_MODEL, "build", "12,395"),
        holds(
          /\d+\.\d+\.\d+/.test(textOf(turn.updates)),
          "ZCode's version",
          textOf(turn.updates),
          turn.reply,
        ),
      ]),
    },
    {
      id: "command.usage",
      sentence:
        "`/usage` gives what is left of each window of a Coding Plan, asked of that provider's own host.",
      scenarios,
      judge: eachCommand("/usage", (turn, { notes, methods }) => [
        ...says(turn, "63%", "91%", "resets", methods.includes("session/usage") ? "12,395" : "tokens"),
        same({ url: "/api/monitor/usage/quota/limit", isSigned: true }, notes["quota request"], turn.reply),
      ]),
    },
    {
      id: "command.mcp",
      sentence: "`/mcp` lists the session's MCP servers.",
      scenarios,
      judge: eachCommand("/mcp", (turn, { methods }) =>
        methods.includes("mcp/list") ? says(turn, ...Object.values(SERVERS)) : saysLacking(turn, "mcp/list"),
      ),
    },
    {
      id: "command.rename",
      sentence: "`/rename` changes the title, in the editor and in ZCode's list.",
      scenarios,
      judge: eachCommand(`/rename ${TITLE}`, (turn, transcript) => {
        if (!transcript.methods.includes("v4/command")) return saysLacking(turn, "v4/command");
        const [list] = answered(transcript, "session/list");
        return [
          mentions(TITLE, ofKind(turn.updates, "session_info_update").map(updateOf), turn.reply),
          mentions(TITLE, list?.result ?? TITLE, list?.reply),
        ];
      }),
    },
    {
      id: "command.help",
      sentence: "`/help` lists every command that the editor was offered.",
      scenarios,
      judge: eachCommand("/help", (turn, transcript) =>
        says(turn, ...offeredCommands(transcript).map((name) => `/${name}`)),
      ),
    },
    {
      id: "command.misused",
      sentence: "A command with bad arguments shows its usage, and does nothing.",
      scenarios,
      judge: (transcript) =>
        MISUSED_COMMANDS.flatMap((prompt) =>
          eachCommand(prompt, (turn) => [
            ...says(turn, "Usage", prompt.split(" ")[0] ?? ""),
            same(
              [],
              zcodeCallsDuring(transcript, turn).map(({ request }) => request.message.method),
              turn.reply,
            ),
          ])(transcript),
        ),
    },
    {
      id: "command.users-own-wins",
      sentence: "A user's own command goes to ZCode, though the bridge has one of that name.",
      scenarios,
      judge: (transcript) =>
        zcodeSaid(transcript, "The user's own undo")
          ? eachTurn(succeeds, "/undo my way")(transcript)
          : unsupported("this build lists no custom commands"),
    },
    {
      id: "command.skills",
      sentence: "A skill is among the commands, and using it asks the model for that skill.",
      scenarios,
      judge: (transcript) =>
        transcript.methods.includes("skills/referenceCatalog")
          ? eachCommand("/tidy the shelf", (turn) => [
              ...says(turn, "Tidied."),
              holds(
                /^[^/].*tidy/.test(promptsDuring(transcript, turn).join()),
                "a prompt that names the skill",
                promptsDuring(transcript, turn),
                turn.reply,
              ),
            ])(transcript)
          : unsupported("this build lists no skills"),
    },
    {
      id: "command.review",
      sentence:
        "`/review` reviews the uncommitted diff in an unlisted session, and the next prompt has its findings.",
      scenarios,
      judge: eachCommand("/review", (turn, transcript) => {
        const [list] = answered(transcript, "session/list");
        return [
          ...says(turn, FINDING),
          mentions("+export const half = 1 / 0;", promptsDuring(transcript, turn), turn.reply),
          same(
            [turn.sessionId],
            list?.result?.sessions?.map(({ sessionId }: Json) => sessionId) ?? [turn.sessionId],
            list?.reply,
          ),
          eachTurn(
            (next) => mentions(FINDING, promptsDuring(transcript, next), next.reply),
            "Fix the finding",
          )(transcript),
        ].flat();
      }),
    },
  ]),
  ...checksOf("Start-up and sign-in", BRIDGE_CONTRACT, [
    {
      id: "startup.warnings-shown",
      tier: "should",
      sentence:
        "A warning about the set-up, such as a bad `ZCODE_BRIDGE_STALL_TIMEOUT`, is shown to the user once.",
      scenarios,
      judge: eachTurn(({ reply }, transcript) => {
        const told = sent(transcript, "bridge", "client").filter((frame) =>
          JSON.stringify(frame.message).includes("STALL_TIMEOUT"),
        );
        return same(1, told.length, told[1] ?? reply);
      }, "Say hello"),
    },
  ]),
  ...checksOf("Sessions and history", BRIDGE_CONTRACT, [
    {
      id: "session.servers-added",
      sentence: "The editor's MCP servers are added to the user's own.",
      scenarios,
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
    },
    {
      id: "session.additional-directories",
      sentence: "Further folders reach ZCode, or the user is told that this build has no such thing.",
      scenarios,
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
    },
    {
      id: "session.history-as-seen",
      sentence:
        "A loaded history keeps mentions as links, pastes out no embedded file, and shows why a turn failed.",
      scenarios,
      judge: ifOffered(
        "loadSession",
        eachTurn(
          ({ request }, transcript) =>
            readTurns(transcript).loads.flatMap((load) => {
              const { updates, reply } = load;
              const isKept = JSON.stringify(zcodeCallsDuring(transcript, load)).includes(FAILURE);
              const replayed = ofKind(updates, "user_message_chunk").map((frame) => updateOf(frame).content);
              return [
                same(`${asRead(request.message.params.prompt)}Fail for good`, asRead(replayed), reply),
                isKept
                  ? mentions(FAILURE, ofKind(updates, "agent_message_chunk").map(updateOf), reply)
                  : unsupported("this build keeps no reason"),
              ];
            }),
          "Compare",
        ),
      ),
    },
  ]),
  ...checksOf("Modes and models", BRIDGE_CONTRACT, [
    {
      id: "mode.guarded",
      sentence: "`guarded` is in the picker if, and only if, ZCode takes that mode.",
      scenarios,
      judge: eachReply("session/set_mode", ({ error }, transcript) => {
        const [opened] = answered(transcript, "session/new");
        const modes = opened?.result?.modes?.availableModes;
        if (!modes) return unsupported("the bridge offers no modes");
        return same(
          !error,
          modes.some(({ id }: Json) => id === "guarded"),
          opened?.reply,
        );
      }),
    },
    {
      id: "thought-level.refused",
      sentence: "A thought level that the model lacks is -32602, of the kind `rejected`.",
      scenarios,
      judge: eachReply("session/set_config_option", ({ error, reply }, { methods }) =>
        methods.includes("session/setThoughtLevel")
          ? same([-32602, "rejected"], [error?.code, error?.data?.kind], reply)
          : unsupported("this build has no session/setThoughtLevel"),
      ),
    },
  ]),
];
