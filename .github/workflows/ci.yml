name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  # In Debian, since Ubuntu's chromium is a snap.
  linux:
    runs-on: ubuntu-latest
    container:
      image: node:20-bookworm
      options: --init --shm-size=1g
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/setup-go@v5
        with:
          go-version: "1.26"
      - run: make test
      - run: make lint-workflows packages
      - name: Install the .deb
        run: apt-get install -y ./build/packages/*.deb && wicket --version
      - uses: actions/upload-artifact@v4
        with:
          name: linux-and-windows
          path: build/packages

  macos:
    runs-on: macos-latest
    timeout-minutes: 45
    env:
      CGO_LDFLAGS: -framework UniformTypeIdentifiers
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version: "1.26"
      - run: go vet -tags desktop,production ./...
      - run: go test ./app/... ./host/... ./store/... ./tests/e2e
      - run: make packages
      - run: build/bin/wicket.app/Contents/MacOS/wicket --version
      - uses: actions/upload-artifact@v4
        with:
          name: macos
          path: build/packages

  windows:
    needs: linux
    runs-on: windows-latest
    timeout-minutes: 45
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version: "1.26"
      - uses: actions/setup-node@v4
      - run: go vet -tags desktop,production ./...
        shell: bash
      - run: go test ./app/... ./host/... ./store/...
      - uses: actions/download-artifact@v4
        with:
          name: linux-and-windows
          path: build/packages
      - name: Run the installer
        run: |
          Start-Process -Wait (Get-Item build/packages/*-setup.exe).FullName /S
          & "$env:LOCALAPPDATA/Programs/Wicket/wicket.exe" --version
