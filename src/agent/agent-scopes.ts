import type { DependencyContainer } from 'tsyringe'
import type { DisposerStack } from '../base/disposers.ts'
import { inject, perPlugin, PLUGIN_CONTAINER, type Feature } from '../base/injection.ts'
import { messageOf } from '../base/unknown.ts'
import { HostAgent } from '../host/agent.ts'
import { Host } from '../host/host.ts'
import type { Agent } from '../host/types.ts'
import { DiscoveryService } from '../services/discovery/discovery-service.ts'
import { SettingsService } from '../settings/settings-service.ts'
import { StartFailures } from '../shell/start-failures.ts'
import { AgentScope } from './agent-scope.ts'
import { Decisions } from './decisions.ts'
import { setUpFailed, unsupportedHost } from './reasons.ts'

/** Opens a scope for every agent, and tells it when something that it decided on has changed. */
@perPlugin
export class AgentScopes implements Feature {
  private readonly scopes = new Map<string, { agent: Agent; scope: AgentScope }>()

  constructor(
    @inject(PLUGIN_CONTAINER) private readonly container: DependencyContainer,
    @inject(Host) private readonly host: Host,
    @inject(Decisions) private readonly decisions: Decisions,
    @inject(SettingsService) private readonly settings: SettingsService,
    @inject(DiscoveryService) private readonly discovery: DiscoveryService,
    @inject(StartFailures) private readonly failures: StartFailures,
  ) {}

  attach(steps: DisposerStack): void {
    const { host, scopes } = this
    steps.push(() => scopes.forEach(({ agent }) => this.close(agent)))
    steps.push(host.on('agent/created', ({ agent }) => this.open(agent)))
    steps.push(host.on('agent/disposed', ({ agent }) => this.close(agent)))
    steps.push(host.on('agent-preset/selected', (sessionId) => this.of(sessionId)?.refresh()))
    steps.push(
      host.on('session/event', ({ id }, { type, time }) => {
        if (type === 'sandbox/mode' || type === 'approval/policy') this.of(id)?.refresh()
        else if (type === 'turn/start') this.of(id)?.startTurn()
        else if (type === 'request/header') this.of(id)?.conversation.noteRequest(time)
      }),
    )
    for (const { changed } of [this.settings, this.discovery, this.failures])
      steps.push(changed.subscribe(() => scopes.forEach(({ scope }) => scope.refresh())))
    for (const agent of host.agents) this.open(agent)
  }

  of(agentId: string): AgentScope | undefined {
    return this.scopes.get(agentId)?.scope
  }

  private open(agent: Agent): void {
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
      scope.earlyStarts.retryFailedShells()
    } catch (error) {
      this.decisions.post(agent.id, { placement: 'none', reason: setUpFailed(messageOf(error)) })
    }
  }

  private close(agent: Agent): void {
    const entry = this.scopes.get(agent.id)
    if (entry && entry.agent !== agent) return
    this.scopes.delete(agent.id)
    entry?.scope.close()
    this.decisions.retire(agent.id)
  }
}
