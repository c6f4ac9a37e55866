// The user's last choice of settings, as the text of a session's `chosen` mark.
import { count, fields, parseLine, text } from "../wire/json.ts";
import type { ChosenSettings, Settings, SettingsChange } from "../zcode/conversation.ts";

/** The settings that a user can pick. */
export function pickedIn({ mode, model, thoughtLevel }: Settings): SettingsChange {
  return { mode, model, thoughtLevel };
}

export function encodeChoice(settings: Settings): string {
  return JSON.stringify({ ...pickedIn(settings), at: Date.now() } satisfies ChosenSettings);
}

/** What is damaged counts as not chosen. */
export function decodeChoice(mark = ""): ChosenSettings | undefined {
  const choice = fields(parseLine(mark));
  const at = count(choice.at);
  if (at === undefined) return undefined;
  const providerId = text(fields(choice.model).providerId);
  const modelId = text(fields(choice.model).modelId);
  const model = providerId && modelId ? { providerId, modelId } : undefined;
  return { at, mode: text(choice.mode), model, thoughtLevel: text(choice.thoughtLevel) };
}
