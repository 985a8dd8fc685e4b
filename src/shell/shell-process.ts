import { setImmediate as nextTurn, setTimeout as delay } from 'node:timers/promises'
import { isDeepStrictEqual } from 'node:util'
import { messageOf } from '../base/unknown.ts'
import type { Confinement, ProcessExit, ProcessHandle, SandboxPolicy } from '../host/types.ts'
import { Channel } from './channel.ts'
import type { Rights } from './gate.ts'
import { OutputPipe } from './output-pipe.ts'
import type { ByteSink, Streams } from './output/command-output.ts'
import type { ProcessTree } from './process-tree.ts'
import type { Marker, ShellRequest } from './protocol.ts'

const RELAY_LIMIT_MS = 2000
const FRAGILE_START_LIMIT_MS = 5000
const MAX_UNREAD_INPUT_BYTES = 1024 * 1024

/** A started shell: its pipes, its end, and the means to kill all that it started. */
export class ShellProcess {
  readonly stdout: OutputPipe
  readonly stderr: OutputPipe
  /** Never rejects. By then all that the shell itself printed has been passed on. */
  readonly exited: Promise<ProcessExit>
  hasExited = false
  /** The shell's own `$$`, known once it has acknowledged a request. */
  innerPid: number | undefined
  /** Set when output passes through a `cat`, which may still be starting when the shell exits. */
  isRelayed = false
  /** What it last acknowledged beside its pid: which processes are older than the command. */
  private olderPids: number[] = []
  private readonly exitWaiters = new Set<() => void>()
  private hasChannel = false
  private spawnFailure = ''
  /** Set until a shell with a fragile start has printed something. */
  private starting: Promise<unknown> | undefined
  private killing: Promise<void> | undefined

  constructor(
    private readonly handle: ProcessHandle,
    private readonly tree: ProcessTree,
    readonly sandbox: { policy: SandboxPolicy | undefined; confinement: Confinement | undefined },
    setUpFrame: string,
    readonly channel: Channel,
    hasFragileStart: boolean,
  ) {
    if (!handle.stdin || !handle.stdout || !handle.stderr) throw new Error('DSH started the shell without pipes')
    // Writing to a dead shell is otherwise an uncaught exception in DSH. `exited` tells the rest.
    handle.stdin.on('error', () => {})
    this.stdout = new OutputPipe(handle.stdout)
    this.stderr = new OutputPipe(handle.stderr)
    this.exited = this.awaitExit()
    if (hasFragileStart)
      this.starting = Promise.race([this.stdout.hasSpoken, this.exited]).then(() => (this.starting = undefined))
    handle.stdin.write(setUpFrame, 'latin1')
  }

  /** After the exit this means that a child lives on. */
  get holdsPipes(): boolean {
    return this.stdout.isOpen || this.stderr.isOpen
  }

  get pipesClosed(): Promise<unknown> {
    return Promise.all([this.stdout.closed, this.stderr.closed])
  }

  /** Why a shell that acknowledged nothing did not start, in its own words or the system's. */
  get startUpText(): string {
    return [this.spawnFailure, this.stderr.unclaimed.bytes(), this.stdout.unclaimed.bytes()]
      .join('\n')
      .replaceAll('\0', '')
      .trim()
  }

  /** The request, with the channel that it needs. Functions of earlier commands may speak too, so it then stays open. */
  withChannel(request: ShellRequest): ShellRequest {
    if (!request.needsChannel && !this.hasChannel) return request
    if (!this.hasChannel) void this.pipesClosed.then(() => this.channel.close())
    this.hasChannel = true
    this.stderr.listen(this.channel.marker, Channel.FIELD_COUNT, (fields) => this.channel.hear(fields))
    return { ...request, channel: this.channel.open(request.runTime) }
  }

  get takesInput(): boolean {
    return !this.hasExited && this.handle.stdin?.writable === true
  }

  /** For a frame that holds no command. */
  send(frame: string): void {
    this.handle.stdin?.write(frame, 'latin1')
  }

  endInput(): void {
    this.handle.stdin?.end()
  }

  endOutput(): void {
    this.stdout.finish()
    this.stderr.finish()
  }

  /**
   * The one place where a command reaches a shell. It throws, and ends the shell, if `rights` no longer stand.
   * The shell acknowledges just before the command, so `false` proves that the command never ran.
   */
  request(rights: Rights, frames: string, acknowledgement: Marker, sinks: Streams<ByteSink>): Promise<boolean> {
    try {
      this.confirm(rights)
    } catch (error) {
      void this.kill()
      throw error
    }
    if (this.hasExited) return Promise.resolve(false)
    // What it printed before its first acknowledgement is start-up noise.
    const isFirst = this.innerPid === undefined
    const claim = (channel: OutputPipe, sink: ByteSink): void => {
      if (isFirst) channel.unclaimed.clear()
      channel.claim(sink)
    }
    return this.untilExit<true>((resolve) => {
      this.stderr.expect(acknowledgement, 0, () => claim(this.stderr, sinks.stderr))
      this.stdout.expect(acknowledgement, 1, ([pids = '']) => {
        ;[this.innerPid, ...this.olderPids] = pids.match(/\d+/g)?.map(Number) ?? []
        claim(this.stdout, sinks.stdout)
        resolve(true)
      })
      this.handle.stdin?.write(frames, 'latin1')
    }).then(Boolean)
  }

