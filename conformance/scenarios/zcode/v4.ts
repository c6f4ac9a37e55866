// One session, driven by v4 alone through what only v4 can do.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { ScriptedTurn } from "../../../fake-zcode/index.ts";
import { AppServer } from "../../harness/drivers/zcode.ts";
import { V4Session } from "../../harness/drivers/zcode-v4.ts";
import type { Scenario } from "../../harness/scenario.ts";
import type { Json } from "../../model/transcript.ts";
import { otherModel } from "./sessions.ts";

export const TEXT = {
  first: "Write the draft",
  steer: "Say that you heard",
  heard: "Heard.",
  second: "Write the letter",
  edited: "Say farewell",
  farewell: "Farewell, 世界.",
  title: "A name of the user's",
  byUser: "The user wrote this.\n",
};
/** The first is rewound. The second is changed by the user, and so must not be. */
export const FILE = { draft: "draft.txt", letter: "letter.txt" };
export const LACKS_V4 = "lacks v4";

const writing = (when: string, file_path: string): ScriptedTurn => ({
  when,
  steps: [
    { type: "tool", name: "Write", input: { file_path, content: "By ZCode.\n" } },
    { type: "text", text: "Written." },
  ],
});

/** Each command's id names its step, for the checks. */
export const v4: Scenario = {
  id: "zcode.v4",
  script: {
    formatVersion: 1,
    turns: [
      writing(TEXT.first, FILE.draft),
      writing(TEXT.second, FILE.letter),
      { when: TEXT.steer, steps: [{ type: "text", text: TEXT.heard }] },
      { when: TEXT.edited, steps: [{ type: "text", text: [...TEXT.farewell] }] },
    ],
  },
  async drive(stage) {
    if (!stage.methods.includes("v4/command")) return stage.note(LACKS_V4, true);
    const server = new AppServer(stage);
    const session = new V4Session(server);
    const allow = (commandId: string, interactionId: string): Promise<unknown> =>
      session.command(commandId, "resolveInteraction", { interactionId, answer: { optionId: "allowOnce" } });
    const preview = async (): Promise<Json> => {
      const { target, base } = await session.aim("canRewindFiles");
      await server.call("v4/conversation/fileRewindPreview", { sessionId: session.id, target, ...base });
      return { target, base };
    };
    await session.open("create", { workspaceId: stage.workspace, config: { mode: "build" } });

    const first = await session.command("send", "sendText", { text: TEXT.first });
    const question = await session.asked(FILE.draft);
    await session.act("follow", "setFollowupMode", { mode: "guide" });
    await session.command("steer", "sendText", { text: TEXT.steer, requestedDelivery: "guide" });
    await allow("allow", question);
    await session.finish(first);
    await session.command("send", "sendText", { text: TEXT.first });

    const { target, base } = await preview();
    await server.call("v4/conversation/fileChanges", { sessionId: session.id, target, ...base });
    await server.call("v4/conversation/rowsRange", { sessionId: session.id, limit: 100 });
    await session.command("stale", "applyFileRewind", { target }, { ...base, baseRevision: 0 });
    await session.act("rewind", "applyFileRewind", {}, "canRewindFiles");

    const second = await session.command("send again", "sendText", { text: TEXT.second });
    await allow("allow again", await session.asked(FILE.letter));
    await session.finish(second);
    writeFileSync(join(stage.workspace, FILE.letter), TEXT.byUser);
    await preview();
    await session.act("unsafe rewind", "applyFileRewind", {}, "canRewindFiles");

    // Only this reply lists every model.
    const settings = async (): Promise<Json> =>
      (await server.call("session/resume", { sessionId: session.id })).result?.settings;
    const edit = { newText: TEXT.edited, mode: "edit", modelSelection: otherModel(await settings()) };
    await session.finish(await session.act("edit", "editUserQuery", edit, "canEdit"));
    await settings();
    await session.finish(await session.act("retry", "retryTurn", {}, "canRetry"));
    const fork = await session.act("fork", "forkAssistant", {}, "canFork");
    await server.call("session/read", { sessionId: fork.result?.sessionId });

    await session.command("rename", "renameSession", { title: TEXT.title });
    await server.call("v4/conversation/rowsRange", { sessionId: session.id, limit: 2 });
    const { seq } = await session.snapshot();
    await session.watch("the last frame", ({ params }) => params.frame?.toSeq >= seq);
    await server.call("session/list", { workspace: server.workspace });
    await session.command("delete", "deleteSession", {});
    await server.call("session/list", { workspace: server.workspace });
  },
};
