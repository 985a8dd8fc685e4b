import { randomUUID } from 'node:crypto'
import { isDeepStrictEqual } from 'node:util'
import type { FakeAgent } from './agents.ts'
import { frozenJson } from './json.ts'
import type { Kernel } from './kernel.ts'
import { presetOf } from './layers.ts'
import { runPipeline } from './pipeline.ts'
import { enqueue, isTurnOpen, lastOf } from './session.ts'
import type { SystemPrompt } from './system-prompt.ts'
import type { Tools } from './tools.ts'

const RUN_CODE = { name: 'run_code', description: 'Runs a program.', parameters: { type: 'object' } }

/** The model's side of a conversation: turns, requests and tool calls. */
export function createLoop(kernel: Kernel, tools: Tools, prompt: SystemPrompt) {
  const admitted = new WeakMap<FakeAgent, Set<unknown>>()
  const usesPrograms = (agent: FakeAgent) => ['ptc', 'code'].includes(presetOf.get(agent)!.id)

  /** One model request, which reads the inbox. Returns what the model is shown. */
  function request(agent: FakeAgent) {
    const shown = step(agent)
    return { ...shown, messages: agent.inbox.nextStep.splice(0) }
  }

  /** A request that leaves the inbox unread, then the call. `sameStep` skips the request. */
  async function call(
    agent: FakeAgent,
    name: string,
    args: unknown,
    options: { signal?: AbortSignal; sameStep?: boolean } = {},
  ) {
    if (!options.sameStep) step(agent)
    const allowed = admitted.get(agent)
    const callId = randomUUID()
    const deferred: unknown[] = []
    const exec = {
      callId,
      rootCallId: callId,
      name,
      arguments: frozenJson(args, 'arguments'),
      agent,
      signal: options.signal ?? new AbortController().signal,
      deferContext: (message: unknown) => void deferred.push(message),
      ...(usesPrograms(agent) && { parent: Symbol('run_code'), rootCallId: randomUUID() }),
    }
    const result = await runPipeline(kernel, tools, exec, () => {
      const entry = tools.visible(agent).get(name)
      // 0.2 runs only the very registrations that the step began with.
      if (!entry || (kernel.modern && !allowed?.has(entry))) throw new Error(`unknown tool "${name}"`)
      return entry.value
    })
    for (const message of deferred) enqueue(kernel, agent, 'nextStep', message)
    return { ...result, text: result.content.map((block) => block.text).join('') }
  }

  function step(agent: FakeAgent) {
    const { session } = agent
    if (!isTurnOpen(session)) session.append('turn/start', { turn: (lastOf(session, 'turn/start')?.turn ?? 0) + 1 })
    admitted.set(agent, new Set(tools.visible(agent).values()))
    const schemas = tools.schemas(agent)
    const programs = usesPrograms(agent)
    if (programs && !kernel.modern && schemas.some(({ description }) => /\{\{[^]*\}\}/.test(description))) {
      throw new Error('unknown prompt variable in "tools:sdk"')
    }
    const { sections, contexts } = prompt.snapshot(agent)
    const header = { config: {}, tools: programs ? [RUN_CODE] : schemas }
    const previous = lastOf(session, 'request/header')?.header
    if (!isDeepStrictEqual(previous, header)) {
      session.append('request/header', { header, reason: previous ? 'change' : 'initial' })
    }
    return { tools: header.tools, sdk: programs ? schemas : [], sections, contexts }
  }

  return { request, call, endTurn: (agent: FakeAgent) => void agent.session.append('turn/end', {}) }
}
