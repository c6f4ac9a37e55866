export const HELP = `Judges ZCode and the bridges to it, and writes a compatibility matrix.

Usage:
  zob-conformance [run] [OPTIONS]
      Run the suites.
  zob-conformance list [--suite NAMES] [--profile NAME] [--only GLOB] [--load FILE] [--json]
      Show the builds, the checks and the scenarios.
  zob-conformance expect MATRIX.json LIST.json [--baseline FILE]
      Write or revise the list of known failures with which that run passes.
  zob-conformance record [--against TARGETS] [--suite NAMES] [--out DIR]
      Record ZCode for replay (defaults: real, every suite, recordings).
  zob-conformance inspect FILE... [--against BUILD] [--out DIR] [--expected FILE] [--name NAME]
      Compare ZCode's traffic with the fake, judge its client, and play its turns through the bridges
      (defaults: the nearest build, reports/inspect).
  zob-conformance diff OLD.json NEW.json [--markdown | --json] [--expected FILE]
      Show which checks changed between two matrices, and how the protocol drifted.
  zob-conformance merge SHARD.json... [--out DIR] [--baseline FILE] [--expected FILE] [--name NAME]
      Join the matrices of a sharded run.
  zob-conformance acp | mcp
      Start the ACP bridge or the MCP server, for a launcher that can name only the package.

Options of run:
  --against TARGETS    all (default), real, builds or folders of recordings; comma-separated
  --suite NAMES        acp, mcp, zcode, zed; comma-separated (default: all)
  --profile NAME       hold a bridge to less: spec, robust or open-bridge (default: everything)
  --only GLOB          only the checks whose id matches, such as 'acp.cancel.*'
  --scenario GLOB      play only the scenarios whose id matches
  --load FILE          add a JSON scenario, or a module of scenarios and checks
  --acp-command CMD    judge this ACP bridge in place of the bundled one
  --mcp-command CMD    judge this MCP server in place of the bundled one
  --env NAME[=VALUE]   a variable for the bridge; without a value, your own
  --cwd DIR            where the ACP bridge starts (default: a throw-away HOME)
  --timeout SECONDS    how long to wait for the bridge or ZCode (default: 45; real: 120)
  --seed N             seed of the generated runs (default: 1)
  --runs N             generated runs of each property on each target
  --out DIR            where the reports go (default: reports)
  --name NAME          what is judged, for the titles of the reports
  --transcripts DIR    write what passed in each scenario there, as JSON
  --expected FILE      accept the failures that it lists, and fail if one of them passes
  --baseline FILE      fail on what got worse than this matrix.json, and accept the rest
  --shard I/N          run part I of N
  --live               run a few read-only checks on your own provider; spends quota

Exit codes:
  0  no must check failed; with a baseline, nothing got worse
  1  one did, a listed check passed, or nothing could be judged
  2  bad usage or set-up`;
