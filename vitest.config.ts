import { configDefaults, defineConfig } from 'vitest/config'
import { failOnSkip } from './test/support/fail-on-skip.ts'

const SECOND_MS = 1000
const REAL_HOST_SUITES = ['host', 'browser', 'windows', 'stress']
const MUST_RUN_EVERY_TEST = Boolean(process.env.CI) && process.platform === 'linux'

export default defineConfig({
  // tsconfig.json covers only src, and tests use tsyringe's decorators too.
  oxc: { decorator: { legacy: true }, jsx: { runtime: 'automatic' } },
  plugins: [
    {
      name: 'shell files as text, as in the build',
      transform: (text, path) => (/\.z?sh$/.test(path) ? `export default ${JSON.stringify(text)}` : undefined),
    },
  ],
  test: {
    reporters: [...configDefaults.reporters, ...(MUST_RUN_EVERY_TEST ? [failOnSkip] : [])],
    setupFiles: ['reflect-metadata'],
    // Real processes can race on a busy runner. The log marks each test that needed its second try.
    retry: process.env.CI ? 1 : 0,
    maxWorkers: '100%',
    projects: [
      {
        extends: true,
        test: {
          name: 'unit',
          include: ['test/**/*.test.{ts,tsx}'],
          exclude: ['**/node_modules/**', ...REAL_HOST_SUITES.map((name) => `test/${name}/**`)],
          testTimeout: 120 * SECOND_MS,
        },
      },
      realHostProject('host', 120 * SECOND_MS),
      realHostProject('browser', 180 * SECOND_MS),
      realHostProject('windows', 300 * SECOND_MS),
      realHostProject('stress', 1800 * SECOND_MS),
    ],
  },
})

function realHostProject(name: string, timeoutMs: number) {
  return {
    extends: true as const,
    test: {
      name,
      include: [`test/${name}/**/*.test.{ts,tsx}`],
      globalSetup: ['test/support/global-setup.ts'],
      testTimeout: timeoutMs,
      hookTimeout: timeoutMs,
      expect: { poll: { timeout: 30 * SECOND_MS } },
    },
  }
}
