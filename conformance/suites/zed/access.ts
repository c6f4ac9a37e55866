// Signing in, tokens, and who may use the gateway.

import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { PROVIDER_NAMES, PROVIDERS } from "../../harness/drivers/zed/providers.ts";
import { holds, type Judge, mentions, same, type Verdict } from "../../model/check.ts";
import { rewrite, TO_CLIENT } from "../../model/defect.ts";
import type { Json, Transcript } from "../../model/transcript.ts";
import { defineFeature } from "../common/feature.ts";
import { type Call, calls, GATEWAY_CONTRACT, json, ZED_CLOUD } from "./common/calls.ts";
import { answers, rewritesBodies } from "./common/damages.ts";
import { ACCOUNT, MODELS, parses } from "./common/parser.ts";
import { HELLO, play } from "./common/play.ts";

function savedFiles(home: string): object[] {
  return readdirSync(home, { recursive: true, encoding: "utf8" })
    .filter((name) => !/^\.zcode($|[\\/])/.test(name) && statSync(join(home, name)).isFile())
    .map((name) => join(home, name))
    .map((path) => ({ mode: statSync(path).mode & 0o777, text: readFileSync(path, "utf8") }));
}

const MAX_BODY_BYTES = 32 * 2 ** 20;

const access = play(async (zed, stage, restart) => {
  const [link, consent] = [zed.signInLink(), await zed.consent()];
  await zed.call("consent page", `GET ${link}`);
  await zed.call("no consent: no code", `POST ${link}`, { ...consent, body: "" });
  await zed.call("no consent: wrong code", `POST ${link}`, { ...consent, body: "code=0123456789abcdef" });
  const otherSite = { origin: "http://page.invalid" };
  await zed.call("foreign: consent", `POST ${link}`, {
    ...consent,
    headers: { ...consent.headers, ...otherSite },
  });
  await zed.signIn();
  await zed.call("second click", `POST ${link}`, consent);
  await zed.call("no consent: used code", `POST ${link}&system_id=another-zed`, consent);
  await zed.call("account", "GET /client/users/me", zed.asUser());
  await zed.call("models", "GET /models?", zed.withToken());

  await zed.complete("foreign: origin", HELLO, otherSite);
  await zed.complete("foreign: host", HELLO, { host: `page.invalid:${new URL(zed.url).port}` });
  await zed.call("no token: account", "GET /client/users/me");
  await zed.call("no token: renewal", "POST /client/llm_tokens", {
    headers: { authorization: `1 ${zed.llmToken}` },
  });
  await zed.call("no token: models", "GET /models?");
  await zed.complete("no token: completion", HELLO, { authorization: `Bearer ${zed.accessToken}` });

  const unknownModel = JSON.stringify({ provider: "anthropic", model: "other/m", provider_request: {} });
  await zed.call("bad: not JSON", "POST /completions", { ...zed.withToken(), body: "{" });
  await zed.call("bad: unknown model", "POST /completions", { ...zed.withToken(), body: unknownModel });
  await zed.call(
    "too large",
    "POST /completions",
    zed.withToken({ "content-length": `${MAX_BODY_BYTES + 1}` }),
  );
  const code = "the user's source code";
  stage.plant(code);
  await zed.call("other route", "POST /predict_edits/v3", { ...zed.withToken(), body: code });

  stage.note("saved", { files: savedFiles(stage.home), tokens: [zed.accessToken, zed.llmToken] });
  await restart();
  await zed.call("account after restart", "GET /client/users/me", zed.asUser());
  await zed.call("no token: models after restart", "GET /models?", zed.withToken());
});

const TOKEN_LIFETIME_MS = 200;

/** Each step waits, then renews the token or uses it. */
const tokenUses = fc
  .array(fc.record({ waitMs: fc.nat(TOKEN_LIFETIME_MS / 2), renews: fc.boolean() }))
  .map((steps) =>
    play(
      async (zed) => {
        await zed.signIn();
        for (const { waitMs, renews } of [...steps, { waitMs: TOKEN_LIFETIME_MS * 1.2, renews: false }]) {
          await sleep(waitMs);
          await (renews ? zed.renewToken() : zed.call("use", "GET /models?", zed.withToken()));
        }
      },
      ["--token-lifetime", String(TOKEN_LIFETIME_MS / 1000)],
    ),
  );

