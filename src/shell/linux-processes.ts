// What Linux's /proc tells of processes. Elsewhere it tells nothing.
import { readdir, readFile } from 'node:fs/promises'
import type { Machine } from '../base/machine.ts'

/** Past this many, looking at each takes longer than waiting for the shell to exit. */
const MAX_NEW_PIDS = 64

export interface LinuxProcess {
  pid: number
  parent: number
  group: number
  session: number
}

export interface NamespaceMember extends LinuxProcess {
  innerPid: number
}

export async function livingProcesses(): Promise<LinuxProcess[]> {
  const found: LinuxProcess[] = []
  for (const pid of (await readdir('/proc').catch(() => [])).map(Number).filter(Boolean)) {
    const stat = await readPart(pid, 'stat')
    const [state, parent, group, session] = stat.slice(stat.lastIndexOf(') ') + 2).split(' ')
    if (stat && state !== 'Z')
      found.push({ pid, parent: Number(parent), group: Number(group), session: Number(session) })
  }
  return found
}

export function withDescendants<Process extends LinuxProcess>(root: Process, all: Process[]): Process[] {
  const found = [root]
  for (const { pid } of found) found.push(...all.filter(({ parent }) => parent === pid))
  return found
}

/** The pid namespace whose first process has `tag` on its command line, parents before their children. */
export async function membersOfNamespace(tag: string): Promise<NamespaceMember[]> {
  const all = await livingProcesses()
  for (const first of all) {
    const levels = (await readPart(first.pid, 'cmdline')).includes(tag) ? await pidAtEachLevel(first.pid) : []
    if (levels.length < 2 || levels.at(-1) !== 1) continue
    // Its orphans become children of the first, so all its members descend from that one.
    const members = [{ ...first, innerPid: 1 }]
    for (const member of members)
      for (const child of all.filter(({ parent }) => parent === member.pid))
        members.push({ ...child, innerPid: (await pidAtEachLevel(child.pid))[levels.length - 1] ?? 0 })
    return members
  }
  return []
}

/**
 * Returns a test of whether every process that starts from now on has ended. Any doubt is a no, and so is a process
 * that has nothing to do with us. Linux numbers them in order, and tells the last number, also for those in a sandbox.
 */
export function watchNewProcesses({ platform, files }: Machine): () => boolean {
  if (platform !== 'linux') return () => false
  const lastPid = (): number => Number(files.read('/proc/loadavg')?.toString().split(' ')[4])
  const before = lastPid()
  return () => {
    const after = lastPid()
    // Some containers make the number up, and then it stands still.
    if (!(after > before && after - before <= MAX_NEW_PIDS)) return false
    for (let pid = before + 1; pid <= after; pid++) if (files.stat(`/proc/${pid}`)) return false
    // One of them may have started another before it ended.
    return lastPid() === after
  }
}

async function pidAtEachLevel(pid: number): Promise<number[]> {
  return (
    /^NSpid:\t(.*)/m
      .exec(await readPart(pid, 'status'))?.[1]
      ?.split('\t')
      .map(Number) ?? []
  )
}

function readPart(pid: number, part: string): Promise<string> {
  return readFile(`/proc/${pid}/${part}`, 'latin1').catch(() => '')
}
