// A command is the same command, whatever the editor attaches to it or wraps it in.
import { describe, expect, test } from "vitest";
import { say, write } from "../acp/common/steps.ts";
import { play } from "./going-back.test-support.ts";

const text = (words) => ({ type: "text", text: words });
const past = (words) => text(`<previous_user_message>${words}</previous_user_message>`);
const link = { type: "resource_link", name: "app.js", uri: "file:///w/app.js" };
const file = { type: "resource", resource: { uri: "file:///w/app.js", text: "a - b" } };
const ATTACHMENTS = {
  link,
  file,
  image: { type: "image", mimeType: "image/png", data: "AAEC" },
  pdf: {
    type: "resource",
    resource: { uri: "file:///w/app.pdf", mimeType: "application/pdf", blob: "AAEC" },
  },
  selection: text("<selected_code>\n<path>app.js</path>\n<snippet>a - b</snippet>\n</selected_code>"),
};
const CONTINUING = text("<system_context>Continuing from previous session</system_context>");

const FORMS = {
  ...Object.fromEntries(
    Object.entries(ATTACHMENTS).flatMap(([name, block]) => [
      [`after a ${name}`, (words) => [block, text(` ${words}`)]],
      [`before a ${name}`, (words) => [text(words), block]],
    ]),
  ),
  "before a note of the editor's": (words) => [text(words), text("IMPORTANT: keep to these lines."), link],
  "after notes of the editor's": (words) => [
    text("// rules"),
    text("Sharing this file: /w/app.js"),
    text(words),
  ],
  "wrapped, with earlier prompts": (words) => [link, past(words), past("/help"), past("Write"), CONTINUING],
  "wrapped in one block": (words) => [text(past(words).text + past("/help").text + CONTINUING.text)],
  "after wrapped earlier prompts": (words) => [past("/help"), CONTINUING, text(words)],
};

const setup = {
  turns: { Write: [write("a.txt"), say("Written.")], Hello: [say("Hello.")] },
  files: { ".zcode/commands/deploy.md": "Deploy to $1." },
};

describe.each(Object.keys(FORMS))("%s", (name) => {
  const form = FORMS[name];

  test("the bridge's commands take no attachment for an argument", async () => {
    await play(setup, async (user) => {
      await user.say("Write");
      const answers = {
        "/undo": /Deleted `a.txt`/,
        "/status": /Mode:/,
        "/usage": /tokens/,
        "/mcp": /No MCP server/,
        "/tasks": /No task/,
        "/help": /List the commands/,
        "/rename": /^Usage/,
        "/rename New name": /^Renamed to "New name"\.$/,
        "/goal": /goal/i,
        "/goal pause": /No goal to pause/,
        "/plan": /^$/,
      };
      for (const [command, answer] of Object.entries(answers))
        expect([command, await user.say(form(command))]).toMatchObject([
          command,
          { said: expect.stringMatching(answer), sent: [] },
        ]);
    });
  });

  test("/retry sends the last prompt, and ZCode's commands get the typed words alone", async () => {
    await play(setup, async (user) => {
      await user.say("Hello");
      expect((await user.say(form("/retry"))).sent).toMatchObject([{ newText: "Hello" }]);
      for (const content of ["/deploy", "/deploy staging", "/init", "/compact"])
        expect((await user.say(form(content))).sent).toMatchObject([{ content }]);
    });
  });
});

test("a file that is attached to a command for the model reaches the model", async () => {
  await play(setup, async (user) => {
    const [custom] = (await user.say([file, text("/deploy staging")])).sent;
    expect(Buffer.from(custom.attachments[0].dataBase64, "base64").toString()).toContain("a - b");
    const [inSentence] = (await user.say([text("/deploy "), link, text(" to staging")])).sent;
    expect(inSentence.content).toBe("/deploy [@app.js](file:///w/app.js) to staging");
    const [planned] = (await user.say([file, text("/plan Hello")])).sent;
    expect(planned.content).toMatch(/^Hello\s.*app\.js.*a - b/s);
  });
});

test.each([
  ["in a sentence", [text("Hello, see "), link, text(" /undo is broken")]],
  ["in an earlier prompt", [past("Hello <b>you</b>"), past("/undo"), CONTINUING]],
  ["in an earlier prompt that precedes the new one", [past("/undo"), text("Hello")]],
  ["in a note between others", [text("Hello"), text("/undo"), text("More")]],
  ["in a selection", [text("<selected_code>/undo</selected_code>")]],
  ["in a file", [{ type: "resource", resource: { uri: "file:///w/a", text: "/undo" } }]],
])("a command's name %s is no command", async (_, prompt) => {
  await play(setup, async (user) => {
    await user.say("Write");
    expect(await user.say(prompt)).toMatchObject({ dialogs: [], sent: [{}] });
  });
});

describe.each(["0.15.2+app3.5.3", "0.18.0"])(
  "a title that is given before the first prompt, on %s",
  (build) => {
    test.each([false, true])("is set once ZCode has stored the session (restart: %s)", async (restarts) => {
      await play({ ...setup, build }, async (user) => {
        expect((await user.say("/rename Early")).said).toBe('Renamed to "Early".');
        if (restarts) await user.restart();
        await user.say("Hello, and more words");
        const { sessions } = await user.client.require("session/list", {});
        expect(sessions).toMatchObject([{ title: "Early" }]);
        const titles = user.updates.filter(({ sessionUpdate }) => sessionUpdate === "session_info_update");
        expect(new Set(titles.map(({ title }) => title))).toEqual(new Set(["Early"]));
        await user.say("/rename Late");
        await user.say("Hello");
        expect((await user.client.require("session/list", {})).sessions).toMatchObject([{ title: "Late" }]);
      });
    });
  },
);

test("a build that cannot rename says so before the first prompt too", async () => {
  await play({ ...setup, build: "0.15.0" }, async (user) => {
    expect((await user.say("/rename Early")).said).toMatch(/cannot rename/);
  });
});
