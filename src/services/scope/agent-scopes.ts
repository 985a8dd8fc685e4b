import { inject, injectable, type DependencyContainer, type InjectionToken } from 'tsyringe'
import { HostAgent } from '../../host/agent.ts'
import { Host } from '../../host/host.ts'
import type { Agent, Session, SessionEvent } from '../../host/types.ts'
import { DecisionBoard } from '../decisions/decision-board.ts'
import { setUpFailed, unsupportedHost } from '../decisions/reasons.ts'
import type { DiscoveryService } from '../discovery/discovery-service.ts'
import { SettingsService } from '../settings/settings-service.ts'
import { Tokens } from '../tokens.ts'
import { messageOf } from '../unknown.ts'
import { AgentScope } from './agent-scope.ts'
import type { DisposerStack } from './disposers.ts'
import type { Feature } from './feature.ts'

export const PLUGIN_CONTAINER = Symbol('plugin container')

interface OpenScope {
  agent: Agent
  container: DependencyContainer
  scope: AgentScope
}

/** Opens a scope for every agent, and tells it when something that it decided on has changed. */
@injectable()
export class AgentScopes implements Feature {
  private readonly open = new Map<string, OpenScope>()

  constructor(
    @inject(PLUGIN_CONTAINER) private readonly container: DependencyContainer,
    @inject(Host) private readonly host: Host,
    @inject(SettingsService) private readonly settings: SettingsService,
    @inject(Tokens.discovery) private readonly discovery: DiscoveryService,
    @inject(DecisionBoard) private readonly decisions: DecisionBoard,
  ) {}

  attach(steps: DisposerStack): void {
    const refreshAll = (): void => this.open.forEach(({ scope }) => scope.refresh())
    steps.push(() => this.open.forEach(({ agent }) => this.closeFor(agent)))
    steps.push(this.host.on('agent/created', ({ agent }) => this.openFor(agent)))
    steps.push(this.host.on('agent/disposed', ({ agent }) => this.closeFor(agent)))
    steps.push(this.host.on('agent-preset/selected', (sessionId) => this.refresh(sessionId)))
    steps.push(this.host.on('session/event', (session, event) => this.follow(session, event)))
    steps.push(this.settings.changed.subscribe(refreshAll))
    steps.push(this.discovery.changed.subscribe(refreshAll))
    for (const agent of this.host.find('agents')?.list() ?? []) this.openFor(agent)
  }

  /** One of the services that this agent has to itself. */
  serviceOf<Service>(agentId: string, token: InjectionToken<Service>): Service | undefined {
    return this.open.get(agentId)?.container.resolve(token)
  }

  refresh(agentId: string): void {
    this.open.get(agentId)?.scope.refresh()
  }

  private openFor(agent: Agent): void {
    const earlier = this.open.get(agent.id)
    if (earlier?.agent === agent) return
    if (earlier) this.closeFor(earlier.agent)
    try {
      const missing = this.host.missingSeams()
      if (missing.length > 0)
        return this.decisions.post(agent.id, { placement: 'none', reason: unsupportedHost(missing) })
      const container = this.container.createChildContainer()
      container.registerInstance(HostAgent, new HostAgent(this.host, agent))
      const scope = container.resolve(AgentScope)
      this.open.set(agent.id, { agent, container, scope })
      scope.refresh()
    } catch (error) {
      this.decisions.post(agent.id, { placement: 'none', reason: setUpFailed(messageOf(error)) })
    }
  }

  private closeFor(agent: Agent): void {
    const entry = this.open.get(agent.id)
    if (entry && entry.agent !== agent) return
    this.open.delete(agent.id)
    entry?.scope.close()
    this.decisions.retire(agent.id)
  }

  private follow(session: Session, event: SessionEvent): void {
    const scope = this.open.get(session.id)?.scope
    if (event.type === 'sandbox/mode' || event.type === 'approval/policy') scope?.refresh()
    else if (event.type === 'turn/start') scope?.startTurn()
    else if (event.type === 'request/header') scope?.conversation.noteRequest(event.time)
  }
}
