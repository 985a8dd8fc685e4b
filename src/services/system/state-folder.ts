import { join, resolve } from 'node:path'
import { ROW_ID } from '../../shared/names.ts'
import type { Machine } from './machine.ts'

export function dshHome(machine: Machine): string {
  const chosen = machine.variable('DSH_HOME')?.trim() ? machine.variable('DSH_HOME') : undefined
  return chosen ? resolve(chosen.replace(/^~(?=$|[\\/])/, () => machine.home)) : join(machine.home, '.dsh')
}

/** Holds everything that the plugin stores, but for settings and spill files. */
export function stateFolder(machine: Machine): string {
  return join(dshHome(machine), ROW_ID)
}
