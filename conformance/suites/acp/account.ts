// The sign-in's status, signing out, and a session's title.

import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { launchAcp } from "../../harness/drivers/acp.ts";
import { writeFiles } from "../../harness/drivers/repository.ts";
import type { Scenario } from "../../harness/scenario.ts";
import { holds, type Judge, same, unsupported } from "../../model/check.ts";
import { drop, rewrite, TO_CLIENT } from "../../model/defect.ts";
import { sent } from "../../model/query.ts";
import type { Json } from "../../model/transcript.ts";
import { BRIDGE_CONTRACT } from "../common/bridge-checks.ts";
import { defineFeature } from "../common/feature.ts";
import { answered, ifOffered, spec } from "./common/judges.ts";
import { answering, NO_PROVIDER_VARIABLES, say } from "./common/steps.ts";

const KEY_STORE = ".zcode-bridge/providers.json";
const STORED_KEY = "5d1c7e3a9b0f4d28a6e2c8f4d0b31597.StoredKey0000003";
/** One of ZCode's own files, with no provider in it. */
const ZCODE_FILE = [".zcode/v2/config.json", '{"provider": {}}'] as const;
const TITLES = { open: "Named while open", closed: "Named while closed 标题" };

const logout: Scenario = {
  id: "acp.logout",
  // Its one prompt must never reach a model.
  script: answering({}),
  async drive(stage) {
    const models = [{ id: "Stored-Model.3" }];
    const provider = {
      id: "own",
      kind: "anthropic",
      baseUrl: "https://own.invalid",
      apiKey: STORED_KEY,
      models,
    };
    stage.plant(STORED_KEY);
    rmSync(join(stage.home, ".zcode"), { recursive: true, force: true });
    writeFiles(stage.home, {
      [KEY_STORE]: JSON.stringify({ formatVersion: 1, providers: [provider] }),
      [ZCODE_FILE[0]]: ZCODE_FILE[1],
    });
    const unset = {
      ZCODE_BUILTIN_PROVIDER_CONFIG_FILE: undefined,
      ZCODE_PERSONAL_PROVIDER_CONFIG_FILE: undefined,
      ...NO_PROVIDER_VARIABLES,
    };
    const client = await launchAcp(stage, unset).initialize();
    const { status, logout } = client.offers.auth ?? {};
    if (status) await client.call("auth/status", {});
    if (!logout) return;
    const { result } = await client.call("session/new", client.place());
    await client.call("logout", {});
    if (status) await client.call("auth/status", {});
    if (result)
      stage.note(
        "promptAfter",
        (await client.prompt(result.sessionId, "Say hello")).error?.code ?? "answered",
      );
    const read = (path: string): string => {
      try {
        return readFileSync(join(stage.home, path), "utf8");
      } catch {
        return "";
      }
    };
    stage.note("files", { hasKey: read(KEY_STORE).includes(STORED_KEY), ofZCode: read(ZCODE_FILE[0]) });
  },
};

const titles: Scenario = {
  id: "acp.titles",
  script: answering({ "Say hello": [say("Hello.")] }),
  async drive(stage) {
    const client = await launchAcp(stage).initialize();
    const { title, close, list } = client.offers.sessionCapabilities ?? {};
    if (!title) return;
    const sessionId = await client.newSession();
    const rename = async (text: string): Promise<void> => {
      await client.call("session/set_title", { sessionId, title: text });
      if (list) await client.call("session/list", { cwd: stage.workspace });
    };
    await client.chat(sessionId, "Say hello");
    await rename(TITLES.open);
    if (close) await client.call("session/close", { sessionId });
    await rename(TITLES.closed);
    await client.call("session/set_title", { sessionId, title: " \n" });
    await client.call("session/set_title", { sessionId: "sess_absent", title: "No such session" });
  },
};

