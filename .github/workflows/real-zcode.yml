# Gates the official ZCode against the fake that stands for it, and keeps its build.json.
# It needs no login and no secret, and spends no quota. Nothing is cached, so a failure shows every day.
name: Real ZCode

on:
  push:
    branches: [main]
  schedule:
    - cron: "43 4 * * *"
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  gate:
    name: ${{ matrix.app }}
    runs-on: ubuntu-latest
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        include:
          # The build that the newest fake describes. Third parties have published this address and checksum.
          - app: 4.0.0
            url: https://cdn-zcode.z.ai/zcode/electron/releases/4.0.0/linux-x64/ZCode-4.0.0-linux-x64.AppImage
            sha256: 2cedc5fceee1ffcc74b00cca292bfa86522cf7201ba8bc93d0c5500b6fefcc47
          # The stable channel, as in zai-org/ZCode: packages/desktop/src/main/manifestUpdateProvider.ts
          - app: newest
            manifest: https://zcode.z.ai/api/v1/releases/electron/manifest?platform=linux-x86_64&channel=1
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24 # what ZCode asks for
          package-manager-cache: false
      - run: npm ci --ignore-scripts
      - run: npm run build

      - name: Download and verify a known build
        if: matrix.url
        working-directory: ${{ runner.temp }}
        env:
          URL: ${{ matrix.url }}
          SHA256: ${{ matrix.sha256 }}
        run: |
          curl --fail --location --silent --show-error --output zcode.AppImage --url "$URL"
          sha256sum --check --strict <<< "$SHA256  zcode.AppImage"

      - name: Download and verify the newest build
        if: matrix.manifest
        working-directory: ${{ runner.temp }}
        env:
          MANIFEST: ${{ matrix.manifest }}
        run: |
          curl --fail --location --silent --show-error --output manifest.yml --url "$MANIFEST"
          file=$(yq --output-format json . manifest.yml |
            jq -c 'first(.files[]? | select(.sha512 and (.url | test("\\.appimage($|\\?)"; "i"))))')
          if [ -z "$file" ]; then
            echo "::error::ZCode's update manifest lists no AppImage with a SHA-512."
            exit 1
          fi
          # The manifest may give an address relative to its own host.
          url=$(node -p 'new URL(JSON.parse(process.argv[1]).url, new URL("/", process.env.MANIFEST)).href' "$file")
          sha512=$(node -p 'Buffer.from(JSON.parse(process.argv[1]).sha512, "base64").toString("hex")' "$file")
          curl --fail --location --silent --show-error --output zcode.AppImage --url "$url"
          sha512sum --check --strict <<< "$sha512  zcode.AppImage"

      - name: Unpack ZCode
        working-directory: ${{ runner.temp }}
        run: |
          chmod +x zcode.AppImage
          ./zcode.AppImage --appimage-extract > /dev/null
          echo "ZCODE_BIN=$PWD/squashfs-root/resources/glm/zcode.cjs" >> "$GITHUB_ENV"

      # A scenario that cannot be recorded is for the gate to report.
      - name: Learn build.json
        continue-on-error: true
        run: node dist/zob-conformance.js record --out zcode-report/build

      # Passed or failed, the artifact holds the reports, build.json and the recordings.
      - uses: ./
        with:
          against: real
          baseline: reports/matrix.json
          name: App ${{ matrix.app }}
          artifact: zcode-${{ matrix.app }}
