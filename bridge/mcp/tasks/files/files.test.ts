// A task's copy and its way back, on real git. The tests edit the copy as a task's commands would.
import * as fs from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { folderWith } from "../../../project/folder.test-support.ts";
import { filesIn, git, repositoryWith } from "../../../project/repository.test-support.ts";
import { taskIn, write } from "./files.test-support.ts";

const isPosix = process.platform !== "win32";
const LINES = "1\n2\n3\n4\n5\n6\n7\n8\n9\n";
const BINARY = Buffer.from([0, 255, 13, 10, 1]);

const gitState = (root) => filesIn(join(root, ".git"));

/** Git trusts its index only for files that are older than it. */
function settle(root) {
  for (const path of Object.keys(filesIn(root))) fs.lutimesSync(join(root, path), 1e9, 1e9);
  git(root, "update-index", "-q", "--unmerged", "--ignore-missing", "--refresh");
}

function committed(root, files) {
  write(root, files);
  git(root, "--literal-pathspecs", "add", "--force", ...Object.keys(files));
  git(root, "commit", "-m", "More");
}

const TREES = {
  "staged, unstaged, deleted and untracked files, and a stash"(root) {
    write(root, { "a.txt": "stashed\n" });
    git(root, "stash");
    write(root, { "staged.txt": "one\n", "intended.txt": "soon\n" });
    git(root, "add", "staged.txt");
    git(root, "add", "--intent-to-add", "intended.txt");
    write(root, { "staged.txt": "two\n", "src/b.txt": null, "新 文件.txt": "你好\n", "x.bin": BINARY });
  },
  "line endings that git converts"(root) {
    git(root, "config", "core.autocrlf", "true");
    committed(root, { "crlf.txt": "a\r\nb\r\n", ".gitattributes": "a.txt text eol=crlf\n" });
    settle(root);
  },
  "a filter that keeps a file's size"(root) {
    git(root, "config", "filter.upper.clean", "tr a-z A-Z");
    committed(root, { ".gitattributes": "*.key filter=upper\n", "a.key": "lower\n" });
    settle(root);
  },
  "edits that git was told to overlook"(root) {
    settle(root);
    git(root, "update-index", "--assume-unchanged", "a.txt");
    git(root, "update-index", "--skip-worktree", "src/b.txt");
    write(root, { "a.txt": LINES.replace("1", "x"), "src/b.txt": "B\n" });
  },
  "an edit that keeps a file's size"(root) {
    settle(root);
    write(root, { "src/b.txt": "B\n" });
  },
  "a tracked file that is ignored": (root) => committed(root, { ".gitignore": "*.log\n", "kept.log": "x\n" }),
  "a merge in conflict"(root) {
    git(root, "checkout", "-b", "side");
    committed(root, { "src/b.txt": "side\n" });
    git(root, "checkout", "-");
    committed(root, { "src/b.txt": "main\n" });
    expect(() => git(root, "merge", "side")).toThrow();
  },
  "a sparse checkout": (root) => git(root, "sparse-checkout", "set", "--sparse-index", "elsewhere"),
  "a split index": (root) => git(root, "update-index", "--split-index"),
  "a submodule with edits, and another repository inside"(root) {
    git(root, "submodule", "add", repositoryWith({ "m.txt": "m\n" }), "module");
    write(root, { "module/m.txt": "edited\n", "module/new.txt": "n\n", "nested/n.txt": "n\n" });
    git(join(root, "nested"), "init");
  },
  "a submodule that is checked out but not active"(root) {
    git(root, "submodule", "add", repositoryWith({ "m.txt": "m\n" }), "module");
    git(root, "config", "submodule.module.active", "false");
  },
  "a file in a folder's place, and the reverse"(root) {
    write(root, { src: null });
    committed(root, { plain: "file\n" });
    write(root, { src: "file\n", plain: null, "plain/inner.txt": "x\n" });
  },
  "no commit yet": (root) => git(root, "checkout", "--orphan", "unborn"),
  ...(isPosix && {
    "links, odd names and a mode that git overlooks"(root) {
      git(root, "config", "core.fileMode", "false");
      committed(root, { 'a "b"\n*.txt': "x\n", ":(top)-c": "y\n" });
      fs.chmodSync(join(root, "src/b.txt"), 0o755);
      fs.symlinkSync("nowhere", join(root, "link"));
      settle(root);
    },
    "a hook"(root) {
      const hook = "#!/bin/sh\necho ran > hooked\n";
      for (const name of ["post-checkout", "post-index-change", "reference-transaction"])
        fs.writeFileSync(join(root, ".git/hooks", name), hook, { mode: 0o755 });
    },
  }),
};

