import { COMPLAINT, FLOOD_BYTES, keyOf } from "../harness/drivers/zed/providers.ts";
import { type Defect, edit, repeat, rewrite } from "../model/defect.ts";

type Damages = Record<string, Defect["damage"]>;

const ANSWER = "bridge>client";

function answers(id: string, status: number): Defect["damage"] {
  return edit([ANSWER, `"id":"${id}`], ({ result }) => {
    result.status = status;
  });
}

function rewritesBodies(from: string | RegExp, to: string): Defect["damage"] {
  return edit([ANSWER, '"body"'], ({ result }) => {
    result.body = result.body.replaceAll(from, to);
  });
}

const DAMAGES: Record<string, Damages> = {
  "zed.access": {
    hangs: (transcript) => {
      transcript.stopped = { waiting: true, reason: "no answer" };
    },
    "drops the token's padding": rewrite([ANSWER], "%3D", ""),
    "signs in whoever opens the link": answers("consent page", 302),
    "takes a code twice": answers("no consent: used code", 303),
    "refuses a double click": answers("second click", 403),
    "saves the token itself": ({ notes: { saved } }) => {
      saved.files[0].text = JSON.stringify({ formatVersion: 1, tokens: saved.tokens });
    },
    "lets everyone read its state": ({ notes }) => {
      notes.saved.files[0].mode = 0o644;
    },
    "has no organization": rewritesBodies('"organizations"', '"teams"'),
    "lists Chat Completions as open_ai": rewritesBodies('"x_ai"', '"open_ai"'),
    "takes an access token for a completion": answers("no token: completion", 200),
    "answers to any host name": answers("foreign: host", 200),
    "has no body limit": answers("too large", 200),
    "refuses a dead token without asking for renewal": rewrite([ANSWER], "x-zed-expired-token", "x-other"),
    "logs the body of an unknown route": ({ launches, secrets }) => {
      for (const launch of launches) launch.stderr += secrets.at(-1);
    },
  },
  "zed.completions": {
    "does not ask for a stream": rewrite(["bridge>model"], '"stream":true', '"stream":false'),
    "follows a redirect": repeat("bridge>model", '"id":"completion 26"'),
    "sends one provider another's key": rewrite(["bridge>model"], keyOf("xai"), keyOf("openai")),
    "passes on a vendor's event": rewritesBodies('"message_stop"', '"billing"'),
    "leaves out the usage that Zed requires": rewritesBodies(',"usage":{}', ""),
    "opens with the started status": rewritesBodies(/^/g, '{"status":"started"}\n'),
    "omits the status header": rewrite([ANSWER], "x-zed-server-supports-status-messages", "x-other"),
    "garbles a split character": rewritesBodies("好", "\ufffd"),
    "loses a tool call's input": rewritesBodies("说明.md", ""),
    "leaves a tool call finishing with stop": rewritesBodies('_reason":"tool_calls"', '_reason":"stop"'),
    "calls a cut-off reply whole": rewritesBodies(/\{"failed":.*cut off.*\}(?=\})/g, '"stream_ended"'),
    "passes over a damaged chunk": rewritesBodies(
      /\{"failed":.*arrived damaged.*\}(?=\})/g,
      '"stream_ended"',
    ),
    "has a context that is too long retried": rewritesBodies("upstream_http_413", "upstream_http_400"),
    "has spent quota retried": rewritesBodies("upstream_http_403", "upstream_http_429"),
    "drops the provider's delay": rewritesBodies(',"retry_after":7', ""),
    "quotes the key in an error": rewritesBodies(COMPLAINT, `$& ${keyOf("anthropic")}`),
    "buffers a whole reply": ({ notes }) => {
      notes.flood.sentBytes = FLOOD_BYTES;
    },
    "keeps the provider working after a cancel": ({ notes }) => {
      notes.silence.released = false;
    },
  },
  "zed.any-chunking": { "sends each event twice": rewritesBodies(/^\{"event".*\n/gm, "$&$&") },
  "zed.any-failure": { "relays a provider's status as its own": answers("completion", 401) },
  "zed.any-token-age": { "takes an expired token": answers("use", 200) },
};

export const ZED_DEFECTS: Defect[] = Object.entries(DAMAGES).flatMap(([scenario, damages]) =>
  Object.entries(damages).map(([name, damage]) => ({ name, scenario, damage })),
);
