// Who may use the gateway, and what they are told before their first completion.
import { PROVIDER_NAMES, PROVIDERS } from "../../harness/drivers/zed/providers.ts";
import { type Check, holds, mentions, same, type Verdict } from "../../model/check.ts";
import type { Json, Transcript } from "../../model/transcript.ts";
import { type Call, calls, GATEWAY_CONTRACT, json, ZED_CLOUD, zedChecks } from "./calls.ts";
import { ACCOUNT, MODELS, parses } from "./parser.ts";

export const MAX_BODY_BYTES = 32 * 2 ** 20;
export const TOKEN_LIFETIME_MS = 200;

const scenarios = ["zed.access"];

function refused(prefix: string, expected: number): Check["judge"] {
  return (transcript) =>
    calls(transcript, prefix).map(({ status, headers, upstream, reply }) =>
      same(
        { status: expected, redirect: undefined, providerCalls: 0 },
        { status, redirect: headers.location, providerCalls: upstream.length },
        reply,
      ),
    );
}

function asksForRenewal({ status, headers, reply }: Call): Verdict {
  return same([401, "true"], [status, headers["x-zed-expired-token"]], reply);
}

/** A use that may have reached the gateway on either side of the expiry is not judged. */
function expiresOnTime(transcript: Transcript): Verdict[] {
  const tokens = calls(transcript, "token");
  return calls(transcript, "use").flatMap((use) => {
    const token = tokens.findLast(
      ({ request }) => transcript.frames.indexOf(request) < transcript.frames.indexOf(use.request),
    );
    if (!token) return [];
    if (use.request.at - token.reply.at > TOKEN_LIFETIME_MS * 1.05) return asksForRenewal(use);
    return use.reply.at - token.request.at < TOKEN_LIFETIME_MS * 0.95 ? same(200, use.status, use.reply) : [];
  });
}

function savesOnlyHashes({ notes: { saved } }: Transcript): Verdict[] {
  return saved.files.flatMap(({ mode, text }: Json) => [
    same(1, json(text).formatVersion),
    holds(!saved.tokens.some((token: string) => text.includes(token)), "no token in the file", "a token"),
    // Windows has no such modes.
    ...(process.platform === "win32" ? [] : [same("600", mode.toString(8))]),
  ]);
}

export const ACCESS_CHECKS = zedChecks([
  {
    id: "sign-in.redirect",
    sentence:
      "Consent sends the browser to Zed's port with a user id and a token in padded, URL-safe base64.",
    source: "zed-industries/zed: crates/rpc/src/auth.rs",
    scenarios,
    judge: (transcript) =>
      calls(transcript, "consent:").map(({ headers: { location = "" }, request, reply }) => {
        const port = request.message.method?.match(/native_app_port=(\d+)/)?.[1];
        const shape = new RegExp(`^http://127.0.0.1:${port}/\\?user_id=1&access_token=[\\w-]{342}==$`);
        return holds(shape.test(decodeURIComponent(location)), shape.source, location, reply);
      }),
  },
  {
    id: "sign-in.consent",
    sentence: "Only the unused code from the terminal signs in, on a page that cannot be framed.",
    source: GATEWAY_CONTRACT,
    scenarios,
    judge: (transcript) =>
      [
        ...calls(transcript, "consent page").flatMap(({ status, headers, reply }) => [
          same(200, status, reply),
          mentions("frame-ancestors 'none'", headers["content-security-policy"], reply),
        ]),
        refused("no consent", 403)(transcript),
      ].flat(),
  },
  {
    id: "sign-in.double-click",
    sentence: "A second click on Allow, while Zed still waits, hands Zed the same token.",
    source: GATEWAY_CONTRACT,
    scenarios,
    judge: (transcript) =>
      calls(transcript, "second click").map(({ status, headers, reply }) =>
        same([303, calls(transcript, "consent:")[0]?.headers.location], [status, headers.location], reply),
      ),
  },
  {
    id: "sign-in.saved",
    sentence: "The saved state has a format version, holds no token, and only its owner can read it.",
    source: GATEWAY_CONTRACT,
    scenarios,
    judge: savesOnlyHashes,
  },
  {
    id: "account",
    sentence: "The account has the fields of older and newer Zeds, also after the gateway restarts.",
    source: ZED_CLOUD,
    scenarios,
    judge: (transcript) =>
      calls(transcript, "account").map(({ body, reply }) => parses(ACCOUNT, json(body), reply)),
  },
  {
    id: "models",
    sentence: "ZCode's models and those named on the command line are each listed once, in their format.",
    source: ZED_CLOUD,
    scenarios,
    judge: (transcript) =>
      calls(transcript, "models").flatMap(({ body, reply }) => [
        parses(MODELS, json(body), reply),
        same(
          PROVIDER_NAMES.map((name) => `${name}/m ${PROVIDERS[name].format}`),
          json(body).models?.map(({ id, provider }: Json) => `${id} ${provider}`),
          reply,
        ),
      ]),
  },
  {
    id: "guard.token",
    sentence: "A missing token, or one of the other kind, gets 401 and reaches no provider.",
    source: GATEWAY_CONTRACT,
    scenarios,
    judge: refused("no token", 401),
  },
  {
    id: "guard.host-and-origin",
    sentence: "Another Host or Origin gets 403, even with a good token or code.",
    source: GATEWAY_CONTRACT,
    scenarios,
    judge: refused("foreign", 403),
  },
  {
    id: "guard.bad-request",
    sentence: "A broken body or an unknown model gets 400, a body over 32 MiB 413, and another route 404.",
    source: GATEWAY_CONTRACT,
    scenarios,
    judge: (transcript) =>
      [refused("bad", 400), refused("too large", 413), refused("other route", 404)].flatMap((judge) =>
        judge(transcript),
      ),
  },
  {
    id: "token.expiry",
    sentence: "A token works for its lifetime. After that or a restart, the refusal makes Zed renew it.",
    source: ZED_CLOUD,
    scenarios: [...scenarios, "zed.any-token-age"],
    judge: (transcript) => [
      ...expiresOnTime(transcript),
      ...calls(transcript, "no token: models").map(asksForRenewal),
    ],
  },
]);
