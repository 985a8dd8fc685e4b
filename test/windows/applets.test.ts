// BusyBox's tools, paths and Windows programs in the sandboxed shell, with every setting at its default.
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { fillFolder, outcomeIn, outcomeInBash, ROWS } from '../command/applets/everyday.ts'
import { installBusybox } from '../support/busybox.ts'
import { startDsh, USES_WINE, type Dsh } from '../support/index.ts'

let dsh: Dsh
beforeAll(async () => {
  dsh = await startDsh({ platform: 'windows', ...(USES_WINE && { codePage: 936 }) })
})
afterAll(() => dsh?.stop())

if (process.env.DSH_TEST_BUSYBOX) describe('BusyBox for Windows', describeBusybox)
else process.stderr.write('Left out: "BusyBox for Windows". Name its file in DSH_TEST_BUSYBOX to run it.\n')

async function open(name: string) {
  const folder = join(dsh.workspace, name)
  fillFolder(folder)
  const agent = await dsh.createAgent({ cwd: dsh.machine.path(folder) })
  return { agent, folder, run: async (command: string) => (await agent.bash(command)).text }
}

function describeBusybox() {
  beforeAll(async () => {
    await installBusybox(dsh)
    const agent = await dsh.createAgent()
    await expect.poll(async () => (await agent.command('/shell')).text).toContain('without approvals')
  })

  test("everyday commands give the result of bash and GNU's tools, or are refused", { timeout: 900_000 }, async () => {
    const { agent, folder } = await open('日常 a')
    for (const row of ROWS.filter(({ command }) => new RegExp(process.env.ONLY ?? '').test(command))) {
      fillFolder(folder)
      const { value, text } = await agent.bash(row.command)
      if (row.isRefused) expect.soft(text, row.command).toContain('nothing was run')
      else expect.soft(outcomeIn(folder, value?.stdout.text ?? text, value?.exitCode), `${row.command}\n${text}`).toEqual(outcomeInBash(row, join(dsh.folder, 'bash')))
    }
  })
}
