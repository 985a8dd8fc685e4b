import { templateHome } from './install/home.ts'
import { packedPlugin, PACKED_PLUGIN_VARIABLE } from './install/plugin.ts'

/** Builds and installs once, so that every test file of a run sees the same plugin. */
export async function setup(): Promise<void> {
  process.env[PACKED_PLUGIN_VARIABLE] = await packedPlugin()
  await templateHome([await packedPlugin()])
}
