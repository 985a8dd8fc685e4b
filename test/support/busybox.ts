import { cpSync } from 'node:fs'
import { join } from 'node:path'
import type { Dsh } from './dsh.ts'

/** Puts DSH_TEST_BUSYBOX on the PATH of a DSH in the lab, so that every setting stays at its default. */
export async function installBusybox(dsh: Dsh, folder = join(dsh.folder, 'tools')): Promise<boolean> {
  if (!process.env.DSH_TEST_BUSYBOX) return false
  cpSync(process.env.DSH_TEST_BUSYBOX, join(folder, 'busybox.exe'))
  await dsh.evaluate((ctx, added) => {
    process.env.PATH += `;${added}`
    return ctx.get('shellDiscovery').refresh()
  }, dsh.machine.path(folder))
  return true
}
