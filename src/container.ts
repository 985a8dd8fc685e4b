import { container as rootContainer, injectable, Lifecycle, type DependencyContainer } from 'tsyringe'
import type { Part, Registration, ServiceClass } from './parts/part.ts'
import type { DiscoveryService } from './services/discovery/discovery-service.ts'
import type { EscalationService } from './services/escalation/escalation-service.ts'
import type { JobService } from './services/jobs/job-service.ts'
import type { PromptService } from './services/prompt/prompt-service.ts'
import { AGENT_FEATURES } from './services/scope/agent-scope.ts'
import { PLUGIN_CONTAINER } from './services/scope/agent-scopes.ts'
import { systemClock, type Clock } from './services/system/clock.ts'
import { systemFileSystem, type FileSystem } from './services/system/file-system.ts'
import type { Environment } from './services/system/machine.ts'
import { systemPrograms, type Programs } from './services/system/programs.ts'
import type { Registry } from './services/system/registry.ts'
import { Tokens } from './services/tokens.ts'
import type { ValidationService } from './services/validation/validation-service.ts'

/** A fake service: an object with its public members, or a class, whose constructor is then injected as ours is. */
type Replacement<Service> = Pick<Service, keyof Service> | ServiceClass<Pick<Service, keyof Service>>

export interface Overrides {
  platform?: NodeJS.Platform
  environment?: Environment
  fileSystem?: Replacement<FileSystem>
  registry?: Replacement<Registry>
  programs?: Replacement<Programs>
  clock?: Replacement<Clock>
  discovery?: Replacement<DiscoveryService>
  validation?: Replacement<ValidationService>
  jobs?: Replacement<JobService>
  escalation?: Replacement<EscalationService>
  prompt?: Replacement<PromptService>
}

const INJECTION_TOKENS = 'injectionTokens'

const SYSTEM: Overrides = {
  [Tokens.platform]: process.platform,
  [Tokens.environment]: process.env,
  [Tokens.fileSystem]: systemFileSystem,
  [Tokens.programs]: systemPrograms,
  [Tokens.clock]: systemClock,
}

/** A container of its own for one plugin instance. Each agent gets a child of it. */
export function createContainer(parts: Part[], overrides: Overrides = {}): DependencyContainer {
  const container = rootContainer.createChildContainer()
  container.registerInstance(PLUGIN_CONTAINER, container)
  for (const { services = [], features = [], agentServices = [], agentFeatures = [] } of parts) {
    for (const service of [...services, ...features]) register(container, service, Lifecycle.Singleton)
    for (const service of [...agentServices, ...agentFeatures]) register(container, service, Lifecycle.ContainerScoped)
  }
  const agentFeatures = parts.flatMap((part) => part.agentFeatures ?? [])
  container.register(AGENT_FEATURES, { useFactory: (child) => agentFeatures.map((feature) => child.resolve(feature)) })
  // The last registration of a token wins.
  for (const [token, value] of [...Object.entries(SYSTEM), ...Object.entries(overrides)]) {
    if (!Object.hasOwn(Tokens, token))
      throw new Error(`"${token}" cannot be overridden; the tokens are ${Object.keys(Tokens).join(', ')}`)
    if (typeof value === 'function')
      register(container, [token, withInheritedInjection(value as ServiceClass)], Lifecycle.Singleton)
    else if (value !== undefined) container.registerInstance(token, value)
  }
  return container
}

function register(container: DependencyContainer, registration: Registration, lifecycle: Lifecycle): void {
  const [token, useClass] = typeof registration === 'function' ? [registration, registration] : registration
  container.register<object>(token as string, { useClass }, { lifecycle })
}

/** tsyringe misses the decorators that a subclass inherits, and those from another copy of itself. */
function withInheritedInjection(service: ServiceClass): ServiceClass {
  Reflect.defineMetadata(INJECTION_TOKENS, Reflect.getMetadata(INJECTION_TOKENS, service), service)
  injectable()(service)
  return service
}
