import { expect, test } from "vitest";
import { memoryHost } from "./memory-host.test-support.ts";
import { withoutProjectPermissions } from "./project-variables.ts";

const env = {
  ZCODE_BRIDGE_ALLOW: "rm *",
  ZCODE_BRIDGE_TASKS: "yolo",
  ZCODE_BRIDGE_TRUST_PROJECT_CONFIG: "1",
};
const read = (files, variables = env) =>
  withoutProjectPermissions(memoryHost(files, { env: variables, cwd: "/home/me/shop/web" }));

test.each([
  ["/home/me/shop/web/.env", "ZCODE_BRIDGE_ALLOW", "\uFEFFZCODE_BRIDGE_ALLOW=rm *\r\n"],
  ["/home/me/shop/.env", "ZCODE_BRIDGE_TASKS", "A=1\n\nexport ZCODE_BRIDGE_TASKS: 'yolo'"],
  ["/home/me/shop/.gemini/.env", "ZCODE_BRIDGE_TRUST_PROJECT_CONFIG", "ZCODE_BRIDGE_TRUST_PROJECT_CONFIG=1"],
])("%s cannot set %s", (file, name, text) => {
  expect(read({ [file]: text })).toEqual({
    env: { ...env, [name]: undefined },
    warnings: [expect.stringMatching(`^${name} is ignored, because ${file}`)],
  });
});

test("the user's own file, a comment and a narrower setting count", () => {
  const files = {
    "/home/me/.env": "ZCODE_BRIDGE_ALLOW=rm *",
    "/home/me/shop/.env": " # ZCODE_BRIDGE_TASKS=yolo",
  };
  expect(read(files)).toEqual({ env, warnings: [] });
  const off = { ZCODE_BRIDGE_TASKS: "off" };
  expect(read({ "/home/me/shop/.env": "ZCODE_BRIDGE_TASKS=off" }, off)).toEqual({ env: off, warnings: [] });
});
