// Nothing that puts files back loses the user's work, or takes back another turn than the user means.
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { delay, read, say, write } from "../acp/common/steps.ts";
import { play } from "./going-back.test-support.ts";

const tool = (name, input) => ({ type: "tool", name, input });
const edit = (old_string, new_string) => [
  read("old.txt"),
  tool("Edit", { file_path: "old.txt", old_string, new_string }),
];
const agent = (background) => ({ type: "subagent", background, steps: [write("b.txt"), say("Done.")] });
const OLD = "one\ntwo\nthree\n";
const setup = {
  files: { "old.txt": OLD },
  turns: {
    Hello: [read("old.txt"), say("Hello.")],
    Create: [write("a.txt"), say("Done.")],
    Overwrite: [read("old.txt"), write("old.txt"), say("Done.")],
    "Edit one": [...edit("one", "1"), say("Done.")],
    "Edit two": [...edit("two", "2"), say("Done.")],
    Patch: [
      { ...tool("Skill", { skill: "patch" }), writes: { file_path: "a.txt", content: "patched\n" } },
      say("Done."),
    ],
    Delegate: [agent(false), say("Done.")],
    Background: [agent(true), say("Started.")],
    Build: [tool("Bash", { command: "make" }), say("Done.")],
    Mix: [write("c.txt"), agent(false), tool("Bash", { command: "make" }), say("Done.")],
  },
};

describe.each(["0.15.2+app3.5.3", "0.18.0"])("/undo on %s", (build) => {
  test.each([
    ["Delegate", /sub-agent.*b\.txt/],
    ["Background", /sub-agent.*b\.txt/],
    ["Build", /command/],
  ])("says that %s cannot be undone, and goes further back only when told to", async (prompt, reason) => {
    await play({ ...setup, build }, async (user) => {
      await user.pick("mode", "yolo");
      for (const each of ["Create", prompt, "Hello"]) {
        await user.say(each);
        await sleep(1000);
      }
      const before = user.files;
      const { said, dialogs } = await user.say("/undo");
      expect([dialogs, user.files]).toEqual([[], before]);
      expect(said).toMatch(reason);
      expect(said).toMatch(/\/undo earlier.*"Create"/);
      await user.restart();
      expect(await user.say("/undo")).toMatchObject({ said, dialogs: [] });
      expect((await user.say("/undo earlier")).dialogs).toMatchObject([{ title: /earlier.*Create/ }]);
      expect(user.files).toEqual({ ...before, "a.txt": undefined });
    });
  });

  test("says what stays of a turn that it can undo in part, then goes on to the one before", async () => {
    await play({ ...setup, build }, async (user) => {
      await user.say("Create");
      await user.say("Mix");
      const { said, dialogs } = await user.say("/undo");
      for (const shown of [said, JSON.stringify(dialogs)])
        expect(shown).toMatch(/sub-agent.*b\.txt.*command/s);
      await user.say("/undo");
      expect(Object.keys(user.files)).toEqual(["b.txt", "old.txt"]);
    });
  });

  test("does not say that nothing changed when only a sub-agent wrote", async () => {
    await play({ ...setup, build }, async (user) => {
      await user.say("Delegate");
      expect((await user.say("/undo")).said).toMatch(/sub-agent.*b\.txt/);
    });
  });

  test("undoes the turn or says that ZCode is working, whenever a sub-agent's report starts", async () => {
    const steps = [delay(1000), say("Done.")];
    const reporter = { type: "subagent", background: true, steps, report: [delay(2000), say("Reported.")] };
    const turns = { Create: [write("a.txt"), reporter, say("Started.")] };
    const outcomes = new Set();
    for (let ms = 300; ms <= 1200; ms += 30) {
      await play({ turns, build, lagMs: [30, 30, 0] }, async (user) => {
        await user.say("Create");
        await sleep(ms);
        const { said } = await user.say("/undo");
        const isKept = "a.txt" in user.files;
        expect(/still working/.test(said), `${ms} ms: ${said}`).toBe(isKept);
        outcomes.add(isKept);
      });
    }
    expect(outcomes.size).toBe(2);
  });
});

test("/undo does not skip a turn whose work was a workflow's", async () => {
  const turns = { ...setup.turns, Workflow: [tool("CreateWorkflow", { name: "release" }), say("Done.")] };
  await play({ ...setup, turns }, async (user) => {
    for (const prompt of ["Create", "Workflow"]) await user.say(prompt);
    expect((await user.say("/undo")).said).toMatch(/sub-agents.*undo earlier/s);
    expect(user.files["a.txt"]).toBe("written\n");
  });
});

const FIRST_TURN = { target: { kind: "turn", turnIndex: 0 } };
const BUILDS = ["0.14.8", "0.15.0", "0.15.2+app3.5.3", "0.18.0"];
const CALLS = ["session/fork", "_zcode/session/fork", "session/rewind", "session/rewindCascade"];
const call = (user, method, params = {}) =>
  user.client.call(method, { sessionId: user.sessionId, ...params });

