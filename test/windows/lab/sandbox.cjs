// Gives DSH's sandbox, which Wine does not enforce, the known behaviour of the real one. sandbox.ts is the tests' side.
const { ChildProcess } = require('node:child_process')
const { createRequire } = require('node:module')
const { isMainThread, Worker, workerData } = require('node:worker_threads')

/** MSYS2 names its pipes after a hash of its folder, here C:\Program Files\Git. */
const MSYS_PIPE = String.raw`\\.\pipe\msys-1888ae32e00d56aa`
const RUNNER = /sandbox-windows-acl\\lib\\runner\.js$/
const PROCESS_SET_QUOTA_AND_TERMINATE = 0x0101
const COMPLETION_PORT_INFORMATION = 7
const NEW_PROCESS = 6
const EXITED = [7, 8]
const PIPE_ACCESS_OUTBOUND = 2
/** DSH cannot exit while a thread waits in Windows. */
const WAIT_MS = 100

exports.imitateSandbox = (dshScript) => {
  recordConfines(createRequire(dshScript)('@deepseek-ai/dsh-sandbox-local').default.prototype)
  watchRunners(dshScript)
}

if (!isMainThread && require.main === module) denySignalPipes(workerData)

function recordConfines(provider) {
  const { confine } = provider
  const state = (globalThis.labSandbox = { confines: [], onFat: [] })
  provider.confine = function (argv, policy, ...rest) {
    const { workspaceRoot: workspace, mode } = policy
    state.confines.push({ workspace, mode, program: argv[0] })
    if (mode === 'workspace-write' && state.onFat.includes(workspace)) {
      const message = `SetNamedSecurityInfoW failed (Win32 50): grantWrite(${workspace})`
      throw Object.assign(new Error(message), { name: 'Win32Error', api: 'SetNamedSecurityInfoW', win32Code: 50 })
    }
    return confine.call(this, argv, policy, ...rest)
  }
}

/** Puts each runner in a Job, which tells a thread of every process that starts under it. */
function watchRunners(dshScript) {
  const kernel = loadKernel(dshScript)
  const port = kernel.createPort(-1, 0, 0, 1)
  new Worker(__filename, { workerData: { dshScript, port }, execArgv: [] }).unref()
  const { spawn } = ChildProcess.prototype
  ChildProcess.prototype.spawn = function (options) {
    const result = spawn.call(this, options)
    if (!this.pid || !options.args.some((argument) => RUNNER.test(argument))) return result
    const job = kernel.createJob(null, null)
    const runner = kernel.openProcess(PROCESS_SET_QUOTA_AND_TERMINATE, 0, this.pid)
    kernel.setJob(job, COMPLETION_PORT_INFORMATION, BigInt64Array.of(0n, BigInt(port)), 16)
    kernel.assign(job, runner)
    kernel.close(runner)
    // The handle stays open, or the ends of the runner's last children would not be told.
    return result
  }
}

/** Takes the name of each new process's signal pipe, long before MSYS2 has loaded and asks for it. */
function denySignalPipes({ dshScript, port }) {
  const kernel = loadKernel(dshScript)
  const [message, key, pid] = [new Uint32Array(1), new BigInt64Array(1), new BigInt64Array(1)]
  const pipes = new Map()
  for (;;) {
    if (!kernel.nextMessage(port, message, key, pid, WAIT_MS)) continue
    if (message[0] === NEW_PROCESS && !pipes.has(pid[0]))
      pipes.set(pid[0], kernel.createPipe(`${MSYS_PIPE}-${pid[0]}-sigwait`, PIPE_ACCESS_OUTBOUND, 0, 2, 0, 0, 0, null))
    if (EXITED.includes(message[0]) && pipes.has(pid[0])) {
      kernel.close(pipes.get(pid[0]))
      pipes.delete(pid[0])
    }
  }
}

function loadKernel(dshScript) {
  const library = createRequire(dshScript)('koffi').load('kernel32.dll')
  return {
    createPort: library.func('intptr_t CreateIoCompletionPort(intptr_t, intptr_t, intptr_t, uint32_t)'),
    nextMessage: library.func('int GetQueuedCompletionStatus(intptr_t, void*, void*, void*, uint32_t)'),
    createJob: library.func('intptr_t CreateJobObjectW(void*, void*)'),
    setJob: library.func('int SetInformationJobObject(intptr_t, int, void*, uint32_t)'),
    openProcess: library.func('intptr_t OpenProcess(uint32_t, int, uint32_t)'),
    assign: library.func('int AssignProcessToJobObject(intptr_t, intptr_t)'),
    createPipe: library.func('intptr_t CreateNamedPipeW(str16, int, int, int, int, int, int, void*)'),
    close: library.func('int CloseHandle(intptr_t)'),
  }
}
