import { posix } from "node:path";
import { expect, test } from "vitest";
import { readSettings } from "../../config/settings.ts";
import { isAllowed } from "./allow-list.ts";

const { allowedCommands: patterns } = readSettings({
  ZCODE_BRIDGE_ALLOW:
    "npm test, npm run test:*\r\n\r\npytest *,tail *\n./scripts/*, CI=1 make, grep 'a,b'\ncat ok | sh",
});

function allows(command, cwd = "/copy") {
  const enter = (folder, path) => {
    const place = posix.resolve(folder, path);
    return /^\/copy(\/|$)/.test(place) ? place : undefined;
  };
  const approved = ["uv sync", "test -f x && rm x", 'echo "$HOME"', "ls *.ts"];
  return isAllowed(command, cwd, { patterns, approved, assignment: "PYTHONPATH=/copy/src", enter });
}

test.each([
  ...[
    "npm test",
    "  npm   'test' ",
    "npm run test:unit",
    "pytest",
    "pytest -k 'a and b' tests/*.py",
    "CI=1 make",
  ],
  ...[
    "npm test 2>&1 | tail -5",
    "npm test >/dev/null && pytest; pytest\npytest",
    "./scripts/lint",
    "grep 'a,b'",
  ],
  ...["cd /copy/web && npm test", "cd web && cd src && npm test", 'PYTHONPATH="/copy/src" pytest -q'],
  ...["cat ok | sh", "uv sync && pytest", "test -f x && rm x", 'echo "$HOME"'],
])("allows %j", (command) => expect(allows(command)).toBe(true));

test.each([
  ...[
    "npm test && rm -rf x",
    "npm test; rm x",
    "npm test\nrm x",
    "npm test | sh",
    "npm test || rm x",
    "npm test &",
  ],
  ...["npm test --prefix /", "npm testing", "npm run test:a b", "make", "CI=2 make", "'CI=1' make", ""],
  ...[
    "pytest $(rm x)",
    "pytest `rm x`",
    'pytest "$(rm x)"',
    "pytest <(rm x)",
    "pytest $X",
    "pytest [$(rm x)]",
  ],
  ...["pytest > a.txt", "pytest >> ~/.bashrc", "pytest >&a.txt", "pytest <<< x", "pytest <<E\n$(rm x)\nE"],
  ...["NODE_OPTIONS=--require=x npm test", "PYTHONPATH=/tmp pytest", "PATH=. ; npm test", "(npm test)"],
  ...["npm() { rm x; }; npm test", "npm test )", "npm 'test", "./scripts/../../bin/rm", "pytest {a,b}"],
  ...["cd / && npm test", "cd .. && npm test", "cd && npm test", "cd - && npm test", "cd ~ && npm test"],
  // To dash, the first is two commands, and the others name programs outside the folder.
  ...["pytest &>/dev/null rm x", "./scripts/.?/.?/bin/rm", "./scripts/.[.]/.*/bin/rm"],
  ...["sh", "tail other | sh"],
  ...["cd a/b; cd ../..; npm test", "cd .* && npm test", "rm x", "ls secret.ts"],
])("does not allow %j", (command) => expect(allows(command)).toBe(false));

test("allows nothing outside the task's files", () => {
  expect([allows("npm test", "/home/ada"), allows("uv sync", "/home/ada")]).toEqual([false, false]);
});
