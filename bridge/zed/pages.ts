// What the browser shows during a sign-in. Each page says what happened, and what to do next.

import { html } from "hono/html";
import { GATEWAY } from "../messages/gateway.ts";

export type Page = ReturnType<typeof html>;

function page(title: string, body: unknown): Page {
  return html`<!doctype html><html lang="${GATEWAY.htmlLanguage()}"><meta charset="utf-8"><title>${title}</title>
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
<p><label>${GATEWAY.codeLabel()}<br><input name="code" required autofocus autocomplete="off" spellcheck="false"></label>
<button>${GATEWAY.allow()}</button></p>
</form>
<p>${GATEWAY.notYou()}</p>`,
  );
}

export const PAGES = {
  consent: (): Page => askForCode(GATEWAY.connect(), GATEWAY.consent()),
  wrongCode: (): Page => askForCode(GATEWAY.wrongCode(), GATEWAY.useLast()),
  usedCode: (): Page => askForCode(GATEWAY.usedCode(), GATEWAY.worksOnce()),
  longPaste: (): Page => askForCode(GATEWAY.tooLong(), GATEWAY.pasteCode()),
  damagedLink: (): Page => page(GATEWAY.damagedLink(), html`<p>${GATEWAY.signInAgain()}</p>`),
  connected: (): Page => page(GATEWAY.connected(), html`<p>${GATEWAY.mayClose()}</p>`),
  failed: (cause: string): Page => page(GATEWAY.failed(), html`<p>${cause}</p>`),
  notWaiting: (code: string): Page =>
    page(
      GATEWAY.notWaiting(),
      html`<p>${GATEWAY.codeStillWorks()}</p>
<form method="post"><input type="hidden" name="code" value="${code}">
<p>${GATEWAY.aboutTunnel()}</p>
<button name="anyway" value="1">${GATEWAY.anyway()}</button></form>`,
    ),
};
