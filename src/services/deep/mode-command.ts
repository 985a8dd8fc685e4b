import { inject, injectable } from 'tsyringe'
import { registerCommand, type CommandResult } from '../../host/commands.ts'
import { Host } from '../../host/host.ts'
import { AgentScopes } from '../scope/agent-scopes.ts'
import type { Feature } from '../scope/feature.ts'
import { DeepMode } from './deep-mode.ts'
import { ModeChoice } from './mode-choice.ts'
import { StatusReport } from './status-report.ts'

/** `/deep`. */
@injectable()
export class ModeCommand implements Feature {
  constructor(
    @inject(Host) private readonly host: Host,
    @inject(AgentScopes) private readonly scopes: AgentScopes,
  ) {}

  attach(): void {
    registerCommand(this.host, {
      name: 'deep',
      description: 'Show deep mode, or choose it for this conversation before its first message',
      hint: 'on | off',
      run: (agent, input) => this.run(agent.id, input.replace(/^["'](.*)["']$/, '$1').toLowerCase()),
    })
  }

  private run(agentId: string, word: string): CommandResult {
    const mode = this.scopes.serviceOf(agentId, DeepMode)
    const choice = this.scopes.serviceOf(agentId, ModeChoice)
    if (!mode || !choice) return { kind: 'error', text: 'Deep mode is unsupported on this version of DSH.' }
    if (word === '') return this.report(agentId, mode)
    if (word !== 'on' && word !== 'off') return { kind: 'error', text: 'Type /deep on, /deep off, or /deep alone.' }
    if (choice.isOpen) {
      choice.choose(word === 'on')
      this.scopes.refresh(agentId)
    } else if (mode.isOn !== (word === 'on')) {
      const text = `This conversation has started, so deep mode stays ${mode.isOn ? 'on' : 'off'}. Type /deep ${word} in a new one, before its first message.`
      return { kind: 'error', text }
    }
    return this.report(agentId, mode)
  }

  private report(agentId: string, mode: DeepMode): CommandResult {
    if (mode.problem) return { kind: 'error', text: `Deep mode is off in this conversation: ${mode.problem}.` }
    const details = (mode.isOn && this.scopes.serviceOf(agentId, StatusReport)?.lines()) || []
    return {
      kind: 'success',
      text: [`Deep mode is ${mode.isOn ? 'on' : 'off'} in this conversation.`, ...details].join('\n'),
    }
  }
}
