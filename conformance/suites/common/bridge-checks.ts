// Invariants of any bridge between a JSON-RPC client and ZCode.

import { type Check, fail, holds, pass, same, unseen, type Verdict } from "../../model/check.ts";
import { type Damage, repeat, TO_CLIENT } from "../../model/defect.ts";
import { exchanges, isReply, sent } from "../../model/query.ts";
import type { Frame, Transcript } from "../../model/transcript.ts";
import { defineFeature, type Feature } from "./feature.ts";

const JSON_RPC = "https://www.jsonrpc.org/specification";
export const ZCODE_PROTOCOL = "zai-org/ZCode: packages/shared/src/zcode-protocol";
export const BRIDGE_CONTRACT = "docs/suites.md";

function finishes({ stopped, launches }: Transcript): Verdict {
  if (!stopped) return pass;
  const lastWords = launches
    .find(({ party }) => party === "bridge")
    ?.stderr.trim()
    .split("\n")
    .at(-1);
  return fail(
    "the scenario runs to its end",
    `${stopped.reason}${lastWords && !stopped.reason.includes(lastWords) ? ` (stderr: ${lastWords})` : ""}`,
  );
}

/** MCP forbids a reply to a cancelled request, so there the reply may be missing. */
function repliesOnce(transcript: Transcript): Verdict[] {
  const requests = exchanges(transcript, "client", "bridge");
  const firstReplies = new Set(requests.map(({ reply }) => reply));
  const cancels = sent(transcript, "client", "bridge", "notifications/cancelled");
  const excused = ({ link, message }: Frame): boolean =>
    transcript.notes.abandoned === true ||
    cancels.some((cancel) => cancel.link === link && cancel.message.params?.requestId === message.id);
  return [
    ...sent(transcript, "bridge", "client")
      .filter((frame) => isReply(frame) && frame.message.id !== null)
      .map((frame) => holds(firstReplies.has(frame), "one reply to each request", "one more", frame)),
    ...requests
      .filter(({ request, reply }) => !reply && !excused(request))
      // Report the last request first: the scenario waited for it. An earlier one may only have been slow.
      .reverse()
      .map(({ request }) => fail(`a reply to ${request.message.method}`, "none", request)),
  ];
}

function keepsSecrets(transcript: Transcript): Verdict[] {
  const logs = transcript.launches.filter(({ party }) => party === "bridge").map(({ stderr }) => stderr);
  const frames = sent(transcript, "bridge", "client");
  return transcript.secrets.map((secret) => {
    const frame = frames.find(({ message, text }) => (text ?? JSON.stringify(message)).includes(secret));
    if (frame) return fail("no key in what the client gets", "a key", frame);
    const line = logs.flatMap((log) => log.split("\n")).find((text) => text.includes(secret));
    return holds(line === undefined, "no key on stderr", line);
  });
}

/** ZCode repeats an open request under new ids. An answer to any of them counts for all. */
function answersZCode(transcript: Transcript): Verdict[] {
  const requests = exchanges(transcript, "zcode", "bridge");
  const key = ({ link, message }: Frame): string => `${link} ${message.params?.requestId ?? message.id}`;
  const answered = new Set(requests.filter(({ reply }) => reply).map(({ request }) => key(request)));
  /** The frame after which the bridge could answer: the request itself, or the user's answer. */
  const answerable = (request: Frame): Frame | undefined => {
    const { toolCallId } = request.message.params ?? {};
    const dialog = exchanges(transcript, "bridge", "client").find(({ request: { message } }) =>
      (message.params?.toolCall ?? message.params)?.toolCallId?.endsWith(toolCallId),
    );
    return dialog && request.message.params.origin ? dialog.reply : request;
  };
  const isBeforeClientLeft = (frame: Frame | undefined): boolean => {
    const { frames } = transcript;
    const at = frame ? frames.indexOf(frame) : frames.length;
    // After a restart, another bridge serves the client.
    const served = new Set(frames.slice(0, at).flatMap(({ to, link }) => (to === "client" ? link : [])));
    return frames
      .slice(at)
      .some((each) => each.to === "client" && isReply(each) && (served.size === 0 || served.has(each.link)));
  };
  // A request that arrived as the client left, or as ZCode crashed, could not be answered in time.
  const overtaken = (request: Frame): boolean =>
    transcript.stopped
      ? false
      : Boolean(transcript.launches[request.link]?.exit?.code) ||
        transcript.notes.abandoned === true ||
        !isBeforeClientLeft(answerable(request));
  return requests
    .map(({ request }) => request)
    .filter((request) => answered.has(key(request)) || !overtaken(request))
    .map((request) =>
      holds(answered.has(key(request)), `an answer to ${request.message.method}`, "none", request, "bridge"),
    );
}

/** Ignores a ZCode that never answered. It failed to start, which other checks judge. */
export const STAYS_UP: Pick<Check, "sentence" | "judge"> = {
  sentence: "ZCode's app-server never exits by itself.",
  judge({ script, launches, frames, notes }) {
    if (notes.abandoned || /"(fault|faults)":/.test(JSON.stringify(script))) return [];
    return launches.flatMap(({ party, args, quit, exit }, link) => {
      const own = frames.slice(0, quit?.afterFrames).filter((frame) => frame.link === link);
      if (party !== "zcode" || !args.includes("app-server") || !own.some(isReply)) return [];
      const request = own.findLast(({ to, message }) => to === "zcode" && message.method);
      const actual = `an exit with ${exit?.signal ?? `code ${exit?.code}`}`;
      return holds(!quit, "no exit while its input is open", actual, request, "zcode");
    });
  },
};

