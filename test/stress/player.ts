import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import type { Agent, CallResult, Dsh } from '../support/index.ts'
import type { Flavour } from './rig.ts'
import { commandOf, linesOf, type Step } from './steps.ts'

const MARKER = /^\[(?:note: .*|stderr|still running after .*|status: .*|exit code: \d+|killed by signal: \w+)\]$/
const TOLD_OF_NEXT_SHELL = 'the next call gets a new shell'
const TOLD_OF_THIS_SHELL = 'this is a new shell'

/** What all the agents of a run share. */
export class Stage {
  /** How many calls ended in each way, and how many events there were. */
  readonly tally: Record<string, number> = {}
  readonly faults: string[] = []
  /** Odd while the plugin is unloaded. */
  epoch = 0
  reloaded: Promise<void> = Promise.resolve()

  constructor(
    readonly dsh: Dsh,
    readonly hasSandbox: boolean,
  ) {}

  count(what: string): void {
    this.tally[what] = (this.tally[what] ?? 0) + 1
  }

  reload(): Promise<void> {
    return (this.reloaded = this.reloaded.then(async () => {
      this.epoch++
      await this.dsh.reloadPlugin()
      this.epoch++
    }))
  }
}

/** Plays one agent's steps, and checks each result against what its command must have printed. */
export class Player {
  private mode = 'workspace-write'
  /** The tag of the call that began the persistent shell, for as long as the model may count on that shell. */
  private knownShell: string | undefined
  /** With where each call ran and what it said, to explain a missing tag. */
  private readonly mustHaveSigned = new Map<string, string>()
  private readonly mustNotHaveSigned: string[] = []
  private readonly ledger: string

  constructor(
    private readonly stage: Stage,
    private readonly agent: Agent,
    private readonly flavour: Flavour,
  ) {
    this.ledger = `${agent.id}.ledger`
  }

  async play(steps: Step[]): Promise<void> {
    for (const step of steps) {
      const seen: string[] = []
      await this.take(step, seen).catch((error) => {
        this.knownShell = undefined
        const story = seen.map((text) => text.slice(-1500)).join('\n--- then ---\n')
        this.stage.faults.push(`${this.flavour} ${JSON.stringify(step)}: ${error.message}\n${story}`)
      })
    }
    await this.agent.dispose()
    this.checkLedger()
  }

