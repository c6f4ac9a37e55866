export const HELP = `Tests ZCode and the bridges to it, and writes a compatibility matrix.

Usage:
  zob-conformance [run] [OPTIONS]
      Run the suites.
  zob-conformance list [--suite NAMES] [--profile NAME] [--only GLOB] [--load FILE] [--json]
      Show the builds, the checks and the scenarios.
  zob-conformance expect MATRIX.json LIST.json [--baseline FILE]
      Write or update a list of known failures, so that the run in MATRIX.json passes.
  zob-conformance record [--against TARGETS] [--suite NAMES] [--out DIR]
      Record ZCode for replay (defaults: real, every suite, recordings).
  zob-conformance inspect FILE... [--against BUILD] [--out DIR] [--expected FILE] [--name NAME]
      Compare ZCode's traffic with the fake, check its client, and replay its turns through the bridges
      (defaults: the nearest build, reports/inspect).
  zob-conformance diff OLD.json NEW.json [--markdown | --json] [--expected FILE]
      Show which checks changed between two matrices, and how the protocol changed.
  zob-conformance merge SHARD.json... [--out DIR] [--baseline FILE] [--expected FILE] [--name NAME]
      Join the matrices of a sharded run.
  zob-conformance acp | mcp
      Start the ACP bridge or the MCP server, for a launcher that takes only a package name.

Options of run:
  --against TARGETS    all (default), real, builds or folders of recordings; comma-separated
  --suite NAMES        acp, mcp, zcode, zed; comma-separated (default: all)
  --profile NAME       run a smaller set of checks: spec, robust or open-bridge (default: all)
  --only GLOB          run only the checks whose id matches, such as 'acp.cancel.*'
  --scenario GLOB      run only the scenarios whose id matches
  --load FILE          add a JSON scenario, or a module of scenarios and checks
  --acp-command CMD    test this ACP bridge instead of the bundled one
  --mcp-command CMD    test this MCP server instead of the bundled one
  --env NAME[=VALUE]   set a variable for the bridge; without VALUE, pass on yours
  --cwd DIR            where the ACP bridge starts (default: a temporary HOME)
  --timeout SECONDS    how long to wait for the bridge or ZCode (default: 45; real: 120)
  --seed N             seed of the generated runs (default: 1)
  --runs N             generated runs of each property on each target
  --out DIR            where the reports go (default: reports)
  --name NAME          what is tested, for the titles of the reports
  --transcripts DIR    write each scenario's messages to DIR, as JSON
  --expected FILE      accept the failures that FILE lists, and fail if one of them passes
  --baseline FILE      fail on what got worse than this matrix.json, and accept the rest
  --shard I/N          run part I of N
  --live               run a few read-only checks on your own provider; spends quota

Exit codes:
  0  no check of the tier "must" failed; with a baseline, nothing got worse
  1  such a check failed or got worse, a known failure passed, or nothing could be tested
  2  bad usage or set-up`;