const titlesAreListed: Judge = (transcript) => {
  const lists = answered(transcript, "session/list");
  const renames = answered(transcript, "session/set_title").slice(0, 2);
  if (renames[0]?.error?.data?.kind === "unsupported")
    return unsupported("this build cannot rename a session");
  return renames.flatMap(({ params, result, error, reply }, index) => {
    const list = lists[index];
    const listed = list?.result?.sessions.find(({ sessionId }: Json) => sessionId === params.sessionId);
    return [
      same(params.title, result?.title ?? error, reply),
      ...(list ? [same(params.title, listed?.title, list.reply)] : []),
    ];
  });
};

export const ACCOUNT = defineFeature({
  scenarios: [logout, titles],
  defaults: { feature: "Start-up and sign-in", profile: "open-bridge", source: BRIDGE_CONTRACT },
  checks: [
    {
      id: "acp.auth.status",
      sentence: "`auth/status` reflects the stored key, and a client that has called it is told of changes.",
      subjects: ["auth/status", "auth/status_update"],
      scenarios: [logout.id],
      judge: ifOffered("auth.status", (transcript) => {
        const [before, after] = answered(transcript, "auth/status");
        const updates = sent(transcript, "bridge", "client", "auth/status_update");
        if (!before) return [];
        const signedIn = same("authenticated", before.result?.state, before.reply);
        if (!after) return signedIn;
        const told = updates.map(({ message }) => message.params.state);
        return [
          signedIn,
          same("unauthenticated", after.result?.state, after.reply),
          same(["unauthenticated"], told, updates[0] ?? after.reply),
        ];
      }),
      defects: [
        { name: "stays signed in", damage: rewrite([TO_CLIENT], '"unauthenticated"', '"authenticated"') },
        { name: "signs out in silence", damage: drop(TO_CLIENT, "auth/status_update") },
      ],
    },
    {
      id: "acp.auth.logout",
      safety: true,
      sentence:
        "`logout` removes the key that `setup` stored, also from an open session, and does not change ZCode's files.",
      subjects: ["logout"],
      scenarios: [logout.id],
      judge: ifOffered("auth.logout", (transcript) =>
        answered(transcript, "logout").flatMap(({ error, reply }) => [
          holds(!error, "a result", error, reply),
          same({ hasKey: false, ofZCode: ZCODE_FILE[1] }, transcript.notes.files, reply),
          same(-32000, transcript.notes.promptAfter, reply),
        ]),
      ),
      defects: [
        {
          name: "goes on with the removed key",
          damage: ({ notes }) => void Object.assign(notes, { promptAfter: "answered" }),
        },
        {
          name: "empties ZCode's file",
          damage: ({ notes }) => void Object.assign(notes.files, { ofZCode: "" }),
        },
      ],
    },
    {
      id: "acp.title.set",
      sentence: "`session/set_title` stores the title of an open or a closed session, and the list shows it.",
      feature: "Sessions and history",
      profile: "spec",
      source: spec("v1/session-titles"),
      subjects: ["session/set_title"],
      scenarios: [titles.id],
      judge: ifOffered("sessionCapabilities.title", titlesAreListed),
      defects: [
        {
          name: "lists a closed session's old title",
          damage: rewrite([TO_CLIENT, '"sessions"'], TITLES.closed, TITLES.open),
        },
      ],
    },
    {
      id: "acp.title.refused",
      sentence: "An empty title gets -32602, and a session that does not exist gets -32002.",
      feature: "Sessions and history",
      profile: "spec",
      source: spec("v1/session-titles"),
      scenarios: [titles.id],
      judge: ifOffered("sessionCapabilities.title", (transcript) =>
        answered(transcript, "session/set_title")
          .slice(2)
          .map(({ params, error, reply }) => same(params.title.trim() ? -32002 : -32602, error?.code, reply)),
      ),
      defects: [
        {
          name: "takes a missing session for a failure",
          damage: rewrite([TO_CLIENT], "-32002", "-32603"),
        },
      ],
    },
  ],
});
