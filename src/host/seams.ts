// What the self-test needs to know of DSH, and to borrow from it.
import type { Host } from './host.ts'
import type { HostServices } from './types.ts'

/** Beside those that the swap cannot do without. Of methods joined by `|`, each generation has one. */
const OTHER_SEAMS = {
  agents: ['list'],
  approval: ['request'],
  commands: ['register'],
  jobs: ['start', 'list', 'read', 'wait'],
  loader: ['import', 'entries'],
  permissionPresets: ['resolve'],
  sandbox: ['confine'],
  sandboxPolicy: ['resolve'],
  settings: ['register|configure'],
  shell: ['run|execute'],
  shellEnv: ['collect'],
  systemPrompt: ['context'],
  tools: ['schemas|visible'],
}

export function missingOtherSeams(host: Host): string[] {
  return Object.entries(OTHER_SEAMS).flatMap(([name, methods]) => {
    const service = host.ctx.get(name) as Record<string, unknown> | undefined
    if (!service) return [name]
    const isThere = (method: string): boolean => typeof service[method] === 'function'
    return methods.filter((choices) => !choices.split('|').some(isThere)).map((method) => `${name}.${method}`)
  })
}

/** The services that start and confine processes. None of them keeps anything of a conversation. */
export function processServices(
  host: Host,
): Pick<HostServices, 'subprocess' | 'shell'> & Partial<Pick<HostServices, 'sandbox'>> {
  const shell = host.require('shell')
  const sandbox = shell.sandboxMode === undefined ? undefined : host.find('sandbox')
  return { shell, subprocess: host.require('subprocess'), ...(sandbox && { sandbox }) }
}
