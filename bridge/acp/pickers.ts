// A session's mode, model and thought level, in each of the three forms that editors read.
import type { SessionConfigOption, SessionMode, SessionModeState } from "@agentclientprotocol/sdk";
import { modelName, type Settings } from "../core/events.ts";

const MODES: SessionMode[] = [
  { id: "build", name: "Build", description: "Asks before it edits files or runs commands" },
  { id: "edit", name: "Edit", description: "Edits files freely, and asks before it runs commands" },
  { id: "plan", name: "Plan", description: "Reads and plans, and changes nothing" },
  { id: "yolo", name: "YOLO", description: "Does everything without asking" },
];

const GUARDED: SessionMode = {
  id: "guarded",
  name: "Guarded",
  description: "Asks only before what ZCode takes to be dangerous",
};

export interface Pickers {
  modes: SessionModeState;
  configOptions: SessionConfigOption[];
  /** No longer part of ACP, but JetBrains IDEs and older Zed builds make their model picker from it. */
  models?: { currentModelId: string; availableModels: { modelId: string; name: string }[] };
}

export function pickers(settings: Settings): Pickers {
  const availableModels = modelChoices(settings).map(({ value, name }) => ({ modelId: value, name }));
  return {
    modes: { currentModeId: settings.mode, availableModes: modes(settings) },
    configOptions: configOptions(settings),
    models: settings.model && { currentModelId: modelName(settings.model), availableModels },
  };
}

export function configOptions(settings: Settings): SessionConfigOption[] {
  const { mode, model, thoughtLevel, thoughtLevels } = settings;
  const modeChoices = modes(settings).map(({ id, name, description }) => ({ value: id, name, description }));
  const levels = thoughtLevels.map(({ value, label }) => ({ value, name: label }));
  const selects = [
    { id: "mode", name: "Mode", currentValue: mode, options: modeChoices },
    { id: "model", name: "Model", currentValue: model && modelName(model), options: modelChoices(settings) },
    { id: "thought_level", name: "Thought level", currentValue: thoughtLevel, options: levels },
  ];
  return selects.flatMap(({ currentValue, ...select }) =>
    currentValue && select.options.length > 0
      ? { type: "select", category: select.id, currentValue, ...select }
      : [],
  );
}

/** The modes of this build, and any other that the session is in. */
function modes({ mode, modes: offered }: Settings): SessionMode[] {
  const listed = mode === GUARDED.id || offered?.includes(GUARDED.id) ? [...MODES, GUARDED] : MODES;
  return listed.some(({ id }) => id === mode) ? listed : [...listed, { id: mode, name: mode }];
}

function modelChoices({ models, model }: Settings): { value: string; name: string }[] {
  const hasManyProviders = new Set(models.map(({ ref }) => ref.providerId)).size > 1;
  const choices = models.map(({ ref, label, providerLabel = ref.providerId }) => ({
    value: modelName(ref),
    name: hasManyProviders ? `${label} (${providerLabel})` : label,
  }));
  if (!model || choices.some(({ value }) => value === modelName(model))) return choices;
  return [...choices, { value: modelName(model), name: model.modelId }];
}
