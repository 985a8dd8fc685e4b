name: CI

on:
  push:
    branches: [main]
  pull_request:
  # DSH changes between our commits.
  schedule:
    - cron: '17 3 * * 1'

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  lint:
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with: { node-version: 24, cache: npm }
      - run: npm ci
      - run: npm run lint
      - run: npm run typecheck
      - run: git ls-files -z -- .ci/run '*.sh' test/windows/lab/stand-ins ':!test/fixtures' | xargs -0 shellcheck

  test:
    name: ${{ matrix.os }}, DSH ${{ matrix.dsh }}, Node ${{ matrix.node }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-latest, windows-latest]
        dsh: [locked, latest]
        include:
          - { dsh: locked, node: 22 }
          - { dsh: latest, node: 24 }
    env:
      # Empty means the version locked in test/dsh.
      DSH_TEST_VERSION: ${{ matrix.dsh != 'locked' && matrix.dsh || '' }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ matrix.node }}
          cache: npm

      - name: Install zsh, BusyBox and DSH's sandbox
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install --yes --no-install-recommends bubblewrap busybox fonts-noto-cjk zsh
          # Ubuntu forbids the user namespaces that bubblewrap needs.
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0

      - run: npm ci
      - run: npm test
        if: runner.os != 'Windows'
      - run: npm run test:browser
        if: runner.os == 'Linux'
      - run: npm run test:unit
        if: runner.os == 'Windows'
      - run: node scripts/with-node.mjs vitest run --project host test/host/install.test.ts
        if: runner.os == 'Windows' && !cancelled()
      - run: npm run test:windows
        if: runner.os == 'Windows' && !cancelled()
      - run: npm run demo

  # The one place where BusyBox meets Windows' real sandbox, and a write outside the workspace must be denied.
  busybox:
    runs-on: windows-latest
    timeout-minutes: 20
    env:
      DSH_TEST_BUSYBOX: ${{ github.workspace }}\.cache\busybox\shell-switch\bin\busybox.exe
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with: { node-version: 24, cache: npm }
      - run: npm ci
      - run: node lib/cli.js install-busybox
        env:
          DSH_HOME: ${{ github.workspace }}\.cache\busybox
      - run: node scripts/with-node.mjs vitest run --project windows test/windows/busybox.test.ts test/windows/install-busybox.test.ts test/windows/self-test.test.ts
