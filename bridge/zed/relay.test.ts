import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { namedModel } from "./models.ts";
import { relay } from "./relay.ts";

const data = (event) => `data: ${JSON.stringify(event)}`;
const STREAMS = {
  xai: {
    word: (content) => data({ choices: [{ delta: { content } }] }),
    end: "data: [DONE]",
    misshapen: data({ choices: [{ delta: "two" }] }),
  },
  anthropic: {
    word: (text) => data({ type: "content_block_delta", delta: { type: "text_delta", text } }),
    end: data({ type: "message_stop" }),
    misshapen: data({ type: "content_block_delta", delta: { text: "two" } }),
  },
  openai: {
    word: (delta) => data({ type: "response.output_text.delta", delta }),
    end: data({ type: "response.completed" }),
    misshapen: data({ delta: "two" }),
  },
  google: {
    word: (text) => data({ candidates: [{ content: { parts: [{ text }] } }] }),
    end: data({ candidates: [{ finishReason: "STOP" }] }),
    misshapen: data({ candidates: [{ content: "two" }] }),
  },
};

/** The last line that Zed gets for "one", then `middle`, then "three". */
async function lastStatus(upstream, middle) {
  const { word, end } = STREAMS[upstream];
  const body = new Blob([word("one"), middle, word("three"), end].flatMap((event) => [event, "\n\n"]));
  const model = namedModel(`${upstream}/m`, (name) => (name.endsWith("KEY") ? "key" : undefined), []);
  const http = async () => new Response(body, { headers: { "content-type": "text/event-stream" } });
  const options = { http, signal: new AbortController().signal, announceEnd: true, log: () => {} };
  return JSON.parse((await text(relay(model, {}, options))).trim().split("\n").at(-1)).status;
}

test.for(Object.keys(STREAMS))("a damaged chunk from %s fails the reply", async (upstream) => {
  const { word, misshapen } = STREAMS[upstream];
  const notUtf8 = Buffer.from(word("tw\xff"), "latin1");
  for (const chunk of [word("two").slice(0, -4), word("two").slice(2), notUtf8, misshapen, "data: 2"]) {
    expect((await lastStatus(upstream, chunk)).failed, String(chunk)).toMatchObject({
      code: "upstream_http_502",
      message: expect.stringContaining("damaged"),
    });
  }
});

test.for(Object.keys(STREAMS))("what only keeps a stream of %s open is passed over", async (upstream) => {
  for (const chunk of ["data:", "data: ping", ": note", "vendor: 1", data({ type: "billing" }), data({})])
    expect(await lastStatus(upstream, chunk), chunk).toBe("stream_ended");
});
