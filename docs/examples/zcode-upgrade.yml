# Gates a ZCode upgrade. Copy it to .github/workflows/ in a repository that has:
#   - zob-conformance as a development dependency, with a lock file;
#   - zcode/url.txt, the address of the Linux AppImage that the team is to use;
#   - zcode/matrix.json, from `npx zob-conformance --against real` on the build in use today.
# To upgrade, change url.txt in a pull request. To accept what changed, commit the
# matrix.json of the run's `zcode-report` artifact over zcode/matrix.json.
# It needs no login and no secret, and spends no quota.
name: ZCode upgrade

on:
  pull_request:
    paths: ["zcode/**", package-lock.json]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24 # what ZCode asks for
          cache: npm
      - run: npm ci

      # Any other way to install ZCode will do, if it leaves the path of zcode.cjs in ZCODE_BIN.
      - name: Unpack ZCode
        working-directory: ${{ runner.temp }}
        run: |
          url=$(tr -d '[:space:]' < "$GITHUB_WORKSPACE/zcode/url.txt")
          curl --fail --location --silent --show-error --output zcode.AppImage --url "$url"
          chmod +x zcode.AppImage
          ./zcode.AppImage --appimage-extract > /dev/null
          echo "ZCODE_BIN=$PWD/squashfs-root/resources/glm/zcode.cjs" >> "$GITHUB_ENV"

      # What changed, and the matrix, appear on the run's summary page.
      - name: Compare with the build in use
        run: npx --no -- zob-conformance --against real --baseline zcode/matrix.json --out zcode-report

      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: zcode-report
          path: zcode-report
