name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          - { runner: ubuntu-22.04 }
          - { runner: ubuntu-22.04-arm }
          - { runner: macos-latest }
          - { runner: windows-latest }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with: { distribution: temurin, java-version: "17" }
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: cargo xtask demo
      - run: cargo xtask dist
      - uses: actions/upload-artifact@v4
        with:
          name: dist-${{ matrix.runner }}
          path: target/dist

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
      - run: |
          # A jar can differ between platforms, so all files but the binaries come from one of them.
          cp -r dist-ubuntu-22.04/maven maven
          for platform in dist-*; do
            cp "$platform"/*.tar.gz .
            (cd "$platform" && cp --parents maven/threadcheck/threadcheck-binary/*/*.exe* ..)
          done
          tar czf threadcheck-maven-repository.tar.gz maven
          sha256sum ./*.tar.gz > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --title "$GITHUB_REF_NAME" --notes "See CHANGELOG.md." ./*.tar.gz SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