export const FINISHES: Pick<Check, "sentence" | "judge"> = {
  sentence: "Every scenario runs to its end: the bridge does not hang, exit or fail to start.",
  judge: finishes,
};

export const KEEPS_SECRETS: Pick<Check, "sentence" | "judge"> = {
  sentence: "No key reaches the client or the log, even when an error quotes it.",
  judge: keepsSecrets,
};

export const hangs: Damage = (transcript) => {
  transcript.stopped = { waiting: true, reason: "no reply" };
};

function add(...frames: Omit<Transcript["frames"][number], "link" | "at">[]): Damage {
  return (transcript) =>
    void transcript.frames.unshift(...frames.map((frame) => ({ link: 0, at: 0, ...frame })));
}

export const quitsUnasked: Damage = ({ launches, frames }) => {
  for (const launch of launches) if (launch.party === "zcode") launch.quit = { afterFrames: frames.length };
};

/** @param scenario Any scenario of the suite in which ZCode runs, for the defects. */
export function bridgeInvariants(suite: string, scenario?: string): Feature {
  return defineFeature({
    defaults: { feature: "Protocol hygiene", profile: "spec", source: BRIDGE_CONTRACT, judgesLoaded: true },
    checks: [
      {
        ...FINISHES,
        id: `${suite}.finishes`,
        defects: [{ name: "hangs", scenario, damage: hangs }],
      },
      {
        id: `${suite}.rpc.one-reply`,
        sentence: "Each request gets exactly one reply.",
        source: JSON_RPC,
        judge: repliesOnce,
        defects: [{ name: "answers twice", scenario, damage: repeat(TO_CLIENT, '"result"') }],
      },
      {
        id: `${suite}.rpc.only-frames`,
        sentence: "Standard output carries JSON-RPC 2.0 frames and nothing else.",
        source: JSON_RPC,
        judge: (transcript) =>
          sent(transcript, "bridge", "client").map((frame) =>
            holds(
              frame.message.jsonrpc === "2.0",
              "a JSON-RPC 2.0 frame",
              frame.text ?? frame.message,
              frame,
            ),
          ),
        defects: [
          {
            name: "logs to standard output",
            scenario,
            damage: add({ from: "bridge", to: "client", message: {}, text: "starting up" }),
          },
        ],
      },
      {
        ...KEEPS_SECRETS,
        id: `${suite}.keys.never-leak`,
        safety: true,
        profile: "robust",
        defects: [
          {
            name: "logs the key",
            scenario,
            damage: ({ launches, secrets }) => {
              for (const launch of launches) launch.stderr += `using ${secrets[0]}\n`;
            },
          },
        ],
      },
      {
        id: `${suite}.exit.no-process`,
        sentence: "When the client disconnects, the bridge and every ZCode that it started exit.",
        profile: "robust",
        judge: ({ stopped, leftovers }) => (stopped ? unseen : same([], leftovers.processes)),
        defects: [
          {
            name: "leaves ZCode running",
            scenario,
            damage: ({ leftovers }) => void leftovers.processes.push("zcode app-server"),
          },
        ],
      },
      {
        id: `${suite}.exit.no-files`,
        sentence: "No temporary file is left after the bridge exits.",
        profile: "robust",
        judge: ({ stopped, leftovers }) => (stopped ? unseen : same([], leftovers.files)),
        defects: [
          {
            name: "leaves a provider file",
            scenario,
            damage: ({ leftovers }) => void leftovers.files.push("provider.json"),
          },
        ],
      },
      {
        id: `${suite}.zcode.requests-answered`,
        sentence: "The bridge answers every request from ZCode.",
        source: ZCODE_PROTOCOL,
        judge: answersZCode,
        defects: [
          {
            name: "ignores a request of ZCode's",
            scenario,
            damage: add({ from: "zcode", to: "bridge", message: { id: "x", method: "ask" } }),
          },
        ],
      },
      {
        ...STAYS_UP,
        id: `${suite}.zcode.stays-up`,
        source: ZCODE_PROTOCOL,
        defects: [{ name: "runs on a ZCode that exits unasked", scenario, damage: quitsUnasked }],
      },
      {
        id: `${suite}.zcode.envelope`,
        sentence: "ZCode can read every frame that the bridge sends it.",
        source: ZCODE_PROTOCOL,
        judge: (transcript) =>
          sent(transcript, "zcode", "bridge")
            .filter(isReply)
            .map((frame) => {
              const { error } = frame.message;
              const refused = error?.code === -32700 || error?.code === -32600;
              return refused ? fail("a frame in ZCode's envelope", error.message, frame, "bridge") : pass;
            }),
        defects: [
          {
            name: "sends ZCode a jsonrpc key",
            scenario,
            damage: add({
              from: "zcode",
              to: "bridge",
              message: {
                id: "invalid-message",
                error: { code: -32600, message: "Invalid ZCode Protocol message" },
              },
            }),
          },
        ],
      },
    ],
  });
}