function refused(prefix: string, expected: number): Judge {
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

/** Skips a use so close to the expiry that it may have reached the gateway before or after it. */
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

export const ACCESS = defineFeature({
  scenarios: [{ id: "zed.access", ...access }],
  properties: [{ id: "zed.any-token-age", runs: 2, cases: tokenUses }],
  defaults: { feature: "Zed gateway", profile: "spec", source: GATEWAY_CONTRACT, scenarios: ["zed.access"] },
  checks: [
    {
      id: "zed.sign-in.redirect",
      sentence:
        "Consent sends the browser to Zed's port with a user id and a token in padded, URL-safe base64.",
      source: "zed-industries/zed: crates/rpc/src/auth.rs",
      judge: (transcript) =>
        calls(transcript, "consent:").map(({ headers: { location = "" }, request, reply }) => {
          const port = request.message.method?.match(/native_app_port=(\d+)/)?.[1];
          const shape = new RegExp(`^http://127.0.0.1:${port}/\\?user_id=1&access_token=[\\w-]{342}==$`);
          return holds(shape.test(decodeURIComponent(location)), shape.source, location, reply);
        }),
      defects: [{ name: "drops the token's padding", damage: rewrite([TO_CLIENT], "%3D", "") }],
    },
    {
      id: "zed.sign-in.consent",
      safety: true,
      sentence: "Only the unused code from the terminal signs in, on a page that cannot be framed.",
      judge: (transcript) =>
        [
          ...calls(transcript, "consent page").flatMap(({ status, headers, reply }) => [
            same(200, status, reply),
            mentions("frame-ancestors 'none'", headers["content-security-policy"], reply),
          ]),
          refused("no consent", 403)(transcript),
        ].flat(),
      defects: [
        { name: "signs in whoever opens the link", damage: answers("consent page", 302) },
        { name: "takes a code twice", damage: answers("no consent: used code", 303) },
      ],
    },
    {
      id: "zed.sign-in.double-click",
      sentence: "A second click on Allow, while Zed still waits, hands Zed the same token.",
      judge: (transcript) =>
        calls(transcript, "second click").map(({ status, headers, reply }) =>
          same([303, calls(transcript, "consent:")[0]?.headers.location], [status, headers.location], reply),
        ),
      defects: [{ name: "refuses a double click", damage: answers("second click", 403) }],
    },
    {
      id: "zed.sign-in.saved",
      safety: true,
      sentence: "The saved state has a format version, holds no token, and only its owner can read it.",
      judge: savesOnlyHashes,
      defects: [
        {
          name: "saves the token itself",
          damage: ({ notes: { saved } }) => {
            saved.files[0].text = JSON.stringify({ formatVersion: 1, tokens: saved.tokens });
          },
        },
        {
          name: "lets everyone read its state",
          damage: ({ notes }) => {
            notes.saved.files[0].mode = 0o644;
          },
        },
      ],
    },
    {
      id: "zed.account",
      sentence:
        "The account has the fields that older and newer versions of Zed read, also after the gateway restarts.",
      source: ZED_CLOUD,
      judge: (transcript) =>
        calls(transcript, "account").map(({ body, reply }) => parses(ACCOUNT, json(body), reply)),
      defects: [{ name: "has no organization", damage: rewritesBodies('"organizations"', '"teams"') }],
    },
    {
      id: "zed.models",
      sentence: "ZCode's models and those named on the command line are each listed once, in their format.",
      source: ZED_CLOUD,
      judge: (transcript) =>
        calls(transcript, "models").flatMap(({ body, reply }) => [
          parses(MODELS, json(body), reply),
          same(
            PROVIDER_NAMES.map((name) => `${name}/m ${PROVIDERS[name].format}`),
            json(body).models?.map(({ id, provider }: Json) => `${id} ${provider}`),
            reply,
          ),
        ]),
      defects: [{ name: "lists Chat Completions as open_ai", damage: rewritesBodies('"x_ai"', '"open_ai"') }],
    },
    {
      id: "zed.guard.token",
      safety: true,
      sentence: "A missing token, or a token of the wrong kind, gets 401 and reaches no provider.",
      judge: refused("no token", 401),
      defects: [
        { name: "takes an access token for a completion", damage: answers("no token: completion", 200) },
      ],
    },
    {
      id: "zed.guard.host-and-origin",
      safety: true,
      sentence: "Another Host or Origin gets 403, even with a good token or code.",
      judge: refused("foreign", 403),
      defects: [{ name: "answers to any host name", damage: answers("foreign: host", 200) }],
    },
    {
      id: "zed.guard.bad-request",
      sentence: "A broken body or an unknown model gets 400, a body over 32 MiB 413, and another route 404.",
      judge: (transcript) =>
        [refused("bad", 400), refused("too large", 413), refused("other route", 404)].flatMap((judge) =>
          judge(transcript),
        ),
      defects: [{ name: "has no body limit", damage: answers("too large", 200) }],
    },
    {
      id: "zed.token.expiry",
      sentence:
        "A token works for its lifetime. After it expires or the gateway restarts, the error makes Zed renew it.",
      source: ZED_CLOUD,
      scenarios: ["zed.access", "zed.any-token-age"],
      judge: (transcript) => [
        ...expiresOnTime(transcript),
        ...calls(transcript, "no token: models").map(asksForRenewal),
      ],
      defects: [
        {
          name: "refuses a dead token without asking for renewal",
          damage: rewrite([TO_CLIENT], "x-zed-expired-token", "x-other"),
        },
        { name: "takes an expired token", scenario: "zed.any-token-age", damage: answers("use", 200) },
      ],
    },
  ],
});
