import { installBusybox } from '../test/support/busybox.ts'
import { startDsh, type Dsh } from '../test/support/index.ts'
import type { Row } from './report.ts'

/** What the plugin adds to the system prompt and the tools of every request, under Windows' default permission. */
export async function measureTokens(): Promise<Row[]> {
  await using ours = await startDsh({ platform: 'windows' })
  if (!(await installBusybox(ours))) {
    console.error('The row for a request is left out: DSH_TEST_BUSYBOX names no BusyBox.')
    return []
  }
  const withPlugin = await charactersOfRequest(ours)
  await ours.unloadPlugin()
  const added = withPlugin - (await charactersOfRequest(ours))
  return [{ work: 'Added to a request, Wine, sandboxed BusyBox', unit: 'characters', atMost: 2400, ours: added }]
}

async function charactersOfRequest(dsh: Dsh): Promise<number> {
  const [{ system, tools }] = (await (await dsh.createAgent()).turn()).requests
  return system.length + JSON.stringify(tools).length
}
