import {
  BUILDS,
  type Build,
  installFakeZCode,
  sameTraits,
  sourceOf,
  variablesOfInstall,
} from "../../../fake-zcode/index.ts";
import { PLANTED_KEY, prepareOnServedModel } from "./providers.ts";
import { preparePlayback, shippedRecording } from "./recorded.ts";
import type { Target } from "./target.ts";

export { PLANTED_KEY };

export function fakeTarget(build: Build): Target {
  const target: Target = {
    id: build.id,
    evidence: "reconstructed",
    description: build.summary,
    build,
    methods: [...build.methods],
    skips: ({ live }) => (live ? "runs only with --live" : undefined),
    async prepare(scenario, { home, scratch }) {
      const { script, watchesModel } = scenario;
      if (watchesModel) {
        const { entry } = installFakeZCode({ dir: scratch, build: sourceOf(build) });
        return prepareOnServedModel(entry, scenario, home);
      }
      const provider = { apiKey: PLANTED_KEY };
      const { entry, env } = installFakeZCode({
        dir: scratch,
        home,
        build: sourceOf(build),
        script,
        provider,
      });
      return { entry, fakeVariables: variablesOfInstall(entry, build), env, secrets: [PLANTED_KEY] };
    },
    replaying(scenario, programs) {
      // The package's recordings stand for a build file only if it changes nothing of a built-in build.
      const path = BUILDS.slice(0, BUILDS.findIndex((known) => sameTraits(known, build)) + 1)
        .map(({ id }) => shippedRecording(id, scenario, programs))
        .findLast(Boolean);
      if (!path) return undefined;
      return { ...target, prepare: async (played, sandbox) => preparePlayback(path, build, played, sandbox) };
    },
  };
  return target;
}
