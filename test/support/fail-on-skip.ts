import type { Reporter } from 'vitest/node'

/** Fails a run in which a test did not run. Declare a test for another OS inside an `if`, not with `skipIf`. */
export const failOnSkip: Reporter = {
  onTestRunEnd(modules) {
    const skipped = modules.flatMap((module) => [...module.children.allTests('skipped')])
    for (const test of skipped) {
      console.error(`Skipped, which CI on Linux does not allow: ${test.module.relativeModuleId} > ${test.fullName}`)
      process.exitCode = 1
    }
  },
}
