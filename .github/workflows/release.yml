# A tag such as v1.0.0 drafts a GitHub release with wheels, archives of the commands, and the
# source distribution. Started by hand, it builds and tries them and releases nothing.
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

env:
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04, platform: linux-x86_64 }
          - { runner: ubuntu-24.04-arm, platform: linux-aarch64 }
          - { runner: macos-15-intel, platform: macos-x86_64 }
          - { runner: macos-15, platform: macos-arm64 }
          - { runner: windows-2025, platform: windows-x86_64 }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: python -m pip install "cibuildwheel>=3,<4"

      # One interpreter builds the abi3 wheel for all. On Linux that happens in a container with
      # an old glibc and no Rust.
      - name: Build and try the wheel
        run: python -m cibuildwheel --output-dir dist
        env:
          CIBW_BUILD: cp312-*
          CIBW_SKIP: "*-musllinux_*"
          CIBW_ARCHS: auto64
          CIBW_BEFORE_ALL_LINUX: >-
            curl --proto =https -sSf https://sh.rustup.rs |
            sh -s -- -y --profile minimal --default-toolchain ${{ env.RUSTUP_TOOLCHAIN }}
          CIBW_ENVIRONMENT_LINUX: PATH=$HOME/.cargo/bin:$PATH
          CIBW_ENVIRONMENT_MACOS: MACOSX_DEPLOYMENT_TARGET=11.0
          CIBW_TEST_COMMAND: python {project}/scripts/smoke.py --module

      # The wheel's own commands, so that they run wherever the wheel does.
      - name: Archive the commands
        run: |
          name="slicegrep-${{ matrix.platform }}"
          python -m zipfile --extract dist/*.whl unpacked
          mv unpacked/*.data/scripts "$name"
          chmod +x "$name"/*
          python scripts/smoke.py "$name"
          mkdir "$name/completions"
          for shell in bash zsh fish powershell elvish; do
            "$name/slicegrep" --completions "$shell" > "$name/completions/slicegrep.$shell"
          done
          "$name/slicegrep" --man > "$name/slicegrep.1"
          cp LICENSE README.md "$name"
          if [ "$RUNNER_OS" = Windows ]; then
            python -m zipfile --create "dist/$name.zip" "$name"
          else
            tar -czf "dist/$name.tar.gz" "$name"
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: dist/*

  source:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - run: pipx run build --sdist
      - name: Check that the tag is the version
        if: github.ref_type == 'tag'
        run: test -f "dist/slicegrep-${GITHUB_REF_NAME#v}.tar.gz"
      - uses: actions/upload-artifact@v4
        with:
          name: source
          path: dist/*

  release:
    if: github.event_name == 'push'
    needs: [build, source]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sha256sum -- * > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --generate-notes ./*
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
