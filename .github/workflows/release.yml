# On a version tag, builds every package and attaches them, with checksums, to a draft release.
# Once it is published, the action downloads pilot-lint-TARGET.source-id, pilot-lint-TARGET.tar.gz and SHA256SUMS from it.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}

defaults:
  run:
    shell: bash

jobs:
  build:
    name: Build for ${{ matrix.target }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { target: x86_64-unknown-linux-gnu, runner: ubuntu-24.04 }
          - { target: aarch64-unknown-linux-gnu, runner: ubuntu-22.04-arm }
          - { target: x86_64-apple-darwin, runner: macos-15-intel }
          - { target: aarch64-apple-darwin, runner: macos-15 }
          - { target: x86_64-pc-windows-msvc, runner: windows-2025 }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-node@820762786026740c76f36085b0efc47a31fe5020 # v7.0.0
        with:
          node-version: 24
          package-manager-cache: false
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: pipx install 'maturin>=1.12,<2'
      - run: packaging/build "$TARGET"
      - name: Run the program, and check its version against the tag
        run: |
          version=$("target/$TARGET/release/pilot-lint" --version)
          echo "$version"
          [[ $GITHUB_REF_TYPE != tag || $version == "pilot-lint ${GITHUB_REF_NAME#v}"* ]]
      - name: Check the Linux program
        if: runner.os == 'Linux'
        run: packaging/check-linux-program "target/$TARGET/release/pilot-lint"
      - name: Install the npm packages, and run the program through them # zizmor: ignore[adhoc-packages] They are our own files.
        run: |
          npm install --offline --prefix target/npm-trial ./target/dist/*.tgz
          target/npm-trial/node_modules/.bin/pilot-lint --version
      - name: Keep one copy of the npm package that all platforms share
        if: matrix.target != 'x86_64-unknown-linux-gnu'
        run: rm target/dist/pilot-lint-[0-9]*.tgz
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: ${{ matrix.target }}
          path: target/dist/*
          if-no-files-found: error

  release:
    name: Draft the release
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write # This is needed to create the release.
    steps:
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          merge-multiple: true
      - run: sha256sum pilot[-_]lint* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes pilot[-_]lint* SHA256SUMS
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
