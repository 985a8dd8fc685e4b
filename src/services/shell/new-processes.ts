import type { Machine } from '../../base/machine.ts'

/** Past this many, looking at each takes longer than waiting for the shell to exit. */
const MAX_PIDS = 64

/**
 * Returns a test of whether every process that starts from now on has ended. Any doubt is a no, and so is a process
 * that has nothing to do with us. Linux numbers them in order, and tells the last number, also for those in a sandbox.
 */
export function watchNewProcesses({ platform, files }: Machine): () => boolean {
  const lastPid = (): number => Number(files.read('/proc/loadavg')?.toString().split(' ')[4])
  if (platform !== 'linux') return () => false
  const before = lastPid()
  return () => {
    const after = lastPid()
    // Some containers make the number up, and then it stands still.
    if (!(after > before && after - before <= MAX_PIDS)) return false
    for (let pid = before + 1; pid <= after; pid++) if (files.stat(`/proc/${pid}`)) return false
    // One of them may have started another before it ended.
    return lastPid() === after
  }
}
