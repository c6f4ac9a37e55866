// The pages that Zed opens in the browser. Consent is a code that only the gateway's terminal shows,
// so neither a web page nor another account on the machine can give it.
import { createPublicKey, type KeyObject, publicEncrypt } from "node:crypto";
import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { html } from "hono/html";
import { HTTPException } from "hono/http-exception";
import * as z from "zod";
import { USER_ID } from "./account.ts";
import type { Tokens } from "./tokens.ts";

const MAX_FORM_BYTES = 1024;

const SignInLink = z.object({
  native_app_port: z.coerce.number().int().min(1).max(65_535),
  native_app_public_key: z.string(),
});

const CONSENT_FORM = html`<p>Zed asks to use your model providers through this gateway. It will spend your API keys.</p>
<form method="post">
<p><label>Sign-in code, from the gateway's terminal<br><input name="code" required autofocus autocomplete="off"></label>
<button>Allow</button></p>
</form>
<p>If you did not just choose Sign In in Zed, close this page.</p>`;

function page(title: string, body: unknown): ReturnType<typeof html> {
  return html`<!doctype html><html lang="en"><meta charset="utf-8"><title>${title}</title>
<style>:root{color-scheme:light dark}body{font:16px/1.5 system-ui;max-width:34em;margin:4em auto}input,button{font:inherit}</style>
<h1>${title}</h1>${body}</html>`;
}

/** The port on which Zed waits, and the key to which it wants the token encrypted. */
function waitingZed(c: Context): { port: number; key: KeyObject } {
  try {
    const link = SignInLink.parse(c.req.query());
    const der = Buffer.from(link.native_app_public_key, "base64url");
    return { port: link.native_app_port, key: createPublicKey({ key: der, format: "der", type: "pkcs1" }) };
  } catch {
    throw new HTTPException(400, { message: "This sign-in link is damaged. Choose Sign In in Zed again." });
  }
}

export interface SignInOptions {
  codes: Tokens;
  access: Tokens;
  showNewCode(): void;
}

export function signInPages({ codes, access, showNewCode }: SignInOptions): Hono {
  return new Hono()
    .get("/native_app_signin", (c) => {
      waitingZed(c);
      return c.html(page("Connect Zed", CONSENT_FORM));
    })
    .post("/native_app_signin", bodyLimit({ maxSize: MAX_FORM_BYTES }), async (c) => {
      const { port, key } = waitingZed(c);
      const code = new URLSearchParams(await c.req.text()).get("code") ?? "";
      if (!codes.accepts(code.trim())) {
        return c.html(page("Wrong code: use the last one printed", CONSENT_FORM), 403);
      }
      const sealed = publicEncrypt({ key, oaepHash: "sha256" }, Buffer.from(access.issue()));
      showNewCode();
      // Zed wants the URL-safe alphabet with padding, and Node's base64url has none.
      const token = sealed.toString("base64").replaceAll("+", "-").replaceAll("/", "_");
      const query = new URLSearchParams({ user_id: String(USER_ID), access_token: token });
      return c.redirect(`http://127.0.0.1:${port}/?${query}`, 303);
    })
    .get("/native_app_signin_succeeded", (c) =>
      c.html(page("Zed is connected", html`<p>You can close this page.</p>`)),
    );
}
