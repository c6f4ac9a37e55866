// All that a prompt can hold reaches ZCode, or is refused.

import { fail, type Judge, mentions, pass, same, type Verdict } from "../../model/check.ts";
import { drop, edit, rewrite } from "../../model/defect.ts";
import type { Json, Transcript } from "../../model/transcript.ts";
import { BRIDGE_CONTRACT } from "../common/bridge-checks.ts";
import { defineFeature } from "../common/feature.ts";
import { answer, REFUSAL } from "./common/damages.ts";
import { type Answered, eachReply, eachTurn, ifOffered, spec, succeeds } from "./common/judges.ts";
import { zcodeCallsDuring } from "./common/zcode-side.ts";

function sentOn(call: Answered, transcript: Transcript): string {
  return JSON.stringify(zcodeCallsDuring(transcript, call).map(({ request }) => request.message.params));
}

/** Checks that for each block of this type, ZCode gets the text that `textOfBlock` returns. */
function passesOn(type: string, textOfBlock: (block: Json) => string): Judge {
  return eachReply("session/prompt", (call, transcript): Verdict[] =>
    call.params.prompt
      .filter((block: Json) => block.type === type)
      .map((block: Json) =>
        type === "audio" && call.error
          ? pass
          : mentions(textOfBlock(block), sentOn(call, transcript), call.request),
      ),
  );
}

const lastPart = (uri: string): string => uri.split("/").slice(-2).join("/");

export const PROMPT_CONTENT = defineFeature({
  defaults: {
    feature: "Prompt content",
    profile: "spec",
    source: spec("content"),
    scenarios: ["acp.conversation"],
  },
  checks: [
    {
      id: "acp.prompt.links",
      sentence: "A link to a file, a folder or a web page reaches the model.",
      judge: passesOn("resource_link", ({ uri }) => lastPart(uri)),
      defects: [{ name: "drops links", damage: rewrite(["bridge>zcode"], "ticket/42", "") }],
    },
    {
      id: "acp.prompt.embedded",
      sentence: "Embedded text reaches the model whole, and a binary resource at least by name.",
      judge: ifOffered(
        "promptCapabilities.embeddedContext",
        passesOn("resource", ({ resource }) => resource.text ?? resource.uri.split("/").at(-1)),
      ),
      defects: [{ name: "drops embedded text", damage: rewrite(["bridge>zcode"], "an unsaved buffer", "") }],
    },
    {
      id: "acp.prompt.image",
      sentence: "An image reaches the model.",
      judge: ifOffered(
        "promptCapabilities.image",
        // v4 takes an image as a file, and the frame shows only its type and size.
        (transcript) =>
          passesOn("image", ({ data, mimeType }) =>
            transcript.methods.includes("session/send")
              ? data
              : `"mime":"${mimeType}","bytes":${Buffer.byteLength(data, "base64")}`,
          )(transcript),
      ),
      defects: [
        {
          name: "drops images",
          damage: edit(["bridge>zcode", "attachments"], ({ params }) => delete params.attachments),
        },
      ],
    },
    {
      id: "acp.prompt.nothing-dropped",
      sentence:
        "Content of a type that the bridge did not advertise is passed on or refused, never dropped silently.",
      tier: "should",
      profile: "open-bridge",
      source: BRIDGE_CONTRACT,
      judge: passesOn("audio", ({ data }) => data),
      defects: [
        {
          name: "drops audio in silence",
          damage: (transcript) => {
            answer(['"audio"'], { result: { stopReason: "end_turn" } })(transcript);
            drop("bridge>zcode", "audio")(transcript);
          },
        },
      ],
    },
    {
      id: "acp.prompt.not-a-command",
      sentence: "A prompt that starts with a path is not treated as a slash command: it reaches the model.",
      profile: "open-bridge",
      source: BRIDGE_CONTRACT,
      judge: eachTurn(succeeds, "/var/app.log"),
      defects: [{ name: "takes a path for a command", damage: answer(["/var/app.log"], REFUSAL) }],
    },
    {
      id: "acp.prompt.empty",
      sentence: "An empty prompt gets -32602.",
      tier: "should",
      profile: "open-bridge",
      source: BRIDGE_CONTRACT,
      judge: eachReply("session/prompt", ({ params, error, reply }) =>
        params.prompt.length === 0 ? same(-32602, error?.code, reply) : [],
      ),
      defects: [{ name: "fails inside on an empty prompt", damage: answer(['"prompt":[]'], REFUSAL) }],
    },
    {
      id: "acp.prompt.mcp-servers",
      sentence: "The client's stdio MCP servers are passed on to ZCode.",
      source: `${spec("session-setup")}#mcp-servers`,
      judge: eachReply("session/new", (call, transcript) => {
        if (call.params.mcpServers.length === 0) return [];
        const created = zcodeCallsDuring(transcript, call, "session/create").find(
          ({ reply }) => reply?.message.result,
        );
        if (!created || call.error) return fail("a session", call.error, call.reply);
        return same(call.params.mcpServers, created.request.message.params.mcpServers, created.request);
      }),
      defects: [
        {
          name: "drops MCP servers",
          damage: edit(["bridge>zcode", "notes-server"], ({ params }) => delete params.mcpServers),
        },
      ],
    },
  ],
});
