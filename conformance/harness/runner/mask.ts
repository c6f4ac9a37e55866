// Makes the text of a failure safe to publish, and the same in every run of that failure.
import { homedir } from "node:os";
import { dirname, sep } from "node:path";
import { clipped, withoutVolatile } from "../../model/text.ts";
import type { Frame, Transcript } from "../../model/transcript.ts";

const MAX_TEXT = 600;

export function mask(text: string, { workspace, secrets }: Transcript, maxLength: number = MAX_TEXT): string {
  const inJson = (path: string): string => JSON.stringify(path).slice(1, -1);
  const names = [
    ...secrets.map((secret) => [secret, "<key>"]),
    [dirname(workspace), "<sandbox>"],
    [homedir() + sep, `<home>${sep}`],
  ] as [string, string][];
  const masked = withoutVolatile(
    names.reduce((rest, [value, name]) => rest.replaceAll(value, name).replaceAll(inJson(value), name), text),
  );
  return clipped(masked, maxLength);
}

/** A request's id counts the polls before it, so it is masked too. */
export function maskFrame({ text, message }: Frame, transcript: Transcript): string {
  const id = /\d$/.test(String(message.id)) ? "<n>" : message.id;
  return mask(text ?? JSON.stringify({ ...message, id }), transcript);
}
