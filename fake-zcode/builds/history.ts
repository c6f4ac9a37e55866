import { type Build, type BuildFile, extend, type Traits } from "./build.ts";
import v0_14_5 from "./history/0.14.5.json" with { type: "json" };
import v0_14_5_events from "./history/0.14.5+events.json" with { type: "json" };
import v0_14_8 from "./history/0.14.8.json" with { type: "json" };
import v0_15_0 from "./history/0.15.0.json" with { type: "json" };
import v0_15_2 from "./history/0.15.2.json" with { type: "json" };
import v0_15_2_app3_5_3 from "./history/0.15.2+app3.5.3.json" with { type: "json" };
import v0_16_1 from "./history/0.16.1.json" with { type: "json" };
import v0_16_5 from "./history/0.16.5.json" with { type: "json" };
import v0_16_5_app3_12_3 from "./history/0.16.5+app3.12.3.json" with { type: "json" };
import v0_16_9 from "./history/0.16.9.json" with { type: "json" };
import v0_17_1 from "./history/0.17.1.json" with { type: "json" };
import v0_18_0 from "./history/0.18.0.json" with { type: "json" };

/** The built-in build files, oldest first. A test checks them, so that no start of the fake has to. */
export const HISTORY = [
  v0_14_5,
  v0_14_5_events,
  v0_14_8,
  v0_15_0,
  v0_15_2,
  v0_15_2_app3_5_3,
  v0_16_1,
  v0_16_5,
  v0_16_5_app3_12_3,
  v0_16_9,
  v0_17_1,
  v0_18_0,
] as readonly BuildFile[];

/** Every built-in build, oldest first. */
export const BUILDS: readonly Build[] = HISTORY.reduce<Build[]>((earlier, file) => {
  const base = earlier.find(({ id }) => id === file.extends);
  return earlier.concat(extend(base, file));
}, []);

/** Whether some built-in build has this, and so the server knows what to do with it. */
export function isSimulated(trait: keyof Traits, name: string): boolean {
  return BUILDS.some((build) => (build[trait] as readonly string[]).includes(name));
}
