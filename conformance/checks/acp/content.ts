// What goes to the model with a prompt, and what comes back beside its words.

import { fail, holds, mentions, pass, same, type Verdict } from "../../model/check.ts";
import type { Json, Transcript } from "../../model/transcript.ts";
import { BRIDGE_CONTRACT } from "../common.ts";
import {
  type Answered,
  checksOf,
  eachReply,
  eachTurn,
  ifOffered,
  type Judge,
  spec,
  succeeds,
} from "./parts.ts";
import { ofKind, outcomeOf, updateOf } from "./turns.ts";
import { zcodeCallsDuring } from "./zcode-side.ts";

function sentOn(call: Answered, transcript: Transcript): string {
  return JSON.stringify(zcodeCallsDuring(transcript, call).map(({ request }) => request.message.params));
}

/** For each block of this type, ZCode gets the part that `essence` names. */
function passesOn(type: string, essence: (block: Json) => string): Judge {
  return eachReply("session/prompt", (call, transcript): Verdict[] =>
    call.params.prompt
      .filter((block: Json) => block.type === type)
      .map((block: Json) =>
        type === "audio" && call.error
          ? pass
          : mentions(essence(block), sentOn(call, transcript), call.request),
      ),
  );
}

const lastPart = (uri: string): string => uri.split("/").slice(-2).join("/");

export const PROMPT_CONTENT = checksOf("Prompt content", spec("content"), [
  {
    id: "prompt.links",
    sentence: "A link to a file, a folder or a web page reaches the model.",
    scenarios: ["acp.conversation"],
    judge: passesOn("resource_link", ({ uri }) => lastPart(uri)),
  },
  {
    id: "prompt.embedded",
    sentence: "Embedded text reaches the model whole, and a binary resource at least by name.",
    scenarios: ["acp.conversation"],
    judge: ifOffered(
      "promptCapabilities.embeddedContext",
      passesOn("resource", ({ resource }) => resource.text ?? resource.uri.split("/").at(-1)),
    ),
  },
  {
    id: "prompt.image",
    sentence: "An image reaches the model.",
    scenarios: ["acp.conversation"],
    judge: ifOffered(
      "promptCapabilities.image",
      // v4 takes an image as a file, of which the frame tells the type and the size.
      (transcript) =>
        passesOn("image", ({ data, mimeType }) =>
          transcript.methods.includes("session/send")
            ? data
            : `"mime":"${mimeType}","bytes":${Buffer.byteLength(data, "base64")}`,
        )(transcript),
    ),
  },
  {
    id: "prompt.nothing-dropped",
    // ACP forbids a client to send it.
    tier: "should",
    sentence: "Content that the bridge did not ask for is passed on or refused, never dropped in silence.",
    source: BRIDGE_CONTRACT,
    scenarios: ["acp.conversation"],
    judge: passesOn("audio", ({ data }) => data),
  },
  {
    id: "prompt.not-a-command",
    sentence: "A prompt that starts with a path is no slash command: it reaches the model.",
    source: BRIDGE_CONTRACT,
    scenarios: ["acp.conversation"],
    judge: eachTurn(succeeds, "/var/app.log"),
  },
  {
    id: "prompt.empty",
    tier: "should",
    sentence: "An empty prompt gets -32602.",
    source: BRIDGE_CONTRACT,
    scenarios: ["acp.conversation"],
    judge: eachReply("session/prompt", ({ params, error, reply }) =>
      params.prompt.length === 0 ? same(-32602, error?.code, reply) : [],
    ),
  },
  {
    id: "prompt.mcp-servers",
    sentence: "The client's stdio MCP servers are passed on to ZCode.",
    source: `${spec("session-setup")}#mcp-servers`,
    scenarios: ["acp.conversation"],
    judge: eachReply("session/new", (call, transcript) => {
      if (call.params.mcpServers.length === 0) return [];
      const created = zcodeCallsDuring(transcript, call, "session/create").find(
        ({ reply }) => reply?.message.result,
      );
      if (!created || call.error) return fail("a session", call.error, call.reply);
      return same(call.params.mcpServers, created.request.message.params.mcpServers, created.request);
    }),
  },
]);

const countsIn = (steps: Json[]): Json[] => steps.filter(({ type }) => type === "usage");

export const PLANS_AND_USAGE = checksOf("Plans and usage", BRIDGE_CONTRACT, [
  {
    id: "plan.entries",
    sentence: "The model's todo list is shown as a plan, with each entry's status and priority.",
    source: spec("agent-plan"),
    scenarios: ["acp.conversation"],
    judge: eachTurn(({ steps, updates, reply }) => {
      const todos = steps.findLast((step) => step.type === "todos")?.todos;
      const plan = ofKind(updates, "plan").at(-1);
      const entries =
        plan &&
        updateOf(plan).entries.map(({ content, status, priority }: Json) => ({ content, status, priority }));
      return todos ? same(todos, entries, plan ?? reply) : [];
    }),
  },
  {
    id: "usage.context-fill",
    sentence: "The context meter shows the last request's tokens, not the sum of all.",
    scenarios: ["acp.conversation"],
    judge: eachTurn(({ steps, updates, reply }) => {
      const last = countsIn(steps).at(-1);
      if (!last) return [];
      const meter = ofKind(updates, "usage_update").at(-1);
      const { used, size } = meter ? updateOf(meter) : { used: undefined, size: undefined };
      const fill = last.inputTokens + last.outputTokens;
      return holds(
        used >= last.inputTokens && used <= fill && size > fill,
        `${fill} of the window`,
        { used, size },
        meter ?? reply,
      );
    }),
  },
  {
    id: "usage.turn-total",
    tier: "should",
    sentence: "The prompt's reply counts the tokens of all the turn's requests.",
    scenarios: ["acp.conversation"],
    judge: eachTurn((turn) => {
      const counts = countsIn(turn.steps);
      if (counts.length === 0 || outcomeOf(turn) !== "end_turn") return [];
      return ["inputTokens", "outputTokens"].map((key) => {
        const sum = counts.reduce((total, count) => total + count[key], 0);
        return same({ [key]: sum }, { [key]: turn.reply?.message.result.usage?.[key] }, turn.reply);
      });
    }),
  },
]);