test.each(Object.entries(TREES))(
  "copies a tree with %s, and changes it only by apply",
  async (_, arrange) => {
    const root = repositoryWith({ "a.txt": LINES, "src/b.txt": "b\n" });
    arrange(root);
    const [files, state] = [filesIn(root), gitState(root)];
    const task = await taskIn(root);
    expect(filesIn(task.copy)).toEqual(files);
    expect(await task.changes()).toEqual({ files: [], patch: "" });

    for (const [path, content] of Object.entries(files))
      if (!content.startsWith("link") && !path.startsWith(".git"))
        fs.appendFileSync(join(task.copy, path), "more\r\n");
    await task.changes();
    expect(filesIn(root)).toEqual(files);
    await task.apply();
    expect(filesIn(root)).toEqual(filesIn(task.copy));
    expect(gitState(root)).toEqual(state);
  },
);

test("works from a subfolder of a linked worktree of a SHA-256 repository", async () => {
  const linked = join(folderWith(), "linked");
  git(repositoryWith({ "a.txt": "a\n" }, "--object-format=sha256"), "worktree", "add", linked);
  fs.mkdirSync(join(linked, "empty"));
  const task = await taskIn(join(linked, "empty"));
  fs.writeFileSync(join(task.cwd, "new.txt"), "new\n");
  expect(await task.apply()).toEqual(["empty/new.txt"]);
  expect(filesIn(linked)).toEqual({ "a.txt": "a\n", "empty/new.txt": "new\n" });
});

