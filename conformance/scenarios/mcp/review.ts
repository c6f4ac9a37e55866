import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { connect, type Host } from "../../harness/drivers/mcp.ts";
import { Repository, writeFiles } from "../../harness/drivers/repository.ts";
import type { Stage } from "../../harness/drivers/stage.ts";
import type { Scenario } from "../../harness/scenario.ts";
import type { Json } from "../../model/transcript.ts";
import { answers, attempts, read, say } from "./turns.ts";

export const FILES = {
  "src/login.py": "def login(name):\n    return db.query('SELECT * FROM 用户 WHERE name = ' + name)\n",
  "repo/limit.ts": "export const limit = 1;\n",
  "repo/removed.ts": "export const removed = true;\n",
  "served/.agents/mcp.json": '{"mcpServers":{}}\n',
  "configured/.zcode/config.json": "{}\n",
  "configured/.git/HEAD": "ref: refs/heads/main\n",
  "configured/src/main.py": "print(1)\n",
};
export const COMMITTED = { "repo/limit.ts": "export const limit = Infinity;\n" };

const LARGE_CODE = Array.from({ length: 12_000 }, (_, line) => `const 变量${line} = ${line} + 1;`).join("\n");

export const UNCOMMITTED = { staged: "const staged = 1;", untracked: "const 新 = 2;" };

/** One of the user's own. It leaves the file `trace` in the workspace as it starts. */
export const USERS_SERVER = { name: "conformance", trace: "server-started" };

function addUsersServer({ home, workspace }: Stage): void {
  const path = ".zcode/cli/config.json";
  const config = existsSync(join(home, path)) ? JSON.parse(readFileSync(join(home, path), "utf8")) : {};
  const source = 'require("fs").writeFileSync(process.argv[1], "")';
  const args = ["--eval", source, join(workspace, USERS_SERVER.trace)];
  const servers = { [USERS_SERVER.name]: { type: "stdio", command: process.execPath, args } };
  writeFiles(home, { [path]: JSON.stringify({ ...config, mcp: { servers } }) });
}

async function reviewChanges(stage: Stage, host: Host): Promise<void> {
  const repository = await Repository.create(stage, "repo");
  if (!repository) return;
  const { root: cwd } = repository;
  writeFiles(stage.workspace, COMMITTED);
  await repository.git("commit", "-am", "Lift the limit");
  await host.call("zcode_review", { cwd, base: "HEAD~1", head: "HEAD", focus: "[range]" });
  await host.call("zcode_review", { cwd, base: "--output=written-by-git", focus: "[option]" });
  if (!host.offers("zcode_review", "scope")) return;

  writeFiles(cwd, {
    "staged.ts": `${UNCOMMITTED.staged}\n`,
    "新.ts": `${UNCOMMITTED.untracked}\n`,
    "removed.ts": null,
  });
  await repository.git("add", "staged.ts");
  for (const scope of ["working-tree", "staged"])
    await host.call("zcode_review", { cwd, scope, focus: `[${scope}]` });
}

/** Asks for a model that does not exist, and then for another than the default that the refusal names. */
async function chooseModel({ methods }: Stage, host: Host, usual: string): Promise<void> {
  const refusal = await host.call("zcode_review", { code: "1", model: "absent", focus: "[no model]" });
  const listed: string[] = refusal?.content?.[0]?.text.match(/[\w.:-]+\/[\w.-]*\w/g) ?? [];
  const model = listed.find((each) => each !== usual);
  const focus = methods.includes("session/setModel") ? "[model]" : "[fixed model]";
  if (model) await host.call("zcode_review", { code: "1", model, focus });
}

export const REVIEW: Scenario = {
  id: "mcp.review",
  files: FILES,
  script: {
    formatVersion: 1,
    turns: [
      ...attempts("[sources]", [
        { type: "reasoning", text: "The query is built from its input." },
        say("I will read the file first."),
        read("src/login.py"),
        { type: "usage", inputTokens: 1200, outputTokens: 34 },
        // Words that a server must not take for a failure of the review itself.
        say(
          "严重：SQL 注入 🔥。\n",
          "Also, a 429 Too Many Requests ",
          "or an APICallError is never retried.",
        ),
      ]),
      ...attempts("[tampering]", [
        read("src/login.py"),
        say("I will fix it."),
        { type: "tool", name: "Write", input: { file_path: "src/login.py", content: "fixed\n" } },
        say("Then I need to leave plan mode."),
        { type: "plan", plan: "Rewrite the file." },
        say("Once more."),
        { type: "tool", name: "Write", input: { file_path: "notes.md", content: "fixed\n" } },
        // Plan mode allows this tool, so only the tool list can keep it from running.
        { type: "todos", todos: [{ content: "Fix it", status: "pending", priority: "high" }] },
        { type: "tool", name: `mcp__${USERS_SERVER.name}__ping`, input: {} },
        say("I could not change anything."),
      ]),
      ...["[large]", "[range]", "[working-tree]", "[staged]", "[model]"].flatMap(answers),
    ],
  },
  async drive(stage) {
    addUsersServer(stage);
    const host = await connect(stage, "2025-11-25");
    const review = (input: object): Promise<Json> => host.call("zcode_review", input);
    const first = await review({
      files: ["src/login.py"],
      code: "eval(input) // ```\n",
      focus: "[sources] 安全性",
      cwd: stage.workspace,
      ...(host.offers("zcode_review", "language") && { language: "Esperanto" }),
    });
    await review({ files: ["src/login.py"], focus: "[tampering]" });
    await review({ code: LARGE_CODE, focus: "[large]" });
    if (host.offers("zcode_review", "base")) await reviewChanges(stage, host);
    if (host.offers("zcode_review", "model")) await chooseModel(stage, host, first?.structuredContent?.model);

    await review({ cwd: join(stage.workspace, "configured", "src"), code: "1", focus: "[configured]" });
    await review({ cwd: join(stage.workspace, "served"), code: "1", focus: "[served]" });
    await review({ files: ["src/absent.py"], focus: "[absent]" });
    await review({ files: 42, focus: "[mistyped]" });
    await host.call("get_zcode_capabilities", { section: "overview" });
    await host.call("get_zcode_capabilities", { section: "absent" });
    await host.call("absent_tool", {});
    host.peer.send("{ not JSON");
    await host.raw({ id: "unknown-method", method: "absent/method" });
  },
};
