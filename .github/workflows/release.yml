name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  pack:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          package-manager-cache: false
      - name: The tag names the package's version
        run: test "$GITHUB_REF_NAME" = "v$(node -p 'require("./package.json").version')"
      - uses: mamba-org/setup-micromamba@v2
      # The MCP hosts run in a user namespace, which Ubuntu restricts by default.
      - run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run
      - name: Pack, with the repository that npm's provenance must match
        run: |
          mkdir release
          npm pkg set repository.type=git "repository.url=git+$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git"
          npm pack --pack-destination release
          awk -v version="${GITHUB_REF_NAME#v}" '/^## / { own = $2 == version; next } own' CHANGELOG.md > release/notes.md
      - name: The tarball works by itself
        run: |
          npm install --global ./release/*.tgz
          cd "$RUNNER_TEMP"
          zob-conformance --against 0.18.0
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: release

  # Only this job may publish, and it runs none of the project's code.
  publish:
    needs: pack
    runs-on: ubuntu-latest
    timeout-minutes: 10
    environment: npm
    permissions:
      contents: write
      id-token: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: release
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - run: npm publish ./*.tgz --provenance --access public
      - run: gh release create "$GITHUB_REF_NAME" ./*.tgz --repo "$GITHUB_REPOSITORY" --verify-tag --notes-file notes.md
        env:
          GH_TOKEN: ${{ github.token }}
