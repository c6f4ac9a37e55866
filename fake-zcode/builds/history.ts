import type { Release } from "./build.ts";

const OPEN_BRIDGE = "tizerluo/zcode-open-bridge";
const OPEN_ACE = "open-ace/open-ace";
const TUI = "xhls008/zcode-tui";
const CODEX_PLUGIN = "vitry/codex-plugin-cc";
const ACP = "william0wang/zcode-acp";
const RECON = "CallMeHFK/zcode-acp-recon";
const SOURCE = "zai-org/ZCode";

const FILE_REWIND = ["session/previewFileRewind", "session/applyFileRewind"];
const ENHANCE = ["prompt/enhance", "prompt/enhance/start", "prompt/enhance/cancel"];
const PROVIDER_SETTINGS = [
  "session/updateRuntimeModelConfig",
  "workspace/setDefaultModel",
  "workspace/setDefaultMode",
  "workspace/setDefaultThoughtLevel",
  "workspace/upsertModelProvider",
  "workspace/removeModelProvider",
  "workspace/updateProviderRegistry",
];
const PHANTOM_FLAGS = ["--max-turns", "--allowed-tools", "--settings", "--permission-mode"];

const words = (list: string): string[] => list.split(" ");

/** Oldest first. Each release holds only what changed. */
export const HISTORY: readonly Release[] = [
  {
    id: "0.14.5",
    summary: "As documented: no subscription and no extensions, snapshots only",
    facts: [
      {
        basis: "observed",
        evidence: `${OPEN_BRIDGE} and ${OPEN_ACE} ran on it`,
        adds: {
          methods: words("create send list resume read messages setMode usage").map(
            (name) => `session/${name}`,
          ),
          params: ["runtimeModel", "session/list includeArchived"],
          reverseRequests: ["interaction/requestPermission", "interaction/requestUserInput"],
          modes: words("plan build edit yolo auto"),
          quirks: [
            "lagging-snapshots",
            "failures-leave-no-trace",
            "stored-message-names",
            "resume-needs-runtime-model",
          ],
        },
      },
      {
        basis: "documented",
        evidence: `${OPEN_ACE} lists its flags`,
        adds: {
          flags: words(
            "--help --version --prompt --attach --cwd --mode --json --resume --continue --target --target-replace --locale --no-color --verbose --stdio",
          ),
        },
      },
      {
        basis: "inferred",
        evidence: `${OPEN_BRIDGE} sent session/stop to it, though its notes date the method later`,
        adds: { methods: ["session/stop"] },
      },
      {
        basis: "inferred",
        evidence: `Carried back: the exit from jackdaidai/zcode-plugin-cc, the queue from ${CODEX_PLUGIN}, the tools from ${OPEN_BRIDGE} and ${SOURCE}`,
        adds: {
          quirks: ["outlives-stdin", "stop-skips-queue"],
          tools: words(
            "Read Write Edit Bash Glob Grep WebFetch WebSearch TodoRead TodoWrite AskUserQuestion EnterPlanMode ExitPlanMode Agent Skill",
          ),
        },
      },
    ],
  },
  {
    id: "0.14.5+events",
    summary: "The same, as one client observed it: events can be polled",
    facts: [
      {
        basis: "observed",
        evidence: `${OPEN_ACE} called these on 0.14.5`,
        adds: {
          methods: ["session/events", "session/setModel", "workspace/readState"],
          quirks: ["unnumbered-deltas"],
        },
      },
    ],
  },
  {
    id: "0.14.8",
    app: "3.1.4",
    summary: "Pushed events; fork, rewind, goal, compact and steer",
    facts: [
      {
        basis: "observed",
        evidence: OPEN_BRIDGE,
        adds: {
          methods: words("subscribe fork rewind goal compact steer cancelBackgroundTask").map(
            (name) => `session/${name}`,
          ),
        },
        removes: { quirks: ["unnumbered-deltas"] },
      },
    ],
  },
  {
    id: "0.15.0",
    app: "3.2.5",
    summary: "Workspace settings, thought level and cascade rewind",
    facts: [
      {
        basis: "observed",
        evidence: OPEN_BRIDGE,
        adds: {
          methods: [
            ...PROVIDER_SETTINGS,
            "workspace/generateText",
            "session/setThoughtLevel",
            "session/rewindCascade",
          ],
          params: ["modelRef", "temperature"],
        },
      },
      {
        basis: "observed",
        evidence: TUI,
        adds: {
          methods: [...FILE_REWIND, "session/close", "usage/stats", "mcp/list"],
          quirks: ["empty-close-reply"],
        },
      },
      { basis: "observed", evidence: ACP, adds: { quirks: ["late-compact-lock"] } },
    ],
  },
  {
    id: "0.15.2",
    app: "3.3.6",
    summary: "Prompt enhancement and tool lists",
    facts: [
      {
        basis: "observed",
        evidence: `${CODEX_PLUGIN} read the shipped bundle; ${OPEN_BRIDGE} ran prompt/enhance`,
        adds: {
          methods: ENHANCE,
          reverseRequests: ["interaction/requestProviderRuntimeHeaders"],
          params: ["toolAllowlist", "toolDenylist"],
          quirks: ["tool-input-in-stream-only"],
        },
      },
      {
        basis: "observed",
        evidence: `${CODEX_PLUGIN} and supermomonga/zcode-acp`,
        adds: { helpOnlyFlags: PHANTOM_FLAGS },
      },
    ],
  },
  {
    id: "0.15.2+app3.5.3",
    app: "3.5.3",
    summary: "Steer and rewind gone, v4/command added",
    facts: [
      {
        basis: "observed",
        evidence: TUI,
        adds: { methods: ["v4/command"] },
        removes: { methods: [...FILE_REWIND, "session/steer", "session/rewind", "session/rewindCascade"] },
      },
      {
        basis: "documented",
        evidence: "A third party's comparison of the bundles of Apps 3.3.6 and 3.4.0",
        adds: { methods: ["session/subagents"] },
      },
    ],
  },
  {
    id: "0.16.1",
    app: "3.6.5",
    summary: "Asks for runtime preferences; prompt enhancement gone",
    facts: [
      {
        basis: "observed",
        evidence: OPEN_BRIDGE,
        adds: {
          reverseRequests: ["session/requestRuntimePreferences"],
          flags: ["--disallowed-tools"],
          quirks: ["telemetry"],
        },
        removes: { methods: ENHANCE, quirks: ["empty-close-reply"] },
      },
      {
        basis: "inferred",
        evidence: `Carried back from ${SOURCE}; the first build with each is unknown`,
        adds: {
          tools: ["TaskOutput", "TaskStop", "SendMessage"],
          quirks: ["detailed-param-errors", "diff-hunks", "saves-project-mode", "unloads-idle-sessions"],
        },
        removes: {
          quirks: [
            "outlives-stdin",
            "lagging-snapshots",
            "failures-leave-no-trace",
            "late-compact-lock",
            "stop-skips-queue",
          ],
        },
      },
    ],
  },
  {
    id: "0.16.5",
    app: "3.10.2",
    summary: "session/stop has no effect",
    facts: [
      {
        basis: "observed",
        evidence: `${ACP} and ${OPEN_BRIDGE}`,
        adds: { reverseRequests: ["interaction/requestOfficialMcpAuthHeaders"], quirks: ["stop-ignored"] },
      },
      {
        basis: "inferred",
        evidence: `${TUI} has this order in a fixture of App 3.11.2; the steering follows from the dropped lock`,
        adds: { quirks: ["early-prompt-completed"] },
      },
    ],
  },
  {
    id: "0.16.5+app3.12.3",
    app: "3.12.3",
    summary: "Provider registry; eight methods gone",
    facts: [
      {
        basis: "observed",
        evidence: `${OPEN_BRIDGE} and ${ACP}`,
        adds: {
          methods: ["provider/updateAccountConfig"],
          quirks: ["provider-registry", "startup-notices"],
        },
        removes: {
          methods: [...PROVIDER_SETTINGS, "workspace/readState"],
          params: ["runtimeModel"],
          quirks: ["resume-needs-runtime-model"],
        },
      },
      {
        basis: "inferred",
        evidence: `In ${SOURCE}, and taken to have come with the registry`,
        adds: {
          methods: [
            "provider/refreshRegistry",
            "provider/testModelConnectivity",
            "workspace/readPresentation",
          ],
          params: ["modelSelection"],
        },
      },
    ],
  },
  {
    id: "0.16.9",
    app: "3.15.3",
    summary: "session/stop works again; guarded mode; generateText takes a selection",
    facts: [
      {
        basis: "observed",
        evidence: OPEN_BRIDGE,
        adds: { modes: ["guarded"], params: ["workspace/generateText selection"] },
        removes: { params: ["modelRef", "temperature"], helpOnlyFlags: PHANTOM_FLAGS },
      },
      {
        basis: "inferred",
        evidence: `In ${SOURCE}, first published with this version`,
        adds: {
          methods: ["runtime/capabilities", "workspace/cancelGenerateText"],
          params: ["sessionIds", "operationId"],
          tools: words("CronCreate CronList CronUpdate CronDelete"),
          flags: words(
            "--output-format --surface --force-mcs --memory-bench --browser-use --browser-executable",
          ),
          quirks: ["plan-is-a-flag"],
        },
        removes: { quirks: ["stop-ignored", "early-prompt-completed"] },
      },
    ],
  },
  {
    id: "0.17.1",
    app: "3.18.2",
    summary: "Session lifecycle; includeArchived rejected",
    facts: [
      {
        basis: "observed",
        evidence: `${RECON}, Djarvur/zcode-acp and ${ACP}; ${OPEN_BRIDGE} on 0.17.0`,
        adds: { methods: ["session/lifecycle/getState"], flags: ["--toolsearch-mode"] },
        removes: { params: ["session/list includeArchived"] },
      },
    ],
  },
  {
    id: "0.18.0",
    app: "4.0.0",
    summary: "Asks for the reply language; lifecycle errors",
    facts: [
      {
        basis: "source",
        evidence: `${SOURCE} at a4b4445`,
        adds: {
          params: ["additionalDirectories", "direction", "contentProfile"],
          tools: words("CreateWorkflow ListModels WaitForMcpServers"),
          reverseRequests: ["session/readReplyLanguage"],
          flags: words("--agent-always-background --total-tokens-reminder --workflow-mode --browser-state"),
          quirks: ["lifecycle-errors", "plan-asks-for-mcp-tools", "subscription-pins-session"],
        },
        removes: { quirks: ["stored-message-names"] },
      },
    ],
  },
];
