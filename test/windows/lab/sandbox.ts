// Reads and steers the lab's imitation of Windows' sandbox, which sandbox.cjs sets up in every DSH there.
import type { Dsh } from '../../support/dsh.ts'

export interface Confine {
  /** In DSH's spelling. */
  workspace: string
  mode: string
  program: string
}

/** Every call of the sandbox's `confine` since DSH started, by any tool, failed ones too. */
export function confines(dsh: Dsh): Promise<Confine[]> {
  return dsh.evaluate(() => (globalThis as any).labSandbox.confines)
}

/** From now on `confine` fails for this workspace, in DSH's spelling, under Workspace Write. */
export async function putOnFat(dsh: Dsh, workspace: string): Promise<void> {
  await dsh.evaluate((_ctx, path) => (globalThis as any).labSandbox.onFat.push(path), workspace)
}
