import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { signInPages } from "./sign-in.ts";
import { llmTokens, signInCodes } from "./tokens.ts";

const { publicKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
const KEY = publicKey.export({ format: "der", type: "pkcs1" }).toString("base64url");

/** The pages, and a Zed that waits. `allow` gives the redirect, or else the status and the page's heading. */
async function signIn(access = llmTokens(60)) {
  const zed = createServer((socket) => socket.destroy()).listen(0, "127.0.0.1");
  onTestFinished(() => void zed.close());
  await once(zed, "listening");
  const link = `/native_app_signin?native_app_port=${zed.address().port}&native_app_public_key=${KEY}`;
  const codes = signInCodes();
  const pages = signInPages({ codes, access, showNewCode: codes.issue });
  const visit = async (path, request = {}) => {
    const response = await pages.request(path, { headers: { accept: "text/html" }, ...request });
    const heading = (await response.text()).match(/width=device-width.*<h1>(.*)<\/h1>/s)?.[1];
    return response.headers.get("location") ?? `${response.status} ${heading}`;
  };
  const allow = (form, path = link) => visit(path, { method: "POST", body: new URLSearchParams(form) });
  return { link, code: codes.issue(), visit, allow, stopWaiting: () => once(zed.close(), "close") };
}

const TOKEN = /^http:\/\/127\.0\.0\.1:\d+\/\?user_id=1&access_token=/;

test("both clicks of a double click hand Zed the same token", async () => {
  const { code, allow } = await signIn();
  const [first, second] = await Promise.all([allow({ code }), allow({ code })]);
  expect([first, second]).toEqual([expect.stringMatching(TOKEN), first]);
});

test("a second click after Zed has taken its token says that Zed is connected", async () => {
  const { code, allow, stopWaiting } = await signIn();
  await allow({ code });
  await stopWaiting();
  expect(await allow({ code })).toBe("200 Zed is connected");
});

test("a used code signs in no other Zed", async () => {
  const { link, code, allow } = await signIn();
  await allow({ code });
  expect(await allow({ code }, `${link}&system_id=other`)).toBe("403 That code has been used");
});

test("a Zed that has stopped waiting costs no code", async () => {
  const { code, allow, stopWaiting } = await signIn();
  await stopWaiting();
  expect(await allow({ code })).toBe("410 Zed has stopped waiting");
  expect(await allow({ code, anyway: "1" })).toMatch(TOKEN);
});

test("a code that was used with no Zed in sight is spent once Zed uses the token", async () => {
  const { link, code, visit, allow, stopWaiting } = await signIn({ issue: () => "token" });
  await stopWaiting();
  await allow({ code, anyway: "1" });
  const again = () => allow({ code }, `${link}&system_id=other`);
  await visit("/client/users/me", { headers: { authorization: "1 another" } });
  expect(await again()).toBe("410 Zed has stopped waiting");
  await visit("/client/users/me", { headers: { authorization: "1 token" } });
  expect(await again()).toBe("403 That code has been used");
  expect(await allow({ code, anyway: "1" })).toBe("200 Zed is connected");
});

test("a cut link, a wrong code and a long paste each get a page, and the terminal's whole line signs in", async () => {
  const { link, code, visit, allow } = await signIn();
  expect(await visit(link.slice(0, -20))).toBe("400 This link is incomplete or damaged");
  expect(await allow({ code }, link.slice(0, 30))).toBe("400 This link is incomplete or damaged");
  expect(await allow({ code: "0123456789abcdef" })).toBe("403 Wrong code");
  expect(await allow({ code: code.repeat(100) })).toBe("413 That is too long for a code");
  expect(await allow({ code: `Sign-in code (works once): ${code}\r\n` })).toMatch(TOKEN);
});

test("a state file that cannot be written gets a page", async () => {
  const { code, allow } = await signIn({ issue: () => expect.unreachable("EROFS") });
  expect(await allow({ code })).toBe("500 The sign-in failed");
});