describe("a task's git", () => {
  const USERS = {
    "a.txt": "edited\r\n",
    "notes.md": "mine\n",
    "kept.log": "kept\n",
    ".gitignore": "*.log\n",
  };
  async function taskBesideUsersWork() {
    const root = repositoryWith({ "a.txt": "a\n", "kept.log": "kept\n" });
    committed(root, { ".gitignore": "*.log\n" });
    write(root, USERS);
    return { root, task: await taskIn(root) };
  }

  test("shows only the task's changes that are not applied", async () => {
    const { task } = await taskBesideUsersWork();
    expect(git(task.copy, "status", "--short")).toBe("");
    write(task.copy, { "a.txt": "task\n", "new.txt": "" });
    expect(git(task.copy, "status", "--short")).toBe(" M a.txt\n?? new.txt\n");
    await task.apply();
    expect(git(task.copy, "status", "--short")).toBe("");
  });

  test.each([
    ["checkout -- .", "clean -fdx"],
    ["stash --include-untracked"],
    ["reset --hard", "clean -fd"],
    ["checkout -b side", "add .", "commit -m Work", "checkout main"],
    ["rm -rf .", "POLL", "reset --hard", "clean -fd"],
  ])("cannot tidy away the user's work, or what was applied, with %s", async (...commands) => {
    const { root, task } = await taskBesideUsersWork();
    write(task.copy, { "applied.txt": "applied\n" });
    await task.apply();
    const state = gitState(root);
    write(task.copy, { "a.txt": "task\n", "scratch.txt": "" });
    for (const command of commands)
      command === "POLL" ? await task.changes() : git(task.copy, ...command.split(" "));
    expect(await task.apply()).toEqual([]);
    expect([filesIn(root), gitState(root)]).toEqual([{ ...USERS, "applied.txt": "applied\n" }, state]);
  });

  test.each([
    ["is deleted", (root) => fs.rmSync(root, { recursive: true })],
    ["loses its repository", (root) => fs.rmSync(join(root, ".git"), { recursive: true })],
  ])("and its patch can be read when the project %s", async (_, happen) => {
    const root = repositoryWith({ "a.txt": LINES });
    settle(root);
    const [task, inPlace] = [await taskIn(root), await taskIn(root, "in-place")];
    for (const folder of [task.copy, root]) write(folder, { "a.txt": LINES.replace("5", "task") });
    await inPlace.endTurn();
    happen(root);
    for (const patch of [
      (await task.changes()).patch,
      (await inPlace.changes()).patch,
      git(task.copy, "diff"),
    ])
      expect(patch).toContain("-5\n+task\n");
  });

  test("has no branch that would take back what the user did after a conflict", async () => {
    const root = repositoryWith({ "a.txt": LINES });
    const task = await taskIn(root);
    git(task.copy, "checkout", "-b", "fix");
    write(task.copy, { "a.txt": "task\n" });
    write(root, { "a.txt": "user\n", "notes.txt": "mine\n" });
    await task.resume();
    git(task.copy, "reset", "--hard", "main");
    expect(await task.apply()).toEqual([]);
  });

  test("keeps its stash through an apply", async () => {
    const task = await taskIn(repositoryWith({ "a.txt": LINES }));
    write(task.copy, { "later.txt": "later\n" });
    git(task.copy, "stash", "--include-untracked");
    write(task.copy, { "a.txt": "task\n" });
    await task.apply();
    git(task.copy, "stash", "pop");
    expect(await task.apply()).toEqual(["later.txt"]);
  });

  test("can be deleted, and is there again for the next turn", async () => {
    const { task } = await taskBesideUsersWork();
    write(task.copy, { ".git": null, "new.txt": "" });
    await task.resume();
    expect(git(task.copy, "status", "--short")).toBe("?? new.txt\n");
  });
});

test("keeps its start when the user's git drops what was staged", async () => {
  const root = repositoryWith({ "a.txt": "a\n" });
  write(root, { "a.txt": LINES });
  git(root, "add", ".");
  settle(root);
  const task = await taskIn(root);
  write(root, { "a.txt": LINES.replace("1", "user") });
  git(root, "commit", "-am", "Go on");
  git(root, "gc", "--prune=now");
  write(task.copy, { "a.txt": LINES.replace("9", "task") });
  await task.apply();
  expect(filesIn(root)["a.txt"]).toBe(LINES.replace("1", "user").replace("9", "task"));
});

