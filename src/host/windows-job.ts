import { createRequire } from 'node:module'

const PROCESS_SET_QUOTA_AND_TERMINATE = 0x0101
const EXTENDED_LIMIT_INFORMATION = 9
/** JOBOBJECT_EXTENDED_LIMIT_INFORMATION on 64-bit Windows. */
const LIMITS_BYTES = 144
const LIMIT_FLAGS_OFFSET = 16
/** Never with BREAKAWAY_OK: Cygwin and MSYS2 start every program outside a job that allows it. */
const KILL_ON_JOB_CLOSE = 0x2000

/** A Job object. Its members end with it, so also if DSH is killed. */
export interface WindowsJob {
  kill(): void
  /** Closes the job and leaves its members running. */
  release(): void
}

type Handle = number | bigint
type NativeCall = (...args: unknown[]) => Handle

interface Koffi {
  load(library: string): { func(prototype: string): NativeCall }
}

type Kernel = Record<'createJob' | 'setLimits' | 'openProcess' | 'assign' | 'terminate' | 'close', NativeCall>

let kernel: Kernel | null | undefined

/**
 * Puts a process and its future children in a Job object, through the `koffi` that DSH ships.
 * DSH 0.1.0 kills with `taskkill /T`, which misses MSYS programs: their Windows parent is gone.
 */
export function enclose(
  pid: number,
  calls: Kernel | null = kernel === undefined ? (kernel = loadKernel()) : kernel,
): WindowsJob | undefined {
  let job = calls?.createJob(null, null)
  if (!calls || !job) return undefined
  const close = (before: (handle: Handle) => void): void => {
    if (!job) return
    before(job)
    calls.close(job)
    job = undefined
  }
  const member = calls.openProcess(PROCESS_SET_QUOTA_AND_TERMINATE, 0, pid)
  const isEnclosed = member && setFlags(calls, job, KILL_ON_JOB_CLOSE) && calls.assign(job, member)
  if (member) calls.close(member)
  if (!isEnclosed) return void close(() => {})
  return {
    kill: () => close((handle) => calls.terminate(handle, 1)),
    release: () => close((handle) => setFlags(calls, handle, 0)),
  }
}

function setFlags(calls: Kernel, job: Handle, flags: number): Handle {
  const limits = Buffer.alloc(LIMITS_BYTES)
  limits.writeUInt32LE(flags, LIMIT_FLAGS_OFFSET)
  return calls.setLimits(job, EXTENDED_LIMIT_INFORMATION, limits, LIMITS_BYTES)
}

function loadKernel(): Kernel | null {
  try {
    const library = (createRequire(import.meta.url)('koffi') as Koffi).load('kernel32.dll')
    return {
      createJob: library.func('intptr_t __stdcall CreateJobObjectW(void*, void*)'),
      setLimits: library.func('int __stdcall SetInformationJobObject(intptr_t, int, void*, uint32_t)'),
      openProcess: library.func('intptr_t __stdcall OpenProcess(uint32_t, int, uint32_t)'),
      assign: library.func('int __stdcall AssignProcessToJobObject(intptr_t, intptr_t)'),
      terminate: library.func('int __stdcall TerminateJobObject(intptr_t, uint32_t)'),
      close: library.func('int __stdcall CloseHandle(intptr_t)'),
    }
  } catch {
    // The caller then kills through a helper shell.
    return null
  }
}
