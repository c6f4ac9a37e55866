// Ways in which a new ZCode could break its v4 clients.

import { type Defect, edit, framesWith, rewrite } from "../model/defect.ts";
import { FILE, TEXT, v4 } from "../scenarios/zcode/v4.ts";

const SAID = "zcode>client";
const SNAPSHOT = '"kind":"snapshot"';

const DAMAGES: Record<string, Defect["damage"]> = {
  "does not say that rows were cut": rewrite([SAID], '"row.removed"', '"row.hidden"'),
  "skips a number between frames": edit([SAID, '"kind":"deltas"'], ({ params }) => params.frame.fromSeq++),
  "pages rows with no revision": edit([SAID, '"atRevision"'], ({ result }) => delete result.atRevision),
  "rejects a command": edit([SAID, '"commandId":"rename"'], ({ result }) =>
    Object.assign(result, { status: "rejected", reasonCode: "proto.invalidPayload" }),
  ),
  "edits a prompt in the old mode": rewrite([SAID], '"current":"edit"', '"current":"build"'),
  "runs a repeated command again": rewrite([SAID], '"duplicate"', '"accepted"'),
  "accepts a command on an old revision": rewrite([SAID], '"status":"stale"', '"status":"accepted"'),
  "takes a v4 answer as a denial": rewrite([SAID], '"status":"success"', '"status":"cancelled"'),
  "loses a v4 steer": rewrite([SAID], TEXT.heard, "Written."),
  "reports a file rewind and leaves the file": ({ files }) => {
    files[FILE.draft] = "";
  },
  "rewinds over the user's edit": ({ files }) => {
    delete files[FILE.letter];
  },
  "keeps the old text after an edit": rewrite([SAID, SNAPSHOT], TEXT.edited, TEXT.second),
  "forks with no history": edit([SAID, '"protocol"'], ({ result }) => result.messages.splice(0)),
  "lists the old title after a rename": rewrite([SAID, '"sessions":'], TEXT.title, TEXT.first),
  "lists a deleted session": (transcript) => {
    const [before, after] = framesWith(transcript, [SAID, '"sessions":']);
    if (before && after) after.message.result = before.message.result;
  },
};

export const ZCODE_V4_DEFECTS: Defect[] = Object.entries(DAMAGES).map(([name, damage]) => ({
  name,
  scenario: v4.id,
  damage,
}));
