// What the browser shows during a sign-in. Each page says what happened, and what to do next.
import { html } from "hono/html";

export type Page = ReturnType<typeof html>;

function page(title: string, body: unknown): Page {
  return html`<!doctype html><html lang="en"><meta charset="utf-8"><title>${title}</title>
<meta name="viewport" content="width=device-width,initial-scale=1">
<style>:root{color-scheme:light dark}body{font:16px/1.5 system-ui;max-width:34em;margin:3em auto;padding:0 1em;overflow-wrap:anywhere}
h1{font-size:1.6em;line-height:1.2}input,button{font:inherit;padding:.4em .7em;max-width:100%;box-sizing:border-box}</style>
<h1>${title}</h1>${body}</html>`;
}

function askForCode(title: string, reason: string): Page {
  return page(
    title,
    html`<p>${reason}</p>
<form method="post">
<p><label>Sign-in code, from the gateway's terminal<br><input name="code" required autofocus autocomplete="off" spellcheck="false"></label>
<button>Allow</button></p>
</form>
<p>If you did not just choose Sign In in Zed, close this page.</p>`,
  );
}

export const PAGES = {
  consent: askForCode(
    "Connect Zed",
    "Zed asks to use your model providers through this gateway. It will spend your API keys.",
  ),
  wrongCode: askForCode("Wrong code", "Use the last code that the gateway printed."),
  usedCode: askForCode("That code has been used", "Each code works once. The gateway has printed a new one."),
  longPaste: askForCode("That is too long for a code", "Paste only the 16 characters of the code."),
  damagedLink: page("This link is cut or damaged", html`<p>Choose Sign In in Zed again.</p>`),
  connected: page("Zed is connected", html`<p>You can close this page.</p>`),
  failed: (cause: string): Page => page("The sign-in failed", html`<p>${cause}</p>`),
  notWaiting: (code: string): Page =>
    page(
      "Zed has stopped waiting",
      html`<p>Zed waits about 100 seconds. Choose Sign In in Zed again. Your code still works.</p>
<form method="post"><input type="hidden" name="code" value="${code}">
<p>If you reach the gateway through a tunnel, it cannot see Zed. If Zed is not there, the browser will show an error, and the code will still work.</p>
<button name="anyway" value="1">Continue anyway</button></form>`,
    ),
};
