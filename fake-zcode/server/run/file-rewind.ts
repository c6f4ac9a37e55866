// Takes back the file changes of one turn, unless somebody has changed one of the files since.

import { digest } from "../digest.ts";
import type { Session } from "../state/session.ts";
import type { Checkpoint } from "../state/store.ts";
import { summaryOf, type TurnHistory } from "../state/turns.ts";
import { contentOf, restore } from "./file-tools.ts";
import type { TurnInput } from "./running-turn.ts";

interface RewindPreview {
  canApply: boolean;
  ignoredFiles: object[];
  safeFiles: object[];
  unsafeFiles: object[];
}

const hashOf = (content: string | null): string => (content === null ? "missing" : digest(content));

/** Why a file's changes cannot be taken back. Each must have left what the next one found. */
function hazardOf(path: string, changes: Checkpoint[]): object | undefined {
  let current: string | null;
  try {
    current = contentOf(path);
  } catch (error) {
    return { reason: "file_read_failed", message: (error as Error).message };
  }
  for (const { before, after } of changes.toReversed()) {
    if (after === undefined) return { reason: "unsupported_checkpoint" };
    if (after !== current)
      return { reason: "external_modified", expectedHash: hashOf(after), currentHash: hashOf(current) };
    current = before;
  }
  return undefined;
}

export function previewFileRewind({ checkpoints }: Pick<TurnHistory, "checkpoints">): RewindPreview {
  const safeFiles: object[] = [];
  const unsafeFiles: object[] = [];
  for (const { path, changes, toolNames } of summaryOf(checkpoints)) {
    const file = { operationCount: changes.length, path, toolNames };
    const hazard = hazardOf(path, changes);
    if (hazard) unsafeFiles.push({ ...file, ...hazard });
    else safeFiles.push({ action: changes[0]?.before === null ? "delete" : "restore", ...file });
  }
  // A scripted command changes no file, so none is ever ignored.
  return {
    canApply: safeFiles.length > 0 && unsafeFiles.length === 0,
    ignoredFiles: [],
    safeFiles,
    unsafeFiles,
  };
}

/** Restores every file or none. */
export function applyFileRewind(
  session: Session,
  turn: TurnHistory,
): { applied: boolean; preview: RewindPreview; response: string } {
  const preview = previewFileRewind(turn);
  if (!preview.canApply)
    return {
      applied: false,
      preview,
      response: "File rewind was not applied because at least one file is unsafe.",
    };
  restore(session, turn.checkpoints);
  session.record({ input: { messageId: turn.id, filesReverted: true } });
  const target = { targetMessageId: turn.id, targetCheckpointId: turn.checkpoints[0]?.checkpointId };
  session.report({ type: "rewound", scope: "workspace", found: true, reason: "file_summary_rewind", target });
  const count = preview.safeFiles.length;
  return {
    applied: true,
    preview,
    response: `Rewound ${count} file${count === 1 ? "" : "s"} from summary checkpoints.`,
  };
}

/**
 * The turn for a prompt that is `/rewind latest` or `/fork`. It restores the latest checkpoint, whoever
 * has changed that file since. The fake makes no copy of the session for `/fork`.
 */
export function typedRewind(text: string, inputId: string | undefined): TurnInput | undefined {
  if (!/^\/(rewind latest|fork( latest)?)$/.test(text.trim())) return undefined;
  const work: TurnInput["work"] = async ({ session }) => {
    restore(session, session.checkpoints.slice(-1));
    return "Rewound to the latest checkpoint.";
  };
  return { text, inputId, kind: "rewind", work };
}
