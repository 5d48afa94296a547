# Builds and tries the packages on each platform. For a tag, it puts them in a draft of a release.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  package:
    strategy:
      fail-fast: false
      matrix:
        # A program needs the C library of the system that built it, or a later one.
        runner: [ubuntu-22.04, ubuntu-22.04-arm, macos-15-intel, macos-15]
    runs-on: ${{ matrix.runner }}
    env:
      MACOSX_DEPLOYMENT_TARGET: "11.0"
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: cargo build --release --locked --bin jevhost
      - run: scripts/package --binary target/release/jevhost --release
      - name: Check the version against the tag
        if: github.ref_type == 'tag'
        run: test "$(target/release/jevhost --version)" = "jevhost ${GITHUB_REF_NAME#v}"
      - name: Install the wheel and the npm packages
        working-directory: ${{ runner.temp }}
        run: |
          python -m pip install --no-index "$GITHUB_WORKSPACE"/dist/*.whl
          jevhost init && jevhost validate
          npm install --offline "$GITHUB_WORKSPACE"/dist/*.tgz
          npx --offline jevhost validate
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: dist

  draft:
    needs: package
    if: github.ref_type == 'tag'
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: built
      # Each platform has made the npm package `jevhost`, and one copy is kept.
      - run: |
          mkdir dist
          find built -type f -exec cp {} dist \;
          cd dist
          sha256sum jevhost-* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --title "$GITHUB_REF_NAME" --notes "See CHANGELOG.md." ./*
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
