import { existsSync, readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join, parse } from "node:path";
import fc from "fast-check";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { prepareBrief } from "./brief.ts";
import { folderWith } from "./folder.test-support.ts";
import { filesIn, git as gitIn, repositoryWith } from "./repository.test-support.ts";

const brief = (request, trusted = false) => prepareBrief(request, trusted, new AbortController().signal);
const promptFor = async (request) => (await brief(request)).prompt;

describe("files and code", () => {
  test("reads a file with a byte-order mark as a clean one, once however it is named", async () => {
    const cwd = folderWith({ "a b.py": "\uFEFFx = '中'\r\n" });
    const prompt = await promptFor({ cwd, files: ["a b.py", "./a b.py", join(cwd, "a b.py")] });
    expect(prompt.split("```")).toEqual([expect.stringContaining("a b.py"), "\nx = '中'\r\n\n", ""]);
  });

  test.for([
    ["UTF-16", Buffer.from("\uFEFFx = 1", "utf16le")],
    ["GBK", Buffer.from([0x78, 0xd6, 0xd0])],
  ])("leaves a %s file for ZCode to open, rather than garble it", async ([, bytes]) => {
    const prompt = await promptFor({ cwd: folderWith({ "a.py": bytes }), files: ["a.py"] });
    expect(prompt).toMatch(/a\.py" is not UTF-8 text: open it with Read\.$/);
  });

  test("names a folder, and with no input the project", async () => {
    const cwd = folderWith({ "src/a.py": "" });
    expect(await promptFor({ cwd, files: ["src"] })).toContain(`folder ${JSON.stringify(join(cwd, "src"))}`);
    expect(await promptFor({ cwd })).toContain(`project in ${JSON.stringify(cwd)}`);
  });

  test("keeps any code whole inside its fence", async () => {
    const cwd = folderWith();
    const codes = fc.string({ unit: fc.constantFrom("`", "```", "\n", "中"), minLength: 1 });
    await fc.assert(
      fc.asyncProperty(codes, async (code) => {
        const prompt = await promptFor({ cwd, code });
        expect(prompt.split(prompt.split("\n").at(-1)).slice(1)).toEqual([`\n${code}\n`, ""]);
      }),
      { seed: 1 },
    );
  });

  test.for([
    [{}, "Write in English."],
    [{ focus: "安全性" }, "Write in the language in which the focus is written.\nFocus: 安全性"],
    [{ focus: "安全性", language: "German" }, "Write in German."],
  ])("chooses the language for %j", async ([request, sentence]) => {
    expect(await promptFor({ cwd: folderWith(), ...request })).toContain(sentence);
  });

  test.for([
    [{ files: ["gone.py"] }, /gone\.py" \(ENOENT\)/],
    [{ files: ["/dev/null"] }, /not a regular file/],
    [{ files: ["half", "other"] }, /limit of 4 MiB/],
    [{ cwd: "/no/such/folder" }, /is not a folder/],
    [{ head: "main" }, /head needs base/],
    [{ base: "main" }, /not a git repository/],
  ])("refuses %j", async ([request, cause]) => {
    const half = "x".repeat(2 * 2 ** 20);
    await expect(brief({ cwd: folderWith({ half, other: half }), ...request })).rejects.toThrow(cause);
  });
});

describe("project configuration", () => {
  test.for([
    [["a/b/zcode.json"], true],
    [["a/b/.zcode/config.json"], true],
    [[".git/HEAD", "a/zcode.json"], true],
    [[".git", ".zcode/config.json"], true],
    [["a/b/.agents/mcp.json"], true],
    // ZCode looks no higher than the repository's root, and outside a repository only at the folder itself.
    [["a/.git/HEAD", "zcode.json"], false],
    [["a/zcode.json"], false],
  ])("with %j, a/b is refused: %s", async ([paths, refused]) => {
    const root = folderWith(Object.fromEntries(["a/b/main.py", ...paths].map((path) => [path, "{}"])));
    const cwd = join(root, "a", "b");
    const outcome = await brief({ cwd }).catch((error) => error.message);
    expect(outcome).toEqual(refused ? expect.stringContaining("TRUST_PROJECT_CONFIG=1") : expect.any(Object));
    expect((await brief({ cwd }, true)).cwd).toBe(cwd);
  });

  test("is found through a link to the folder", async () => {
    const root = folderWith({ "repo/.git": "", "repo/zcode.json": "{}", "repo/src/a.py": "" });
    symlinkSync(join(root, "repo", "src"), join(root, "link"));
    await expect(brief({ cwd: join(root, "link") })).rejects.toThrow(join(root, "repo", "zcode.json"));
  });
});

describe("git ranges", () => {
  function repository(change = "new\n") {
    const cwd = folderWith({ "文件.txt": "old\n", ".gitattributes": "*.txt diff=own\n" });
    const git = (...args) => gitIn(cwd, ...args);
    const commit = (file, text) => {
      writeFileSync(join(cwd, file), text);
      git("add", ".");
      git("commit", "-m", file);
    };
    git("init", "-b", "main");
    commit("first", "");
    git("branch", "topic");
    commit("only-on-main", "");
    git("checkout", "topic");
    commit("文件.txt", change);
    return { cwd, git };
  }

  test("holds what head changed since the branches parted, and runs no program of the repository's", async () => {
    const { cwd, git } = repository();
    for (const setting of ["diff.external", "diff.own.textconv", "core.fsmonitor"]) {
      git("config", setting, "touch ran;:");
    }
    const prompt = await promptFor({ cwd, base: "main" });
    expect(prompt).toContain("+++ b/文件.txt\n@@ -1 +1 @@\n-old\n+new\n");
    expect(prompt).not.toContain("only-on-main");
    expect(existsSync(join(cwd, "ran"))).toBe(false);
  });

  test("refuses in one line whatever is not a pair of commits, and acts on none of it", async () => {
    const { cwd } = repository();
    const before = readdirSync(cwd);
    const odd = [
      "--output=made",
      "--all",
      "$(touch made)",
      "main;touch made",
      "main..topic",
      "^main",
      "a\nb",
      "\0",
    ];
    for (const request of odd.flatMap((text) => [{ base: text }, { base: "main", head: text }])) {
      await expect(brief({ cwd, ...request })).rejects.toThrow(/^git cannot compare .* as base and head\.$/);
    }
    expect(readdirSync(cwd)).toEqual(before);
  });

  test("refuses an empty range and one past the limit", async () => {
    const { cwd } = repository("line\n".repeat(2 ** 20));
    await expect(brief({ cwd, base: "topic" })).rejects.toThrow("HEAD has no committed changes since topic");
    await expect(brief({ cwd, base: "main" })).rejects.toThrow("limit of 4 MiB");
  });
});

describe("uncommitted work", () => {
  test("is shown from any subfolder, without ignored files, and the repository stays as it is", async () => {
    const root = repositoryWith({ "src/a.txt": "old\n", "gone.txt": "gone\n", ".gitignore": ".env\n" });
    for (const [name, text] of [
      ["src/a.txt", "edited\n"],
      ["新.txt", "new\n"],
      [".env", "secret\n"],
    ])
      writeFileSync(join(root, name), text);
    rmSync(join(root, "gone.txt"));
    const before = filesIn(join(root, ".git"));
    const prompt = await promptFor({ cwd: join(root, "src"), scope: "working-tree" });
    expect(prompt.match(/^[-+]\w+$/gm)).toEqual(["-gone", "-old", "+edited", "+new"]);
    expect(prompt).toContain("b/新.txt");
    expect(filesIn(join(root, ".git"))).toEqual(before);
  });

  test.each(["working-tree", "staged"])(
    "of scope %s is shown before the first commit, and since a base",
    async (scope) => {
      const cwd = folderWith({ "a.txt": "first\n" });
      gitIn(cwd, "init");
      gitIn(cwd, "add", ".");
      expect(await promptFor({ cwd, scope })).toContain("+first");
      gitIn(cwd, "commit", "-m", "First");
      await expect(brief({ cwd, scope })).rejects.toThrow(`no ${scope} changes`);
      writeFileSync(join(cwd, "a.txt"), "second\n");
      gitIn(cwd, "commit", "-am", "Second");
      expect(await promptFor({ cwd, scope, base: "HEAD~1" })).toContain("-first\n+second");
    },
  );

  test("of a home folder under git is not that of a folder inside it", async () => {
    const home = repositoryWith({ "shop/a.py": "" });
    writeFileSync(join(home, "private.txt"), "secret\n");
    for (const name of ["HOME", "USERPROFILE"]) vi.stubEnv(name, home);
    onTestFinished(() => void vi.unstubAllEnvs());
    await expect(brief({ cwd: join(home, "shop"), scope: "working-tree" })).rejects.toThrow("a home folder");
    expect(await promptFor({ cwd: home, scope: "working-tree" })).toContain("+secret");
  });

  test("needs a repository, and no head", async () => {
    await expect(brief({ cwd: folderWith(), scope: "staged" })).rejects.toThrow("needs a git repository");
    await expect(brief({ scope: "staged", base: "a", head: "b" })).rejects.toThrow("Pass one");
  });
});

test.each(["home", "its parent", "a root"])(
  "a server started in %s reads it whole only if told to",
  async (place) => {
    const parent = folderWith({ "ada/a.py": "" });
    const home = join(parent, "ada");
    const started = { home, "its parent": parent, "a root": parse(home).root }[place];
    for (const name of ["HOME", "USERPROFILE"]) vi.stubEnv(name, home);
    const spy = vi.spyOn(process, "cwd").mockReturnValue(started);
    onTestFinished(() => void [spy.mockRestore(), vi.unstubAllEnvs()]);
    for (const request of [
      {},
      { cwd: "" },
      { cwd: "." },
      { files: ["."] },
      { files: [".."], code: "1" },
      { scope: "working-tree" },
    ])
      await expect(brief(request)).rejects.toThrow("Pass the project's absolute path as cwd");
    for (const request of [{ cwd: started }, { code: "1" }, { files: [join(home, "a.py")] }])
      expect((await brief(request)).cwd).toBe(started);
  },
);
