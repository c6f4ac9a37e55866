# Gates each new ZCode on the day that it appears, and attaches its build.json.
# Copy it to .github/workflows/ in a repository that has:
#   - zob-conformance as a development dependency, with a lock file;
#   - zcode/matrix.json, from `npx zob-conformance --against real` on the build in use today.
# To judge your own bridge on the new ZCode, give its command here and when you make that baseline.
# It needs no login and no secret, and spends no quota.
name: New ZCode

on:
  schedule:
    - cron: "17 5 * * *"
  workflow_dispatch:

permissions:
  contents: read

env:
  DOWNLOAD_PAGE: https://zcode.z.ai
  RELEASES: https://cdn-zcode.z.ai/zcode/electron/releases

jobs:
  find:
    runs-on: ubuntu-latest
    outputs:
      version: ${{ steps.newest.outputs.version }}
      passed: ${{ steps.passed.outputs.cache-hit }}
    steps:
      - id: newest
        name: Read the newest version from the download links
        shell: bash
        run: |
          version=$(curl --fail --location --silent --show-error "$DOWNLOAD_PAGE" |
            grep -oP '/releases/\K\d+\.\d+\.\d+' | sort -V | tail -n 1)
          echo "version=$version" >> "$GITHUB_OUTPUT"
      - id: passed
        uses: actions/cache/restore@v4
        with:
          key: zcode-passed-${{ steps.newest.outputs.version }}
          path: zcode-report/verdict.json

  gate:
    needs: find
    if: needs.find.outputs.passed != 'true' || github.event_name == 'workflow_dispatch'
    runs-on: ubuntu-latest
    timeout-minutes: 30
    env:
      VERSION: ${{ needs.find.outputs.version }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24 # what ZCode asks for
          cache: npm
      - run: npm ci

      - name: Unpack ZCode
        working-directory: ${{ runner.temp }}
        run: |
          curl --fail --location --silent --show-error --output zcode.AppImage \
            "$RELEASES/$VERSION/linux-x64/ZCode-$VERSION-linux-x64.AppImage"
          chmod +x zcode.AppImage
          ./zcode.AppImage --appimage-extract > /dev/null
          echo "ZCODE_BIN=$PWD/squashfs-root/resources/glm/zcode.cjs" >> "$GITHUB_ENV"

      # A scenario that cannot be recorded is for the gate to report.
      - name: Learn build.json
        continue-on-error: true
        run: npx --no -- zob-conformance record --out zcode-report/build

      # The artifact holds the reports, build.json and the recordings.
      - uses: ./node_modules/zob-conformance
        with:
          against: real
          baseline: zcode/matrix.json
          name: App ${{ env.VERSION }}
          artifact: zcode-${{ env.VERSION }}

      # Only a pass is remembered. A version that failed is gated again tomorrow, so the workflow stays red.
      - uses: actions/cache/save@v4
        with:
          key: zcode-passed-${{ env.VERSION }}
          path: zcode-report/verdict.json
