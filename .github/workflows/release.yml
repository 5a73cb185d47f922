# A tag such as v0.2.0 builds the command and the Python package for each system, and drafts a release of them.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-22.04, name: linux-x86_64 }
          - { runner: ubuntu-22.04-arm, name: linux-aarch64 }
          - { runner: macos-15, name: macos-aarch64 }
          - { runner: macos-15-intel, name: macos-x86_64 }
          - { runner: windows-2025, name: windows-x86_64, suffix: .exe }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    env:
      BINARY: groundrules${{ matrix.suffix }}
      NAME: ${{ matrix.name }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Build the command
        run: |
          rustup update stable --no-self-update
          cargo +stable build --release --locked
          mkdir dist
          cp "target/release/$BINARY" .
          tar -czf "dist/groundrules-$NAME.tar.gz" "$BINARY" LICENSE-APACHE LICENSE-MIT
      - name: Build the wheel
        uses: PyO3/maturin-action@v1
        with:
          args: --release --locked --out dist --target-dir target/wheel
          manylinux: 2_28
      - name: Try both
        run: |
          "./$BINARY" test fixtures/released/v1/suite
          python -m pip install --no-index --find-links dist groundrules
          python -m groundrules test fixtures/released/v1/suite
      - uses: actions/upload-artifact@v5
        with:
          name: ${{ matrix.name }}
          path: dist

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum groundrules* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --generate-notes groundrules* SHA256SUMS
