// The plugin with a fake DiscoveryService, for tests of code that must not depend on what the machine has installed.
/** @import { Overrides, ShellCandidate } from 'dsh-shell-switch' */
import { createPlugin } from 'dsh-shell-switch'

/** @type {ShellCandidate} */
const shell = { kind: 'bash', path: '/opt/fake/bash', root: '/', source: 'PATH' }

/** @type {Overrides['discovery']} */
const discovery = {
  changed: { subscribe: () => () => {} },
  choose: () => ({ ok: true, shell }),
  list: async () => [shell],
  refresh: async () => [shell],
  report: async () => ({ candidates: [shell], rejected: [] }),
  wslDistributions: async () => [],
}

export const { name, Config, apply } = createPlugin({ discovery })
