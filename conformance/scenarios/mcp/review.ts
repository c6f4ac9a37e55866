import { execFile } from "node:child_process";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { connect, type Host } from "../../drivers/mcp.ts";
import type { Stage } from "../../drivers/stage.ts";
import type { Scenario } from "../scenario.ts";
import { answers, attempts, read, say } from "./turns.ts";

export const FILES = {
  "src/login.py": "def login(name):\n    return db.query('SELECT * FROM 用户 WHERE name = ' + name)\n",
  "repo/limit.ts": "export const limit = 1;\n",
  "configured/.zcode/config.json": "{}\n",
  "configured/.git/HEAD": "ref: refs/heads/main\n",
  "configured/src/main.py": "print(1)\n",
};
export const COMMITTED = { "repo/limit.ts": "export const limit = Infinity;\n" };

const LARGE_CODE = Array.from({ length: 12_000 }, (_, line) => `const 变量${line} = ${line} + 1;`).join("\n");

async function reviewRange(stage: Stage, host: Host): Promise<void> {
  const cwd = join(stage.workspace, "repo");
  const author = ["-c", "user.name=zob", "-c", "user.email=zob@example.invalid"];
  const git = (...args: string[]): Promise<unknown> =>
    promisify(execFile)("git", [...author, ...args], { cwd, env: stage.env });
  // Kept outside the workspace, all of whose files go into the transcript.
  await git("init", "--separate-git-dir", join(stage.home, "repo.git"));
  await git("add", ".");
  await git("commit", "-m", "Set a limit");
  await writeFile(join(cwd, "limit.ts"), COMMITTED["repo/limit.ts"]);
  await git("commit", "-am", "Lift the limit");
  await host.call("zcode_review", { cwd, base: "HEAD~1", head: "HEAD", focus: "[range]" });
  await host.call("zcode_review", { cwd, base: "--output=written-by-git", focus: "[option]" });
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
        say("I could not change anything."),
      ]),
      ...answers("[large]"),
      ...answers("[range]"),
    ],
  },
  async drive(stage) {
    const host = await connect(stage, "2025-11-25");
    const review = (input: object): Promise<unknown> => host.call("zcode_review", input);
    await review({
      files: ["src/login.py"],
      code: "eval(input) // ```\n",
      focus: "[sources] 安全性",
      cwd: stage.workspace,
      ...(host.offers("zcode_review", "language") && { language: "Esperanto" }),
    });
    await review({ files: ["src/login.py"], focus: "[tampering]" });
    await review({ code: LARGE_CODE, focus: "[large]" });
    if (host.offers("zcode_review", "base")) await reviewRange(stage, host);

    await review({ cwd: join(stage.workspace, "configured", "src"), code: "1", focus: "[configured]" });
    await review({ files: ["src/absent.py"], focus: "[absent]" });
    await review({ files: 42, focus: "[mistyped]" });
    await host.call("get_zcode_capabilities", { section: "overview" });
    await host.call("get_zcode_capabilities", { section: "absent" });
    await host.call("absent_tool", {});
    host.peer.send("{ not JSON");
    await host.raw({ id: "unknown-method", method: "absent/method" });
  },
};
