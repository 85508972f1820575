# Builds and tests a wheel for each platform. A tag such as v1.1.0 also attaches them to a release,
# with a plain arena.exe.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  wheel:
    name: Wheel on ${{ matrix.runner }}
    runs-on: ${{ matrix.runner }}
    strategy:
      fail-fast: false
      matrix:
        # Linux on x86-64 and on Arm, Apple silicon, and Windows.
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, windows-2025]
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      # It builds in a manylinux image on Linux, as pyproject.toml says.
      - run: |
          python -m pip install "cibuildwheel>=3,<4"
          python -m cibuildwheel --output-dir dist
      - run: scripts/test-python --wheel dist/*.whl
      - if: runner.os == 'Windows'
        run: |
          cargo test --locked --package arena --test cli -- $(cat arena/cli/tests/on-windows.txt)
          cp target/wheel-venv/Lib/site-packages/arena/bin/arena.exe dist
      - uses: actions/upload-artifact@v6
        with:
          name: wheel-${{ matrix.runner }}
          path: dist/*
          if-no-files-found: error

  release:
    if: startsWith(github.ref, 'refs/tags/')
    needs: wheel
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
