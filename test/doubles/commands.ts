import type { FakeAgent } from './agents.ts'
import { createLayers } from './layers.ts'

export function createCommands() {
  const commands = createLayers<any>('command')

  function register(this: any, command: any) {
    if (!/^[a-z][a-z0-9_-]*$/.test(command.name)) throw new TypeError(`invalid command name "${command.name}"`)
    if (!command.description?.trim()) throw new TypeError('command description must not be empty')
    if (command.input && !command.input.hint?.trim()) throw new TypeError('command input hint must not be empty')
    return commands.addFrom(this.ctx, command, command.name)
  }

  /** Runs a line such as `/name input`. The handler's `rawInput` keeps its leading space. */
  async function run(agent: FakeAgent, line: string) {
    const [, name, rawInput] = /^\/(\S+)([^]*)$/.exec(line) ?? []
    const command = commands.nearest(agent).find((candidate) => candidate.name === name)
    if (!command) throw new Error(`unknown command "${line}"`)
    const result = await command.handler({ agent, rawInput, signal: new AbortController().signal })
    const valid = result?.kind === 'success' || (result?.kind === 'error' && result.text?.trim())
    if (!valid) throw new TypeError(`command "${name}" must return a success, or an error with text`)
    return result
  }

  return { service: { register }, run }
}