describe("changes", () => {
  test("are a patch that the user's own git applies, with binary, renamed and CRLF files", async () => {
    const root = repositoryWith({ "old.txt": LINES, "crlf.txt": "a\r\nb\r\n", "x.bin": BINARY });
    const task = await taskIn(root);
    write(task.copy, {
      "old.txt": null,
      "新.txt": LINES,
      "crlf.txt": "a\r\nc\r\n",
      "x.bin": Buffer.from([0, 1]),
    });
    const { files, patch, patchFile, truncated } = await task.changes();
    expect({ files, truncated }).toEqual({
      files: ["crlf.txt", "old.txt", "x.bin", "新.txt"],
      truncated: false,
    });
    expect(patch).toContain("rename to 新.txt");
    expect(fs.readFileSync(patchFile, "utf8")).toBe(patch);
    git(root, "apply", patchFile);
    expect(filesIn(root)).toEqual(filesIn(task.copy));
  });

  test("are cut at a line, with keys masked, and whole in the file", async () => {
    const task = await taskIn(repositoryWith({}));
    write(task.copy, { "big.txt": `secret\n${"很长的一行\n".repeat(5000)}end\n` });
    const { patch, patchFile, truncated } = await task.changes((text) => text.replace("secret", "masked"));
    expect(truncated).toBe(true);
    expect(patch).toMatch(/\+masked\n(\+很长的一行\n){1000,1500}$/);
    expect(fs.readFileSync(patchFile, "utf8")).toMatch(/\+secret\n.*\+end\n$/s);
  });

  test("name what git ignores, which is neither copied nor applied", async () => {
    const root = repositoryWith({ ".gitignore": ".env\n" });
    write(root, { ".env": "KEY=1\n", ".git/info/exclude": "out/\n" });
    const task = await taskIn(root);
    expect(Object.keys(filesIn(task.copy))).toEqual([".gitignore"]);
    write(task.copy, { ".env": "KEY=2\n", "out/a.js": "" });
    expect(await task.changes()).toEqual({ files: [], patch: "", ignored: [".env", "out/"] });
    expect([await task.apply(), filesIn(root)[".env"]]).toEqual([[], "KEY=1\n"]);
  });

  test("leave out a file that the task ignores only after a poll has seen it", async () => {
    const task = await taskIn(repositoryWith({}));
    write(task.copy, { ".env": "KEY=2\n" });
    expect((await task.changes()).files).toEqual([".env"]);
    write(task.copy, { ".gitignore": ".env\n" });
    expect(await task.changes()).toMatchObject({ files: [".gitignore"], ignored: [".env"] });
    expect(await task.apply()).toEqual([".gitignore"]);
  });

  test("of a task in place name the ignored files that it wrote or removed, and show none", async () => {
    const root = repositoryWith({ ".gitignore": "*.env\nout/\nlib/\n" });
    write(root, { "a.env": "secret", "b.env": "", "same.env": "secret", "only/c.env": "", "out/x/a.js": "" });
    write(root, { "out/x/same.js": "" });
    const task = await taskIn(root, "in-place");
    write(root, { "a.env": "new secret", "b.env": null, "out/x/a.js": "1", "only/new.txt": "" });
    write(root, Object.fromEntries(Array.from({ length: 9 }, (_, index) => [`lib/${index}.js`, ""])));
    write(root, { ".gitignore": "out/\nlib/\n" });
    const { files, ignored, patch } = await task.changes();
    expect([files, ignored.sort()]).toEqual([
      [".gitignore", "only/new.txt"],
      ["a.env", "b.env", "lib/", "out/x/a.js"],
    ]);
    expect(patch).not.toContain("secret");
  });

  test("of a task in place leave out what the user does between its turns", async () => {
    const root = repositoryWith({ "a.txt": "a\n", "b.txt": "b\n", ".gitignore": "*.env\n" });
    const task = await taskIn(root, "in-place");
    write(root, { "a.txt": "task\n", "task.env": "" });
    await task.endTurn();
    write(root, { "b.txt": "user\n", "notes.md": "", "user.env": "" });
    await task.resume();
    write(root, { "c.txt": "task\n" });
    expect(await task.changes()).toMatchObject({ files: ["a.txt", "c.txt"], ignored: ["task.env"] });
  });

  test("include what the task has committed", async () => {
    const task = await taskIn(repositoryWith({}));
    committed(task.copy, { "a.txt": "a\n" });
    expect((await task.changes()).files).toEqual(["a.txt"]);
  });

  test.each([repositoryWith, folderWith])("of a task in place leave out earlier work (%#)", async (make) => {
    const root = make({ "a.txt": "a\n", "b.txt": "b\n" });
    write(root, { "earlier.txt": "x\n" });
    const task = await taskIn(root, "in-place");
    write(root, { "a.txt": "A\n", "b.txt": null });
    expect((await task.changes()).files).toEqual(["a.txt", "b.txt"]);
  });
});

