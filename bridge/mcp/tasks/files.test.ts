// A task's copy and its way back, on real git. The tests edit the copy as a task's commands would.
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { folderWith } from "../../project/folder.test-support.ts";
import { filesIn, git, repositoryWith } from "../../project/repository.test-support.ts";
import { applyTask, areaOf, changesOf, prepareFiles, repositoryFor } from "./files.ts";

const isPosix = process.platform !== "win32";
const LINES = "1\n2\n3\n4\n5\n6\n7\n8\n9\n";
const BINARY = Buffer.from([0, 255, 13, 10, 1]);

/** `null` removes a file or a folder. */
function write(root, files) {
  for (const [name, content] of Object.entries(files)) {
    const path = join(root, name);
    if (content === null) fs.rmSync(path, { recursive: true, force: true });
    else {
      fs.mkdirSync(dirname(path), { recursive: true });
      fs.writeFileSync(path, content);
    }
  }
}

async function taskIn(cwd, access = "worktree") {
  const repository = await repositoryFor(cwd, access);
  const task = { id: "t", folder: folderWith(), record: { access, cwd, root: repository?.root ?? cwd } };
  task.record.base = await prepareFiles(task, repository);
  return {
    copy: areaOf(task).root,
    cwd: areaOf(task).cwd,
    changes: (mask = (text) => text) => changesOf(task, mask),
    async apply() {
      const { applied, base } = await applyTask(task);
      task.record.base = base;
      return applied;
    },
  };
}

/** All of git's own files but the list of worktrees, and the objects. */
function gitState(root) {
  const files = Object.entries(filesIn(join(root, ".git")));
  return Object.fromEntries(files.filter(([path]) => !/^(worktrees|objects)\//.test(path)));
}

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

test("shows the task the user's uncommitted work as git does", async () => {
  const root = repositoryWith({ "a.txt": "a\n", "b.txt": "b\n" });
  write(root, { "a.txt": "A\n", "new.txt": "" });
  expect(git((await taskIn(root)).copy, "status", "--short")).toBe(" M a.txt\n?? new.txt\n");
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
    await expect(task.apply()).rejects.toThrow(`${root}: ${named}. Make`);
    expect(filesIn(root)).toEqual(before);
    expect((await task.changes()).files).toContain("0-first.txt");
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
