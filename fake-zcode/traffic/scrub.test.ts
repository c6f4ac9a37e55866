import { expect, test } from "vitest";
import { scrubber } from "./scrub.ts";

test("hides keys, paths in each spelling, and the user's name within a path", () => {
  const scrub = scrubber({
    secrets: ["abc.DEF"],
    paths: [
      ["<home>", "C:\\Users\\Jo Li"],
      ["<workspace>", "C:\\Users\\Jo Li\\work"],
    ],
    user: "Jo Li",
  });
  expect(
    scrub({
      message: "401 for abc.DEF at http://127.0.0.1:4321/v1",
      stack: ["C:\\Users\\Jo Li\\a", "file:///C:/Users/Jo%20Li/a", "D:\\backup\\Jo Li\\a"],
      delta: JSON.stringify({ path: "C:\\Users\\Jo Li\\work\\a" }),
      files: { "C:\\Users\\Jo Li\\work\\b": 1 },
      apiKey: { value: "unknown to the scrubber" },
      responseHeaders: { "set-cookie": ["a=b"], retries: 2 },
    }),
  ).toEqual({
    message: "401 for <redacted> at <redacted>/v1",
    stack: ["<home>\\a", "file:///<home>/a", "D:\\backup\\<user>\\a"],
    delta: '{"path":"<workspace>\\\\a"}',
    files: { "<workspace>\\b": 1 },
    apiKey: { value: "<redacted>" },
    responseHeaders: { "set-cookie": ["<redacted>"], retries: 2 },
  });
});

test.each(["user", "session", "root", ""])("leaves the protocol alone for a user called %j", (user) => {
  const frame = { method: "session/list", role: "user", error: "(root): Unrecognized key", url: "https://a" };
  expect(scrubber({ secrets: [""], paths: [["<home>", "/"]], user })(frame)).toEqual(frame);
});