describe("apply", () => {
  test.each([
    [
      "the same line",
      { "a.txt": LINES.replace("5", "user") },
      { "a.txt": LINES.replace("5", "task") },
      "a.txt",
    ],
    ["an edit and a removal", { "a.txt": "user\n" }, { "a.txt": null }, "a.txt"],
    ["a removal and an edit", { "a.txt": null }, { "a.txt": "task\n" }, "a.txt"],
    ["a binary file", { "x.bin": Buffer.from([0, 1]) }, { "x.bin": Buffer.from([0, 2]) }, "x.bin"],
    ["two new files of one name", { "新.txt": "user\n" }, { "新.txt": "task\n" }, "新.txt"],
    ["a file where a folder must go", { new: "user\n" }, { "new/a.txt": "task\n" }, "new/a.txt"],
    ["a folder where a file must go", { "new/a.txt": "user\n" }, { new: "task\n" }, "new"],
    [
      "an ignored file in the way",
      { ".gitignore": "*.env\n", "a.env": "key\n" },
      { "a.env": "task\n" },
      "a.env",
    ],
  ])("changes nothing and names the conflict of %s", async (_, users, tasks, named) => {
    const root = repositoryWith({ "a.txt": LINES, "x.bin": BINARY });
    const task = await taskIn(root);
    write(root, users);
    write(task.copy, { "0-first.txt": "fine\n", ...tasks });
    const before = filesIn(root);
    await expect(task.apply()).rejects.toThrow(`${root}: ${named}. Continue`);
    expect(filesIn(root)).toEqual(before);
    expect((await task.changes()).files).toContain("0-first.txt");

    // A further turn gets the user's side, and can still read the task's.
    await task.resume();
    const [{ savedAt = join(task.copy, named) }] = task.stored().record.conflicts;
    if (tasks[named])
      expect(fs.readFileSync(savedAt, "latin1")).toContain(named === "x.bin" ? "\0\x02" : "task");
    if (tasks[named] && named === "a.txt" && users[named]) write(task.copy, users);
    await task.apply();
    expect(filesIn(root)).toEqual({ ...before, "0-first.txt": "fine\n" });
  });

  test("shows a conflict's lines, and lets a further turn resolve it, but never applies a marker", async () => {
    const root = repositoryWith({ "a.txt": LINES, "b.txt": LINES, "c.txt": "c\n" });
    const task = await taskIn(root);
    write(root, { "a.txt": LINES.replace("5", "user"), "b.txt": LINES.replace("1", "user"), "c.txt": null });
    write(task.copy, { "a.txt": LINES.replace("5", "task"), "b.txt": LINES.replace("9", "task") });
    await expect(task.apply()).rejects.toThrow(
      /a.txt, at line 5:\n<{7} the user's version\nuser\n={7}\ntask\n>{7}/,
    );

    await task.resume();
    const merged = LINES.replace("1", "user").replace("9", "task");
    expect(filesIn(task.copy)).toEqual({
      "a.txt": expect.stringContaining("user\n=======\ntask"),
      "b.txt": merged,
    });
    expect(git(task.copy, "status", "--short")).toBe(" M a.txt\n M b.txt\n");
    await expect(task.apply()).rejects.toThrow("left conflict markers in a.txt");
    write(task.copy, { "a.txt": LINES.replace("5", "user\n=======\ntask") });
    await expect(task.apply()).rejects.toThrow("left conflict markers in a.txt");
    write(task.copy, { "a.txt": LINES.replace("5", "both") });
    await task.apply();
    expect(filesIn(root)).toEqual({ "a.txt": LINES.replace("5", "both"), "b.txt": merged });
  });

  test("applies a file that holds conflict markers on purpose", async () => {
    const task = await taskIn(repositoryWith({}));
    write(task.copy, { "fixture.txt": "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> side\n" });
    expect(await task.apply()).toEqual(["fixture.txt"]);
  });

  test("keeps a file that the user added to a folder which the task made a file", async () => {
    const root = repositoryWith({ "src/a.txt": "a\n" });
    const task = await taskIn(root);
    write(task.copy, { src: null });
    write(task.copy, { src: "file\n", "0-first.txt": "fine\n" });
    write(root, { "src/mine.txt": "user\n" });
    const before = filesIn(root);
    await expect(task.apply()).rejects.toThrow(/^Nothing was applied.*src/);
    expect(filesIn(root)).toEqual(before);
  });

  test.runIf(isPosix)("does not write through a link that the user put in a folder's place", async () => {
    const [root, outside] = [repositoryWith({ "src/a.txt": "a\n" }), folderWith()];
    const task = await taskIn(root);
    write(task.copy, { "src/new.txt": "task\n" });
    write(root, { src: null });
    fs.symlinkSync(outside, join(root, "src"));
    await expect(task.apply()).rejects.toThrow("src/new.txt");
    expect(filesIn(outside)).toEqual({});
  });

  test.runIf(isPosix)("keeps modes, also of a file or folder that the task moves", async () => {
    const root = repositoryWith({
      key: "k\n",
      both: LINES,
      run: "r\n",
      stop: "s\n",
      old: "o\n",
      "own/a": "",
    });
    const modes = { key: 0o600, both: 0o664, run: 0o640, stop: 0o750, old: 0o600, own: 0o700 };
    for (const [path, mode] of Object.entries(modes)) fs.chmodSync(join(root, path), mode);
    const task = await taskIn(root);
    write(root, { both: LINES.replace("1", "user") });
    write(task.copy, { key: null, both: LINES.replace("9", "task") });
    write(task.copy, { key: "new\n" });
    fs.chmodSync(join(task.copy, "run"), 0o755);
    fs.chmodSync(join(task.copy, "stop"), 0o644);
    fs.renameSync(join(task.copy, "old"), join(task.copy, "moved"));
    fs.renameSync(join(task.copy, "own"), join(task.copy, "folder"));
    await task.apply();
    const found = fs.readdirSync(root).map((name) => [name, fs.statSync(join(root, name)).mode & 0o777]);
    expect(Object.fromEntries(found.filter(([name]) => name !== ".git"))).toEqual({
      key: 0o600,
      both: 0o664,
      run: 0o750,
      stop: 0o640,
      moved: 0o600,
      folder: 0o700,
    });
  });

  test("brings in only what is new the second time, and never what the user has undone", async () => {
    const root = repositoryWith({});
    const task = await taskIn(root);
    write(task.copy, { "a.txt": "a\n" });
    expect(await task.apply()).toEqual(["a.txt"]);
    write(root, { "a.txt": null });
    write(task.copy, { "b.txt": "b\n" });
    expect([await task.apply(), await task.apply(), filesIn(root)]).toEqual([
      ["b.txt"],
      [],
      { "b.txt": "b\n" },
    ]);
  });

  test("turns any tree into any other", async () => {
    const path = fc.array(fc.constantFrom("a", "b c", "文"), { minLength: 1, maxLength: 2 });
    const content = fc.array(fc.constantFrom("x", " ", "\n", "\r\n", "\r", "\0", "é", "\uFEFF", "\\"));
    const tree = fc.array(fc.tuple(path, content), { maxLength: 5 }).map((files) => {
      const named = files.map(([parts, pieces]) => [parts.join("/"), pieces.join("")]);
      return Object.fromEntries(
        named.filter(([name]) => !named.some(([other]) => other.startsWith(`${name}/`))),
      );
    });
    const holds = fc.asyncProperty(tree, tree, async (from, to) => {
      const root = repositoryWith(from);
      const task = await taskIn(root);
      write(task.copy, { a: null, "b c": null, 文: null });
      write(task.copy, to);
      await task.apply();
      expect(filesIn(root)).toEqual(filesIn(task.copy));
    });
    await fc.assert(holds, { seed: 1, numRuns: Number(process.env.ZOB_RUNS ?? 15) });
  });
});

test("refuses a tree of over 2 GiB before it reads it", async () => {
  const root = repositoryWith({ "huge.bin": "" });
  fs.truncateSync(join(root, "huge.bin"), 2 ** 31 + 1);
  await expect(taskIn(root)).rejects.toThrow("over 2 GiB of files");
});

test("takes a folder that its repository ignores for one outside it", async () => {
  const root = repositoryWith({ ".gitignore": "out\n", "out/a.txt": "" });
  await expect(taskIn(join(root, "out"))).rejects.toThrow(/ignores it.*"read".*"in-place"/);
});
