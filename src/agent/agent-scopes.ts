import { type DependencyContainer } from 'tsyringe'
import { inject, perPlugin, PLUGIN_CONTAINER, type Scope } from '../base/injection.ts'
import { messageOf } from '../base/unknown.ts'
import { HostAgent } from '../host/agent.ts'
import { Host } from '../host/host.ts'
import type { Agent } from '../host/types.ts'
import { DiscoveryService } from '../services/discovery/discovery-service.ts'
import { SettingsService } from '../settings/settings-service.ts'
import { StartFailures } from '../shell/start-failures.ts'
import { AgentScope } from './agent-scope.ts'
import { Conversation } from './conversation.ts'
import { Decisions } from './decisions.ts'
import { setUpFailed, unsupportedHost } from './reasons.ts'
import { ShellSwap } from './shell-swap.ts'

/** Opens a scope for every agent, and tells it when something that it decided on has changed. */
export function serveAgents({ get, steps }: Scope): void {
  const [host, scopes] = [get(Host), get(AgentScopes)]
  steps.push(() => scopes.closeAll())
  steps.push(host.on('agent/created', ({ agent }) => scopes.open(agent)))
  steps.push(host.on('agent/disposed', ({ agent }) => scopes.close(agent)))
  steps.push(host.on('agent-preset/selected', (sessionId) => scopes.of(sessionId)?.refresh()))
  steps.push(
    host.on('session/event', ({ id }, { type, time }) => {
      if (type === 'sandbox/mode' || type === 'approval/policy') scopes.of(id)?.refresh()
      else if (type === 'turn/start') scopes.of(id)?.startTurn()
      else if (type === 'request/header') scopes.of(id)?.get(Conversation).noteRequest(time)
    }),
  )
  const discovery = get(DiscoveryService)
  for (const signal of [get(SettingsService).changed, discovery.changed, get(StartFailures).changed])
    steps.push(signal.subscribe(() => scopes.refreshAll()))
  for (const agent of host.agents) scopes.open(agent)
}

/** The scope of each live agent. */
@perPlugin
export class AgentScopes {
  private readonly scopes = new Map<string, { agent: Agent; scope: AgentScope }>()

  constructor(
    @inject(PLUGIN_CONTAINER) private readonly container: DependencyContainer,
    @inject(Host) private readonly host: Host,
    @inject(Decisions) private readonly decisions: Decisions,
  ) {}

  of(agentId: string): AgentScope | undefined {
    return this.scopes.get(agentId)?.scope
  }

  open(agent: Agent): void {
    const earlier = this.scopes.get(agent.id)
    if (earlier?.agent === agent) return
    if (earlier) this.close(earlier.agent)
    try {
      const missing = this.host.missingSeams()
      if (missing.length > 0)
        return this.decisions.post(agent.id, { placement: 'none', reason: unsupportedHost(missing) })
      const container = this.container
        .createChildContainer()
        .registerInstance(HostAgent, new HostAgent(this.host, agent))
      const scope = new AgentScope(container)
      this.scopes.set(agent.id, { agent, scope })
      scope.refresh()
      scope.get(ShellSwap).retryFailedShell(scope)
    } catch (error) {
      this.decisions.post(agent.id, { placement: 'none', reason: setUpFailed(messageOf(error)) })
    }
  }

  close(agent: Agent): void {
    const entry = this.scopes.get(agent.id)
    if (entry && entry.agent !== agent) return
    this.scopes.delete(agent.id)
    entry?.scope.close()
    this.decisions.retire(agent.id)
  }

  refreshAll(): void {
    this.scopes.forEach(({ scope }) => scope.refresh())
  }

  closeAll(): void {
    this.scopes.forEach(({ agent }) => this.close(agent))
  }
}
