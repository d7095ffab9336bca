# Builds what `tools/release` does, for five platforms, and keeps it as the run's artifact `dist`. It publishes nothing.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: "1.95.0"

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { platform: linux-x86_64, runner: ubuntu-24.04 }
          - { platform: linux-aarch64, runner: ubuntu-24.04 }
          - { platform: windows-x86_64, runner: ubuntu-24.04 }
          - { platform: macos-aarch64, runner: macos-15 }
          - { platform: macos-x86_64, runner: macos-15 }
    runs-on: ${{ matrix.runner }}
    env:
      PLATFORM: ${{ matrix.platform }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - if: matrix.platform == 'windows-x86_64'
        run: rustup target add x86_64-pc-windows-gnu
      - run: tools/packaging/build "$PLATFORM"
      - if: matrix.platform == 'macos-aarch64' || matrix.platform == 'linux-x86_64'
        run: target/staged/"$PLATFORM"/ledger play tests/conformance --engine jit
      # An artifact forgets which of its files are programs.
      - run: tar -cf "$PLATFORM.tar" "target/staged/$PLATFORM"
      - uses: actions/upload-artifact@v4
        with:
          name: staged-${{ matrix.platform }}
          path: ${{ matrix.platform }}.tar

  pack:
    needs: build
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-dotnet@v4
        with:
          dotnet-version: 8.0.x
      # Each newer SDK has new warnings, which are errors here.
      - run: dotnet new globaljson --sdk-version 8.0.100 --roll-forward latestFeature
      - uses: actions/download-artifact@v4
        with:
          pattern: staged-*
          merge-multiple: true
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: for staged in ./*.tar; do tar -xf "$staged"; done
      - run: tools/packaging/pack {linux,macos}-{x86_64,aarch64} windows-x86_64
      - uses: actions/upload-artifact@v4
        with:
          name: dist
          path: dist