  /** The one place where typed input reaches a command. It never waits, and throws unless all of `text` is on its way. */
  type(rights: Rights, text: string, closesInput: boolean): void {
    this.confirm(rights)
    const { stdin } = this.handle
    if (!stdin?.writable) throw new Error('its stdin is closed')
    if (stdin.writableLength + Buffer.byteLength(text) > MAX_UNREAD_INPUT_BYTES)
      throw new Error(`more than ${MAX_UNREAD_INPUT_BYTES} bytes would be waiting for it to read them`)
    if (text) stdin.write(text)
    if (closesInput) stdin.end()
  }

  private confirm(rights: Rights): void {
    rights.confirm()
    if (!isDeepStrictEqual(rights.policy, this.sandbox.policy))
      throw new Error('this shell was started with other rights, so nothing was run')
  }

  /** Waits for this marker on both pipes, and gives its fields on stdout, unless the shell exits first. */
  async untilMarker(
    marker: Marker,
    fieldCount: number,
    output: 'ends there' | 'goes on',
  ): Promise<string[] | undefined> {
    const endOf = (channel: OutputPipe, count: number): Promise<string[] | undefined> =>
      this.untilExit((resolve) =>
        channel.expect(marker, count, (fields) => {
          // A shell that has gone to a job has no next command, and its EXIT trap is still to come.
          if (output === 'ends there' && this.takesInput) channel.sink = undefined
          resolve(fields)
        }),
      )
    return (await Promise.all([endOf(this.stdout, fieldCount), endOf(this.stderr, 0)]))[0]
  }

  /** Like racing against `exited`, which would keep every result for as long as a persistent shell lives. */
  private untilExit<Value>(wait: (resolve: (value: Value) => void) => void): Promise<Value | undefined> {
    return new Promise((resolve) => {
      const giveUp = (): void => resolve(undefined)
      if (this.hasExited) return giveUp()
      this.exitWaiters.add(giveUp)
      wait((value) => {
        this.exitWaiters.delete(giveUp)
        resolve(value)
      })
    })
  }

  /** Stops the command that a persistent shell has acknowledged. Never rejects. */
  async interrupt(earlierChildren: number[]): Promise<void> {
    if (this.innerPid !== undefined) await this.tree.interrupt(this.innerPid, earlierChildren, this.olderPids)
  }

  /** Gives the command SIGINT, as Ctrl+C does at a terminal. It throws where that cannot be done. */
  async pressCtrlC(rights: Rights): Promise<void> {
    this.confirm(rights)
    if (this.innerPid === undefined || !(await this.tree.sendSigint(this.innerPid)))
      throw new Error('this shell cannot give a program Ctrl+C on Windows; job_kill ends the job')
  }

  /** Resolves when the shell and its children are gone. Never rejects. */
  kill(): Promise<void> {
    return (this.killing ??= this.killTree())
  }

  /** Lets go of children that have left the pipes: they are the ones meant to stay. */
  release(): void {
    if (!this.killing) this.tree.release()
  }

  private async killTree(): Promise<void> {
    if (this.starting) await Promise.race([this.starting, delay(FRAGILE_START_LIMIT_MS, undefined, { ref: false })])
    const { innerPid } = this
    if (innerPid !== undefined) await this.tree.killInside(innerPid)
    // A persistent shell that takes the signal for a fatal error would wait for its next frame.
    this.endInput()
    await this.tree.kill()
    await this.exited
    // The command may have begun while its acknowledgement was still in the pipe.
    if (innerPid === undefined && this.innerPid !== undefined) await this.tree.killInside(this.innerPid)
    // Whatever still holds them has left the tree and is out of reach.
    this.stdout.destroy()
    this.stderr.destroy()
  }

  private async awaitExit(): Promise<ProcessExit> {
    const exit = await this.handle.done.catch((error: unknown) => {
      this.spawnFailure = messageOf(error)
      return { exitCode: null, signal: null }
    })
    if (this.isRelayed) await Promise.race([this.pipesClosed, delay(RELAY_LIMIT_MS, undefined, { ref: false })])
    // On a busy event loop the host's grace timer can fire before the last bytes and the end of the pipes are read.
    // A channel in a flood may sit out one of these turns.
    for (let turn = 0; turn < 5 && this.holdsPipes; turn++) await nextTurn()
    this.hasExited = true
    this.endInput()
    this.endOutput()
    for (const wake of this.exitWaiters) wake()
    return this.tree.readExit(exit, this.killing !== undefined)
  }
}