describe.each(BUILDS)("on %s", (build) => {
  const methods = CALLS.filter((method) => build !== "0.14.8" || method !== "session/rewindCascade");

  test.each([
    ["edited a new file", "Create", "a.txt", "mine\n"],
    ["edited an overwritten file", "Overwrite", "old.txt", "mine\n"],
    ["added to an edited file", "Edit one", "old.txt", "1\ntwo\nthree\nmine\n"],
    ["deleted an edited file", "Edit one", "old.txt", null],
  ])("nothing is put back once the user has %s", async (_, prompt, name, content) => {
    await play({ ...setup, build }, async (user) => {
      await user.say("Hello");
      await user.say(prompt);
      user.save(name, content);
      const before = user.files;
      const checkpointId = user.stage.frames.findLast(({ message }) => message.params?.payload?.checkpointId)
        .message.params.payload.checkpointId;
      for (const method of methods)
        for (const params of [{}, FIRST_TURN, { checkpointId }]) {
          const { error, result } = await call(user, method, params);
          expect([method, params, user.files]).toEqual([method, params, before]);
          if (error?.data.kind !== "unsupported")
            expect(error?.message ?? JSON.stringify(result.preview.unsafeFiles)).toContain(name);
        }
      for (const typed of ["/rewind latest", " /fork", "/retry /rewind latest"])
        expect([typed, (await user.say(typed)).sent, user.files]).toEqual([typed, [], before]);
      await user.client.require("session/fork", user.client.place(user.sessionId));
      expect(user.files).toEqual(before);
    });
  });

  test.each(["session/fork", "session/rewind"])("%s keeps an edit made between two turns", async (method) => {
    await play({ ...setup, build }, async (user) => {
      await user.say("Hello");
      await user.say("Edit one");
      user.save("old.txt", "1\ntwo\nthree\nmine\n");
      await user.say("Edit two");
      await call(user, method, FIRST_TURN);
      expect(user.files["old.txt"]).toBe("1\n2\nthree\nmine\n");
    });
  });

  test.each(["session/fork", "session/rewind"])("%s goes back over untouched turns", async (method) => {
    await play({ ...setup, build }, async (user) => {
      // The first build has no way to tell whether an edited file was changed since.
      const edits = build === "0.14.8" ? [] : ["Edit one", "Edit two"];
      for (const prompt of ["Hello", "Create", ...edits]) await user.say(prompt);
      user.save("mine.txt", "mine\n");
      expect((await call(user, method, FIRST_TURN)).error).toBeUndefined();
      expect(user.files).toEqual({ "mine.txt": "mine\n", "old.txt": OLD });
    });
  });

  test("a rewind of several turns changes all of their files or none", async () => {
    await play({ ...setup, build }, async (user) => {
      for (const prompt of ["Hello", "Create", "Overwrite"]) await user.say(prompt);
      user.save("a.txt", "mine\n");
      await call(user, "session/rewind", FIRST_TURN);
      expect(user.files).toEqual({ "a.txt": "mine\n", "old.txt": "written\n" });
    });
  });
});

describe.each(BUILDS.slice(1))("after a tool other than Write or Edit has changed a file, on %s", (build) => {
  test.each([
    [["Hello", "Patch"], {}],
    [["Hello", "Patch"], FIRST_TURN],
    [["Create", "Patch"], FIRST_TURN],
    [["Overwrite", "Patch", "Hello"], {}],
  ])("a fork after %j to %j keeps the user's edit, and otherwise goes back", async (prompts, params) => {
    await play({ ...setup, build }, async (user) => {
      await user.pick("mode", "yolo");
      for (const prompt of prompts) await user.say(prompt);
      user.save("a.txt", "mine\n");
      expect((await call(user, "session/fork", params)).error?.message).toContain("a.txt");
      expect(user.files["a.txt"]).toBe("mine\n");
      user.save("a.txt", "patched\n");
      expect((await call(user, "session/fork", params)).error).toBeUndefined();
      expect(user.files["a.txt"]).not.toBe("patched\n");
    });
  });
});

describe.each(BUILDS.slice(1))("on %s, going back", (build) => {
  const ways = ["session/fork", "session/rewind", ...(build === "0.15.0" ? [] : ["/undo"])];
  const goBack = (user, way) => (way === "/undo" ? user.say(way) : call(user, way, FIRST_TURN));

  test.each(ways)("by %s keeps CRLF line endings", async (way) => {
    const files = { "old.txt": OLD.replaceAll("\n", "\r\n") };
    await play({ ...setup, files, build }, async (user) => {
      for (const prompt of ["Hello", "Edit one", "Edit two"]) await user.say(prompt);
      expect(user.files).toEqual({ "old.txt": "1\r\n2\r\nthree\r\n" });
      await goBack(user, way);
      if (way === "/undo") await goBack(user, way);
      expect(user.files).toEqual(files);
    });
  });

  test.each(ways)("by %s leaves a file alone that is not UTF-8", async (way) => {
    await play({ ...setup, files: { "old.txt": "one \ufffd\n" }, build }, async (user) => {
      for (const prompt of ["Hello", "Edit one"]) await user.say(prompt);
      // The fake writes only UTF-8. It reads these bytes as the text that it wrote.
      user.save("old.txt", Buffer.from("1 \xc4\n", "latin1"));
      const outcome = await goBack(user, way);
      expect(outcome.error?.message ?? JSON.stringify(outcome)).toContain("old.txt");
      expect(user.files).toEqual({ "old.txt": "1 \xc4\n" });
    });
  });
});

test("a fork keeps a file that the user made in the place of one that was undone", async () => {
  await play(setup, async (user) => {
    await user.say("Create");
    await user.say("/undo");
    user.save("a.txt", "mine\n");
    expect((await call(user, "session/fork")).error?.message).toContain("a.txt");
    expect(user.files["a.txt"]).toBe("mine\n");
  });
});

test("a rewind of the conversation alone does not look at the files", async () => {
  await play({ ...setup, build: "0.15.0" }, async (user) => {
    await user.say("Hello");
    await user.say("Create");
    user.save("a.txt", "mine\n");
    expect(
      (await call(user, "session/rewind", { ...FIRST_TURN, scope: "conversation" })).error,
    ).toBeUndefined();
    expect(user.files["a.txt"]).toBe("mine\n");
  });
});
