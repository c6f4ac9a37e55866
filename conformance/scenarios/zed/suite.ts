import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { commonChecks } from "../../checks/common.ts";
import { ACCESS_CHECKS, MAX_BODY_BYTES, TOKEN_LIFETIME_MS } from "../../checks/zed/access.ts";
import { COMPLETION_CHECKS, REFUSALS } from "../../checks/zed/completions.ts";
import type { Stage } from "../../harness/drivers/stage.ts";
import { type Plan, PROVIDER_NAMES } from "../../harness/drivers/zed/providers.ts";
import { STREAM_ENDED_HEADER, withZed, type Zed } from "../../harness/drivers/zed/zed.ts";
import type { Scenario, Suite } from "../../harness/scenario.ts";
import type { Check } from "../../model/check.ts";

const HELLO: Plan = { provider: "anthropic", texts: ["Hello"] };
const ONE_OF_EACH_FORMAT = ["anthropic", "openai", "google", "xai"] as const;
const BAD_ENDINGS = ["cut", "damaged", "reset", "overloaded"] as const;

function play(
  act: (zed: Zed, stage: Stage, restart: () => Promise<void>) => Promise<void>,
  options: string[] = [],
): Pick<Scenario, "script" | "drive"> {
  return {
    // No ZCode takes part: the mock providers follow each completion's plan.
    script: { formatVersion: 1, turns: [] },
    drive: (stage) => withZed(stage, options, (zed, restart) => act(zed, stage, restart)),
  };
}

async function completeAll(zed: Zed, plans: Plan[]): Promise<void> {
  await zed.signIn();
  for (const [index, plan] of plans.entries()) await zed.complete(`completion ${index}`, plan);
}

function savedFiles(home: string): object[] {
  return readdirSync(home, { recursive: true, encoding: "utf8" })
    .filter((name) => !/^\.zcode($|[\\/])/.test(name) && statSync(join(home, name)).isFile())
    .map((name) => join(home, name))
    .map((path) => ({ mode: statSync(path).mode & 0o777, text: readFileSync(path, "utf8") }));
}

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

const completions = play(async (zed) => {
  const reply = {
    texts: ["Reading ", "你好 🌍", "\nnow"],
    tool: { name: "read_file", input: { path: "说明.md" } },
  };
  await completeAll(zed, [
    ...PROVIDER_NAMES.map((provider) => ({ provider, ...reply })),
    ...ONE_OF_EACH_FORMAT.flatMap((provider) =>
      BAD_ENDINGS.map((ending) => ({ provider, ...reply, ending })),
    ),
    ...REFUSALS.map(({ status, code }): Plan => ({ ...HELLO, refusal: { status, code, retryAfter: 7 } })),
  ]);
  await zed.complete("completion for an older Zed", HELLO, { [STREAM_ENDED_HEADER]: "false" });
  await zed.abandon("silence", { ...HELLO, ending: "silence" });
  await zed.abandon("flood", { ...HELLO, ending: "flood" });
});

const reply = fc.record({
  provider: fc.constantFrom(...PROVIDER_NAMES),
  texts: fc.array(
    fc.oneof(fc.string({ unit: "grapheme" }), fc.constantFrom("\n\n", "data: [DONE]", "\u2028")),
  ),
  tool: fc.option(
    fc.record({
      name: fc.constant("edit"),
      input: fc.string({ unit: "grapheme" }).map((text) => ({ text })),
    }),
    {
      nil: undefined,
    },
  ),
  chunks: fc.array(fc.integer({ min: 1, max: 120 }), { minLength: 1 }),
  crlf: fc.boolean(),
});

const failure = fc.oneof(
  fc.tuple(reply, fc.constantFrom(...BAD_ENDINGS)).map(([plan, ending]): Plan => ({ ...plan, ending })),
  fc
    .tuple(reply, fc.constantFrom(...REFUSALS), fc.nat(600))
    .map(
      ([plan, { status, code }, retryAfter]): Plan => ({ ...plan, refusal: { status, code, retryAfter } }),
    ),
);

/** A run starts a gateway, which costs more than many completions, so each run makes several. */
function batches(plans: fc.Arbitrary<Plan>): Suite["properties"][number]["cases"] {
  return fc
    .noBias(fc.array(plans, { minLength: 1, maxLength: 24, size: "max" }))
    .map((batch) => play((zed) => completeAll(zed, batch)));
}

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

export const ZED_SUITE: Suite = {
  name: "zed",
  perBuild: false,
  scenarios: [
    { id: "zed.access", ...access },
    { id: "zed.completions", ...completions },
  ],
  properties: [
    { id: "zed.any-chunking", runs: 2, cases: batches(reply) },
    { id: "zed.any-failure", runs: 2, cases: batches(fc.oneof({ arbitrary: failure, weight: 3 }, reply)) },
    { id: "zed.any-token-age", runs: 2, cases: tokenUses },
  ],
  checks: [
    ...ACCESS_CHECKS,
    ...COMPLETION_CHECKS,
    // The other common checks are about JSON-RPC and ZCode.
    ...commonChecks("zed")
      .filter(({ id }) => ["zed.finishes", "zed.keys.never-leak"].includes(id))
      .map((check): Check => ({ ...check, feature: "Zed gateway" })),
  ],
};
