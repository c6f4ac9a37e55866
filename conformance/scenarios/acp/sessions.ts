import { type AcpClient, launchAcp } from "../../harness/drivers/acp.ts";
import type { Scenario } from "../../harness/scenario.ts";
import type { Json } from "../../model/transcript.ts";
import { answerQuestions, QUESTIONS } from "./asking.ts";
import { accepted, answering, endless, NOTES, read, say, shown, unlessSilent, write } from "./parts.ts";

export function optionOf(configOptions: Json[] | undefined, category: string): Json {
  return configOptions?.find((option) => (option.category ?? option.id) === category);
}

/** The values of a select option, whether or not they come in groups. */
export function valuesOf(option: Json): string[] {
  return option.options.flatMap((entry: Json) => entry.options ?? entry).map(({ value }: Json) => value);
}

/** Moves an option to another of its values, if the bridge offers it. Returns the options as they then are. */
export async function changeOption(
  client: AcpClient,
  { sessionId, configOptions }: Json,
  category: string,
  wanted?: string,
): Promise<Json[]> {
  const option = optionOf(configOptions, category);
  if (!option) return configOptions;
  const value =
    wanted ?? valuesOf(option).find((each) => each !== option.currentValue) ?? option.currentValue;
  const { result } = await client.call("session/set_config_option", {
    sessionId,
    configId: option.id,
    value,
  });
  return result?.configOptions ?? configOptions;
}

export const sideBySide: Scenario = {
  id: "acp.side-by-side",
  files: NOTES,
  script: answering({
    "Work until cancelled": endless("First session."),
    "Work a moment": [say("A moment, "), { type: "delay", ms: 300 }, say("no more.")],
    "Work until withdrawn": endless("To be withdrawn."),
    "Work until closed": endless("To be closed."),
    "Answer meanwhile": [say("Second ", "session.")],
    "Answer after the cancel": [say("After the cancel.")],
    "Answer next": [say("Next.")],
  }),
  async drive(stage) {
    const client = await launchAcp(stage).initialize();
    const [first, second] = [await client.newSession(), await client.newSession()];
    const during = async (
      session: string,
      prompt: string,
      act: (withdraw: () => void) => unknown,
    ): Promise<void> => {
      const request = new AbortController();
      const turn = client.prompt(session, prompt, request.signal);
      await accepted(stage, prompt);
      await act(() => request.abort());
      await turn;
    };
    await during(first, "Work until cancelled", async () => {
      await unlessSilent(shown(stage, "First session."));
      await unlessSilent(
        Promise.all([client.call("no/such_method", {}), client.prompt(second, "Answer meanwhile")]),
      );
      await client.cancel(first);
    });
    await client.prompt(first, "Answer after the cancel");
    await client.cancel(first);
    await during(first, "Work a moment", () => unlessSilent(client.prompt(first, "Answer next")));
    // Acting on `$/cancel_request` is optional, so the turn is also cancelled in the ordinary way.
    await during(first, "Work until withdrawn", (withdraw) => {
      withdraw();
      return client.cancel(first);
    });
    if (!client.offers.sessionCapabilities?.close) return;
    await during(second, "Work until closed", () => client.call("session/close", { sessionId: second }));
    await client.call("session/close", { sessionId: second });
  },
};

export const history: Scenario = {
  id: "acp.history",
  files: NOTES,
  script: answering({
    "Start the story": [say("Once upon "), read("notes.txt"), say("一个时间.")],
    "Save the story": [write("story.txt"), say("Saved.")],
    "Start another": [say("Another.")],
    "Go on in the fork": [say("In the fork.")],
    "Go on after loading": [say("Loaded.")],
    "Go on after resuming": [say("Resumed.")],
  }),
  async drive(stage) {
    const first = await launchAcp(stage).initialize();
    const { list, fork, resume } = first.offers.sessionCapabilities ?? {};
    const story = await first.newSession();
    await first.chat(story, "Start the story");
    await first.chat(story, "Save the story");
    const other = await first.require("session/new", first.place());
    await changeOption(first, other, "model");
    await first.chat(other.sessionId, "Start another");
    const forked = fork && (await first.call("session/fork", first.place(story))).result;
    if (forked) await first.chat(forked.sessionId, "Go on in the fork");
    await first.leave();

    const second = await launchAcp(stage).initialize();
    if (list) await second.call("session/list", { cwd: stage.workspace });
    if (second.offers.loadSession) {
      await second.call("session/load", second.place(story));
      await second.chat(story, "Go on after loading");
    }
    if (resume) {
      await second.call("session/resume", second.place(other.sessionId));
      await second.chat(other.sessionId, "Go on after resuming");
      await second.call("session/resume", second.place("no-such-session"));
    }
  },
};

export const settings: Scenario = {
  id: "acp.settings",
  files: {
    "long.txt": Array.from({ length: 100 }, (_, line) => `line ${line + 1}\n`).join(""),
    "windows.txt": "one\r\ntwo\r\nthree\r\nfour\r\n",
  },
  script: answering({
    ...QUESTIONS,
    "Edit unasked": [
      ...[read("long.txt"), read("windows.txt"), say("Read both. ")],
      write("long.txt", Array.from({ length: 100 }, (_, line) => `row ${line + 1}\n`).join("")),
      {
        type: "tool",
        name: "Edit",
        input: { file_path: "windows.txt", old_string: "two\nthree", new_string: "2\n3" },
      },
      say("Changed both."),
    ],
    "Write in the default mode": [write("default.txt"), say("Asked first.")],
    "Write in yolo": [write("yolo.txt"), say("Did not ask.")],
    "Write in the next session": [write("next.txt"), say("Asked again.")],
  }),
  async drive(stage) {
    const client = await launchAcp(stage).initialize({ elicitation: { form: {} } });
    const session = await client.require("session/new", client.place());
    const { sessionId, models, modes } = session;
    const model = optionOf(session.configOptions, "model");
    const modelIds: string[] =
      models?.availableModels.map(({ modelId }: Json) => modelId) ?? (model ? valuesOf(model) : []);
    // As JetBrains does, straight after `session/new`. The second call goes back to the first model.
    for (const modelId of modelIds.slice(0, 2).reverse())
      await client.call("session/set_model", { sessionId, modelId });
    await client.chat(sessionId, "Write in the default mode");
    for (const category of ["model", "thought_level"]) {
      session.configOptions = await changeOption(client, session, category);
    }
    await changeOption(client, session, "mode", "edit");
    await client.chat(sessionId, "Edit unasked");
    if (!modes) return;
    await client.call("session/set_mode", { sessionId, modeId: "no-such-mode" });
    await client.call("session/set_mode", { sessionId, modeId: "yolo" });
    await client.chat(sessionId, "Write in yolo");
    const next = await client.newSession();
    await client.chat(next, "Write in the next session");
    await answerQuestions(client, next);
    await client.chat(sessionId, "/compact");
  },
};
