import type { Build, ModelWatcher } from "../../../fake-zcode/index.ts";
import type { Column } from "../../model/matrix.ts";
import type { Transcript } from "../../model/transcript.ts";
import type { Pace } from "../drivers/silence.ts";
import type { Scenario } from "../scenario.ts";
import type { TapFault } from "../tap/faults.ts";

/** Throw-away folders, made before a scenario and removed after it. */
export interface Sandbox {
  home: string;
  workspace: string;
  /** For the target's own files, such as the script. */
  scratch: string;
}

export interface Prepared {
  /** What `ZCODE_BIN` would name. Bridges get a tap in its place, which starts it. */
  entry: string;
  /** If the entry is this package's own fake, the variables that it sets. A thread can then play it. */
  fakeVariables?: Record<string, string>;
  /** Laid over the sandbox's HOME and temporary folder and the caller's PATH. Nothing else is inherited. */
  env: Record<string, string>;
  /** The keys in this set-up. */
  secrets: string[];
  /** Set if ZCode calls the scripted model over HTTP. */
  model?: ModelWatcher;
  /** What the tap must inject. */
  faults?: TapFault[];
  /** The `when` of each turn that this ZCode cannot play. */
  unplayable?: string[];
  /** Called when the scenario's processes are gone. If it throws, the scenario's checks are `error`. */
  close?(): Promise<void>;
}

/** A ZCode to run against: one column of the matrix. */
export interface Target extends Column {
  /** What `--against` takes for it, where that is not its id. */
  against?: string;
  /** The build that the fake plays. Absent for a real ZCode, a recording and a log. */
  build?: Build;
  /** The app-server methods that it has. A bridge may answer "unsupported" only where one is missing. */
  methods: string[];
  /** How long one wait may last, if this ZCode needs longer than the fake. */
  patienceMs?: number;
  /** With it, only one of the scenarios that hang for the same cause waits for the whole time-out. */
  pace?: Pace;
  /**
   * Its timing is not ours to control, so a failed scenario is played again. On a built-in fake a failure
   * that comes and goes is a bridge's race, and must fail the run.
   */
  mayBeFlaky?: boolean;
  /** The scenarios that its fingerprint has played already, by id. */
  played?: Record<string, Transcript>;
  /** Why the scenario cannot run here, if it cannot. */
  skips(scenario: Pick<Scenario, "id"> & Partial<Scenario>): string | undefined;
  prepare(scenario: Scenario, sandbox: Sandbox): Promise<Prepared>;
  /** The same ZCode as the package's recording of a scenario has it, if there is one. */
  replaying?(scenario: string, programs: string): Target | undefined;
}
