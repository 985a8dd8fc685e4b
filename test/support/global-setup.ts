import type { TestProject } from 'vitest/node'
import { buildLab } from '../windows/lab/session.ts'
import { templateHome } from './install/home.ts'
import { packedPlugin, PACKED_PLUGIN_VARIABLE } from './install/plugin.ts'
import { USES_WINE } from './machine.ts'

/** Builds and installs once, so that every test file of a run sees the same plugin. */
export async function setup(project: TestProject): Promise<void> {
  process.env[PACKED_PLUGIN_VARIABLE] = await packedPlugin()
  await templateHome([await packedPlugin()])
  if (project.name === 'windows' && USES_WINE) await buildLab()
}
