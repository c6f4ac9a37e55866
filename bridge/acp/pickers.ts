// A session's mode, model and thought level, in each of the three forms that editors read.

import type { SessionConfigOption, SessionMode, SessionModeState } from "@agentclientprotocol/sdk";
import { modelName, type Settings } from "../core/events.ts";
import { DIALOGS } from "../messages/dialogs.ts";

const usualModes = (): SessionMode[] => [
  { id: "build", name: DIALOGS.build(), description: DIALOGS.aboutBuild() },
  { id: "edit", name: DIALOGS.edit(), description: DIALOGS.aboutEdit() },
  { id: "plan", name: DIALOGS.plan(), description: DIALOGS.aboutPlan() },
  { id: "yolo", name: "YOLO", description: DIALOGS.aboutYolo() },
];

const GUARDED = "guarded";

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
    { id: "mode", name: DIALOGS.mode(), currentValue: mode, options: modeChoices },
    {
      id: "model",
      name: DIALOGS.model(),
      currentValue: model && modelName(model),
      options: modelChoices(settings),
    },
    { id: "thought_level", name: DIALOGS.thoughtLevel(), currentValue: thoughtLevel, options: levels },
  ];
  return selects.flatMap(({ currentValue, ...select }) =>
    currentValue && select.options.length > 0
      ? { type: "select", category: select.id, currentValue, ...select }
      : [],
  );
}

/** The modes of this build, and any other that the session is in. */
function modes({ mode, modes: offered }: Settings): SessionMode[] {
  const listed = usualModes();
  if (mode === GUARDED || offered?.includes(GUARDED))
    listed.push({ id: GUARDED, name: DIALOGS.guarded(), description: DIALOGS.aboutGuarded() });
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
