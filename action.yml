name: ZCode conformance
description: Judges an ACP or MCP bridge to ZCode, or gates a ZCode upgrade. Needs Node 20.19 or later.

inputs:
  acp-command:
    description: The command that starts your ACP bridge.
  mcp-command:
    description: The command that starts your MCP server.
  against:
    description: Builds, build files or folders of recordings, comma-separated; or real. By default every built-in build.
  suite:
    description: Suites, comma-separated. By default those of the commands given, or else all.
  only:
    description: Globs of the checks to judge, one a line.
  profile:
    description: spec, robust or open-bridge. By default every check.
  expected:
    description: The list of known failures.
  baseline:
    description: A matrix.json. Only what got worse than it fails.
  load:
    description: Your own scenarios and modules, one file a line.
  env:
    description: Variables for the bridge, one NAME=VALUE or NAME a line.
  cwd:
    description: Where the ACP bridge starts.
  timeout:
    description: Seconds to wait for the bridge or ZCode.
  name:
    description: What is tested, for the titles of the reports.
  out:
    description: The folder for the reports and badge.svg.
    default: zcode-report
  artifact:
    description: The name under which the reports are uploaded. Empty for no upload.
    default: zcode-report

runs:
  using: composite
  steps:
    # An installed package is built already. A checkout of the repository is not.
    - shell: bash
      run: cd "$GITHUB_ACTION_PATH" && { test -f dist/zob-conformance.js || npm ci; }

    # The inputs pass as data, so that none is read by a shell.
    - shell: bash
      env:
        INPUTS: ${{ toJSON(inputs) }}
      run: node "$GITHUB_ACTION_PATH/dist/action.js"

    - uses: actions/upload-artifact@v4
      if: ${{ !cancelled() && inputs.artifact != '' }}
      with:
        name: ${{ inputs.artifact }}
        path: ${{ inputs.out }}