  private async take(step: Step, seen: string[]): Promise<void> {
    await this.stage.reloaded
    const [epoch, modeBefore] = [this.stage.epoch, this.mode]
    const [result] = await Promise.all([this.call(step), this.causeEvent(step)])
    seen.push(result.text)
    const jobId = result.value?.jobId
    // A job that DSH's own tool started during a reload takes no input.
    if (jobId) seen.push(await this.finishJob(this.isOurs(result) ? step : { ...step, kind: 'background' }, jobId))

    const isReadOnly = [modeBefore, this.mode].map((mode) => mode === 'read-only')
    if (isReadOnly.every(Boolean)) this.mustNotHaveSigned.push(step.tag)
    if (epoch !== this.stage.epoch && !this.isOurs(result)) return this.passOver('met a reload')
    if (result.isError && !this.stage.hasSandbox && step.event !== 'none') return this.passOver('met a sandbox')
    if (result.isError) {
      assert(step.kind === 'cancel' && /abort/i.test(result.text), 'the call failed')
      return this.stage.count('cancelled')
    }

    const text = seen.join('\n').replace(/^started background job .*|\(no (?:new )?output\)/gm, '')
    const wasInterrupted = step.kind === 'interrupt' && /SIGINT|exit code: 130|\[status: killed/.test(text)
    const wasKilled = wasInterrupted || (['kill', 'typed'].includes(step.kind) && text.includes('[status: killed'))
    this.stage.count(
      wasInterrupted
        ? 'interrupted'
        : wasKilled
          ? 'killed'
          : result.value?.kind === 'promoted'
            ? `moved by ${step.kind}`
            : step.kind,
    )
    this.checkShell(step, result, text)
    if (wasKilled) return checkPart(step, text)
    if (!isReadOnly.some(Boolean)) this.mustHaveSigned.set(step.tag, `in ${result.value.cwd}, ${text.slice(-400)}`)
    if (step.kind === 'spill') checkWhole(step, this.withSpill(text))
    else checkWhole(step, text)
  }

  private async call(step: Step): Promise<CallResult> {
    const { kind, afterMs } = step
    const command = commandOf(step, this.ledger)
    const options = kind === 'cancel' ? { signal: AbortSignal.timeout(afterMs) } : {}
    if (this.flavour === 'minimal') return this.agent.call('bash', { command }, options)
    const more = {
      match: { wait_for: '^shell of \\w+\\n' },
      typed: { interactive: true },
      background: { run_in_background: true },
      interrupt: { run_in_background: true },
      timeout: { timeoutMs: afterMs },
      kill: step.lines % 2 ? { run_in_background: true } : { timeoutMs: afterMs },
    }[kind]
    const steering = kind === 'steer' && delay(afterMs).then(() => this.agent.steer('Change course'))
    const [result] = await Promise.all([this.agent.bash(command, more, options), steering])
    if (steering) await this.agent.idle()
    return result
  }

  private async causeEvent({ event, eventAfterMs }: Step): Promise<void> {
    if (event === 'none') return
    await delay(eventAfterMs)
    this.stage.count(event === 'reload' ? 'reloads' : 'mode changes')
    if (event === 'reload') return this.stage.reload()
    const refusal = await this.agent.setMode(event).catch((error) => error)
    // DSH's own persistent tool, once it has served a call during a reload, forbids any change.
    if (this.flavour === 'minimal' && /cannot change sandbox mode/.test(refusal?.message)) return
    assert.ifError(refusal)
    // Git Bash runs only with full access, so there the mode goes away and comes back.
    if (this.stage.hasSandbox) this.mode = event
    else await this.agent.setMode('danger-full-access')
  }

  private async finishJob(step: Step, id: string): Promise<string> {
    const { kind, afterMs } = step
    if (kind === 'kill') await this.agent.call('job_kill', { job_id: id })
    const parts = [await this.agent.call('job_output', { job_id: id })]
    if (kind === 'typed') parts.push(...(await this.type(step, id)))
    if (kind === 'interrupt') parts.push(...(await this.interrupt(step, id)))
    if (kind === 'match' || kind === 'typed') {
      const waited = await this.jobInput(id, { wait_for: 'error>', timeout_ms: afterMs })
      assert(!waited.isError, waited.text)
      parts.push(waited)
    }
    while (/^(running|stopping)$/.test(parts.at(-1).value.job.status) && parts.length < 10)
      parts.push(await this.agent.call('job_output', { job_id: id, wait: true }))
    return parts.map(({ text }) => text).join('\n')
  }

  /** Once the mode has narrowed, typing needs an approval, which nobody gives here. */
  private async type({ event, afterMs }: Step, id: string): Promise<CallResult[]> {
    const result = await this.jobInput(id, { text: '好\n', timeout_ms: afterMs })
    if (!result.isError) return [result]
    assert(event !== 'none' && event !== 'reload', result.text)
    await this.agent.call('job_kill', { job_id: id })
    return []
  }

  /** The job may have ended by then, Windows has no such signal, and after a narrower mode it needs approval. */
  private async interrupt({ event, afterMs }: Step, id: string): Promise<CallResult[]> {
    await delay(afterMs)
    const result = await this.jobInput(id, { text: '\u0003', timeout_ms: 1 })
    const lacksRights = event !== 'none' && event !== 'reload' && /does not have now|approval/.test(result.text)
    if (result.isError && !lacksRights) assert.match(result.text, /ended|Ctrl\+C/)
    return result.isError ? [] : [result]
  }

  /** The tool is away while the plugin reloads. */
  private async jobInput(id: string, more: object): Promise<CallResult> {
    for (;;) {
      await this.stage.reloaded
      const { epoch } = this.stage
      const result = await this.agent.call('job_input', { job_id: id, ...more })
      if (epoch === this.stage.epoch || !result.text.includes('unknown tool')) return result
    }
  }

  /** While the plugin is unloaded, a call meets DSH's own tool, or none. */
  private isOurs({ value, isError }: CallResult): boolean {
    return !isError && value.cwd !== undefined
  }

  private passOver(why: string): void {
    this.knownShell = undefined
    this.stage.count(why)
  }

  /** A fresh shell serves one call, and a persistent one is never replaced without a word. */
  private checkShell({ tag }: Step, result: CallResult, text: string): void {
    const shell = /^shell of (\w+)$/m.exec(text)?.[1]
    if (this.flavour === 'fresh' || result.value.kind === 'background') return assert.equal(shell ?? tag, tag)
    const isHandedOver = text.includes(TOLD_OF_NEXT_SHELL)
    if (shell && this.knownShell && !isHandedOver && !text.includes(TOLD_OF_THIS_SHELL))
      assert.equal(shell, this.knownShell, 'the shell was replaced in silence')
    if (isHandedOver) this.knownShell = undefined
    else if (result.value.kind !== 'promoted') this.knownShell = shell
  }

  private withSpill(text: string): string {
    const [before, path] = /^[^]*\[output truncated; full output: (.*)\]/.exec(text)
    return readFileSync(this.stage.dsh.machine.localPath(path), 'utf8') + text.slice(before.length)
  }

  private checkLedger(): void {
    const signed = readFileSync(join(this.stage.dsh.workspace, this.ledger), { encoding: 'utf8', flag: 'a+' })
    const tags: string[] = signed.match(/\w+(?=\.)/g) ?? []
    const wrong = {
      'ran twice': tags.filter((tag, index) => tags.indexOf(tag) !== index),
      'never ran': [...this.mustHaveSigned].flatMap(([tag, story]) =>
        tags.includes(tag) ? [] : `${tag} ${story}\nThe ledger: ${JSON.stringify(signed)}`,
      ),
      'wrote in read-only mode': this.mustNotHaveSigned.filter((tag) => tags.includes(tag)),
    }
    for (const [what, found] of Object.entries(wrong)) if (found.length > 0) this.stage.faults.push(`${what}: ${found}`)
  }
}

/** Every line once and in order, nothing else, and the right end. */
function checkWhole(step: Step, text: string): void {
  const printed = text.split('\n').filter((line) => line !== '' && !MARKER.test(line) && !line.startsWith('shell of'))
  const errorLine = `<${step.tag} error>`
  assert.deepEqual(
    printed.filter((line) => line !== errorLine),
    linesOf(step),
  )
  assert.equal(printed.length, step.lines + 1, 'stderr was lost or repeated')
  const [, signal, exitCode = '0'] = /(?:signal: (\w+)|exit code: (\d+))\]$/.exec(text) ?? []
  // A sandbox runner reports its child's signal as an exit code.
  if (step.kind === 'crash') assert.match(signal ?? exitCode, /^(SIGKILL|137)$/)
  else if (step.kind === 'refused') assert.match(text, /refused by safetyGuard[^]*exit code: 126\]$/)
  else assert.equal(signal ?? exitCode, String(step.exitCode))
}

function checkPart(step: Step, text: string): void {
  const printed = text.match(/<\w+ 好 \d+>/g) ?? []
  assert.deepEqual([...printed], linesOf(step).slice(0, printed.length))
}
