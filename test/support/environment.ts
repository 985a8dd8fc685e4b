import { delimiter, dirname, join } from 'node:path'
import { ROOT } from './folders.ts'

export type Environment = Record<string, string | undefined>

/** The developer's own DSH settings and keys, and what the test runner adds. */
const NOT_INHERITED = /^(DSH_|DEEPSEEK_|VITEST|NODE_ENV$|NODE_OPTIONS$|NODE_PATH$|PATH$)/i

/** The environment for DSH and its command line, with this Node and the project's pnpm first on PATH. */
export function baseEnvironment(): Environment {
  const inherited = Object.entries(process.env).filter(([name]) => !NOT_INHERITED.test(name))
  return {
    ...Object.fromEntries(inherited),
    PATH: [dirname(process.execPath), join(ROOT, 'node_modules', '.bin'), process.env.PATH].join(delimiter),
    DSH_TELEMETRY_DISABLED: '1',
  }
}
