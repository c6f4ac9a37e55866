// The sign-in that Zed opens in the browser. Consent is a code that only the gateway's terminal shows,
// so neither a web page nor another account on the machine can give it.
import { createPublicKey, type KeyObject, publicEncrypt } from "node:crypto";
import { once } from "node:events";
import { get } from "node:http";
import { connect } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { type Context, Hono, type MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import * as z from "zod";
import { USER_ID } from "./account.ts";
import { PAGES } from "./pages.ts";
import { hash, matches, type Tokens } from "./tokens.ts";

const MAX_FORM_BYTES = 1024;
const ZED_WAITS_MS = 100_000;
const PROBE_MS = 1000;
/** How long a second click waits to learn whether the first one reached Zed. */
const HANDOVER_MS = 2000;
const POLL_MS = 50;

const SignInLink = z.object({
  native_app_port: z.coerce.number().int().min(1).max(65_535),
  native_app_public_key: z.string(),
});

/** The port on which Zed waits, and the key to which it wants the token encrypted. */
interface WaitingZed {
  port: number;
  key: KeyObject;
}

/** A sign-in that was allowed. */
interface Grant {
  link: string;
  /** Where the browser hands Zed its token. */
  callback: string;
  at: number;
  wasListening: boolean;
  tokenHash: string;
  /** Zed has called the gateway with the token. */
  isClaimed: boolean;
}

function zedInLink(c: Context): WaitingZed | undefined {
  try {
    const link = SignInLink.parse(c.req.query());
    const der = Buffer.from(link.native_app_public_key, "base64url");
    return { port: link.native_app_port, key: createPublicKey({ key: der, format: "der", type: "pkcs1" }) };
  } catch {
    return undefined;
  }
}

/** Zed closes its port when it has a token or gives up. A connection with no request leaves it waiting. */
async function isListening({ port }: WaitingZed): Promise<boolean> {
  const socket = connect({ port, host: "127.0.0.1", signal: AbortSignal.timeout(PROBE_MS) });
  try {
    await once(socket, "connect");
    return true;
  } catch {
    return false;
  } finally {
    socket.destroy();
  }
}

function callbackWith(token: string, { port, key }: WaitingZed): string {
  const sealed = publicEncrypt({ key, oaepHash: "sha256" }, Buffer.from(token));
  // Zed wants the URL-safe alphabet with padding, and Node's base64url has none.
  const encoded = sealed.toString("base64").replaceAll("+", "-").replaceAll("/", "_");
  return `http://127.0.0.1:${port}/?${new URLSearchParams({ user_id: String(USER_ID), access_token: encoded })}`;
}

/** Makes the browser's call, and resolves when Zed has answered it or hung up, however long Zed takes. */
async function handOver({ callback }: Grant): Promise<void> {
  const request = get(callback, { agent: false, signal: AbortSignal.timeout(ZED_WAITS_MS) });
  await once(request, "response").catch(() => {});
  request.destroy();
}

/** Zed's port stays open while it answers, so a handover that is under way needs a moment to show. */
async function hasReachedZed(grant: Grant, zed: WaitingZed): Promise<boolean> {
  for (const end = Date.now() + HANDOVER_MS; Date.now() < end; await sleep(POLL_MS)) {
    if (grant.wasListening ? !(await isListening(zed)) : grant.isClaimed) return true;
  }
  return false;
}

export interface SignInOptions {
  codes: Tokens;
  access: Tokens;
  showNewCode(): void;
}

export function signInPages({ codes, access, showNewCode }: SignInOptions): Hono {
  const grantsByCode = new Map<string, Grant>();

  async function allow(c: Context): Promise<Response> {
    const zed = zedInLink(c);
    if (!zed) return c.html(PAGES.damagedLink(), 400);
    const form = new URLSearchParams(await c.req.text());
    // The code is the last word, so that the terminal's whole line will do.
    const code = form.get("code")?.trim().split(/\s/).at(-1)?.toLowerCase() ?? "";
    if (!codes.accepts(code) && !grantsByCode.has(code)) return c.html(PAGES.wrongCode(), 403);
    const listening = await isListening(zed);
    const isBrowser = c.req.header("accept")?.includes("text/html");

    const earlier = grantsByCode.get(code);
    if (earlier?.link === c.req.url && Date.now() - earlier.at < ZED_WAITS_MS) {
      // A second click makes the browser drop the first answer, before or after it has reached Zed.
      if (isBrowser && listening && earlier.wasListening) await handOver(earlier);
      if (await hasReachedZed(earlier, zed)) return c.html(PAGES.connected());
      if (earlier.wasListening || listening || isBrowser) return c.redirect(earlier.callback, 303);
    }
    if (!codes.accepts(code)) return c.html(PAGES.usedCode(), 403);
    // A browser would follow the redirect to an error page of its own. A script reads the token from it.
    const isUnseen = !listening && isBrowser;
    if (isUnseen && !form.has("anyway")) return c.html(PAGES.notWaiting(code), 410);
    const token = access.issue();
    const callback = callbackWith(token, zed);
    grantsByCode.set(code, {
      link: c.req.url,
      callback,
      at: Date.now(),
      wasListening: listening,
      tokenHash: hash(token),
      isClaimed: false,
    });
    // A token for a Zed that cannot be seen may never arrive, so its code works until the token is used.
    if (!isUnseen) showNewCode();
    return c.redirect(callback, 303);
  }

  const noteClaim: MiddlewareHandler = (c, next) => {
    const [, token = ""] = c.req.header("authorization")?.split(" ") ?? [];
    for (const [code, grant] of grantsByCode) {
      if (grant.isClaimed || !matches(token, [grant.tokenHash])) continue;
      grant.isClaimed = true;
      if (codes.accepts(code)) showNewCode();
    }
    return next();
  };

  const limited = bodyLimit({ maxSize: MAX_FORM_BYTES, onError: (c) => c.html(PAGES.longPaste(), 413) });
  return new Hono()
    .use("/client/*", noteClaim)
    .get("/native_app_signin", (c) =>
      zedInLink(c) ? c.html(PAGES.consent()) : c.html(PAGES.damagedLink(), 400),
    )
    .post("/native_app_signin", limited, allow)
    .get("/native_app_signin_succeeded", (c) => c.html(PAGES.connected()))
    .onError((error, c) => c.html(PAGES.failed(error.message), 500));
}
