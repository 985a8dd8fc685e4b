import type { AgentScope } from '../agent/agent-scope.ts'
import { AgentScopes } from '../agent/agent-scopes.ts'
import type { Scope } from '../base/injection.ts'
import { registerCommand, type CommandResult } from '../host/commands.ts'
import { Host } from '../host/host.ts'
import { hasTimedQuestions } from '../host/questions.ts'
import { hasSkills } from '../host/skills.ts'
import { CompactSdk } from './catalog/compact-sdk.ts'
import { DeepMode } from './deep-mode.ts'
import { ToolLedger } from './tool-ledger.ts'

/** `/deep`. */
export function deepCommand({ get }: Scope): void {
  registerCommand(get(Host), {
    name: 'deep',
    description: 'Show deep mode, or choose it for this conversation before its first message',
    hint: 'on | off',
    run: (agentId, input) => answer(get(AgentScopes).of(agentId), input.replace(/^["'](.*)["']$/, '$1').toLowerCase()),
  })
}

function answer(scope: AgentScope | undefined, word: string): CommandResult {
  if (!scope) return { kind: 'error', text: 'Deep mode is unsupported on this version of DSH.' }
  const mode = scope.get(DeepMode)
  if (word === '') return report(scope)
  if (word !== 'on' && word !== 'off') return { kind: 'error', text: 'Type /deep on, /deep off, or /deep alone.' }
  if (mode.canBeChosen) {
    mode.choose(word === 'on')
    scope.refresh()
  } else if (mode.isOn !== (word === 'on')) {
    const text = `This conversation has started, so deep mode stays ${mode.isOn ? 'on' : 'off'}. Type /deep ${word} in a new one, before its first message.`
    return { kind: 'error', text }
  }
  return report(scope)
}

function report({ get }: Scope): CommandResult {
  const { isOn, problem } = get(DeepMode)
  if (problem) return { kind: 'error', text: `Deep mode is off in this conversation: ${problem}.` }
  if (!isOn) return { kind: 'success', text: 'Deep mode is off in this conversation.' }
  const [host, { loaded, disabled }, sdk] = [get(Host), get(ToolLedger), get(CompactSdk)]
  const lines = [
    'Deep mode is on in this conversation.',
    loaded.length > 0 && `Loaded tools: ${loaded.join(', ')}.`,
    disabled.length > 0 && `Disabled tools: ${disabled.join(', ')}.`,
    sdk.problem !== undefined && `The SDK section is left whole: ${sdk.problem}.`,
    !hasSkills(host) && 'Searching skills is unsupported: this DSH has no skills service.',
    !hasTimedQuestions(host) && 'Timed questions are unsupported on this DSH: a question waits for its answer.',
  ]
  return { kind: 'success', text: lines.filter(Boolean).join('\n') }
}
