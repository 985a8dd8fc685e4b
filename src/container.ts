import {
  container as rootContainer,
  injectable,
  instanceCachingFactory,
  Lifecycle,
  type DependencyContainer,
} from 'tsyringe'
import { StoredDirectory } from './agent/last-directory.ts'
import { systemClock, type Clock } from './base/clock.ts'
import { WARNING_SINK, type WarningSink } from './base/diagnostic-log.ts'
import { systemFileSystem, type FileSystem } from './base/file-system.ts'
import { LIFETIMES, LOADERS, PLUGIN_CONTAINER, type OnDemand, type ServiceClass } from './base/injection.ts'
import type { Environment } from './base/machine.ts'
import { systemPrograms, type Programs } from './base/programs.ts'
import type { Registry } from './base/registry.ts'
import { Tokens } from './base/tokens.ts'
import { Host } from './host/host.ts'
import { systemRegistry } from './host/windows-registry.ts'
import type { DiscoveryService } from './services/discovery/discovery-service.ts'
import type { EscalationService } from './services/escalation/escalation-service.ts'
import { ProcessGate } from './services/escalation/process-gate.ts'
import type { JobService } from './services/jobs/job-service.ts'
import type { PromptService } from './services/prompt/prompt-service.ts'
import type { ValidationService } from './services/validation/validation-service.ts'
import { DIRECTORY_MEMORY } from './shell/directory-memory.ts'
import { GATE } from './shell/gate.ts'

/** A fake: an object, or a class, whose constructor is then injected as ours is. */
type Replacement<Service> = Service | ServiceClass<Service>

export interface Overrides {
  platform?: NodeJS.Platform
  environment?: Environment
  fileSystem?: Replacement<FileSystem>
  registry?: Replacement<Registry>
  programs?: Replacement<Programs>
  clock?: Replacement<Clock>
  discovery?: Replacement<Partial<DiscoveryService>>
  validation?: Replacement<Partial<ValidationService>>
  jobs?: Replacement<Partial<JobService>>
  escalation?: Replacement<Partial<EscalationService>>
  prompt?: Replacement<Partial<PromptService>>
}

const INJECTION_TOKENS = 'injectionTokens'

const SYSTEM: Overrides = {
  [Tokens.platform]: process.platform,
  [Tokens.environment]: process.env,
  [Tokens.fileSystem]: systemFileSystem,
  [Tokens.registry]: systemRegistry,
  [Tokens.programs]: systemPrograms,
  [Tokens.clock]: systemClock,
}

/** A container of its own for one plugin instance. Each agent gets a child of it. */
export function createContainer(
  host: Host,
  services: Record<string, ServiceClass>,
  overrides: Overrides = {},
): DependencyContainer {
  const container = rootContainer.createChildContainer()
  container
    .registerInstance(PLUGIN_CONTAINER, container)
    .registerInstance(Host, host)
    .registerInstance<WarningSink>(WARNING_SINK, (message) => host.warn(message))
  registerClasses(container, container)
  for (const [token, load] of LOADERS) {
    const useFactory = (asker: DependencyContainer): OnDemand<object> => {
      let service: Promise<object> | undefined
      return () =>
        (service ??= load().then((loaded) => {
          registerClasses(container, asker)
          return asker.resolve(loaded)
        }))
    }
    container.register(token, { useFactory })
  }
  // What running a shell needs of the layers above it.
  container.register(GATE, { useToken: ProcessGate }).register(DIRECTORY_MEMORY, { useToken: StoredDirectory })
  // Our code asks for a service by its class, and gets whatever stands under its name.
  for (const [token, service] of Object.entries(services)) {
    container.register(service, { useToken: token })
    container.register(`real ${token}`, { useClass: service }, { lifecycle: Lifecycle.Singleton })
  }
  // The last registration of a token wins.
  for (const [token, value] of [SYSTEM, services, overrides].flatMap((table) => Object.entries(table))) {
    if (!Object.hasOwn(Tokens, token))
      throw new Error(`"${token}" cannot be overridden; the tokens are ${Object.keys(Tokens).join(', ')}`)
    if (value === undefined) continue
    const real = services[token]
    const useFactory = instanceCachingFactory(() => {
      const resolveReal = (): object => container.resolve(`real ${token}`)
      if (value === real) return resolveReal()
      const given = typeof value === 'function' ? container.resolve(withInheritedInjection(value)) : value
      return real && !(given instanceof real) ? completed(given, real, resolveReal) : given
    })
    container.register(token, { useFactory })
  }
  return container
}

/** Each class that has been loaded since the last time. `asker` is the plugin's container, or that of an agent. */
function registerClasses(plugin: DependencyContainer, asker: DependencyContainer): void {
  for (const [service, lifecycle] of LIFETIMES) {
    const owner = lifecycle === Lifecycle.Singleton ? plugin : asker
    if (!owner.isRegistered(service)) owner.register(service, { useClass: service }, { lifecycle })
  }
}

/** A fake needs only the members that its test is about. The real service answers for the rest. */
function completed(fake: object, real: ServiceClass, resolveReal: () => object): object {
  return new Proxy(Object.create(null), {
    get(_, name) {
      const owner = name in fake || !(name in real.prototype) ? fake : resolveReal()
      const member: unknown = Reflect.get(owner, name)
      return typeof member === 'function' ? member.bind(owner) : member
    },
  })
}

/** tsyringe misses the decorators that a subclass inherits, and those from another copy of itself. */
function withInheritedInjection(service: ServiceClass): ServiceClass {
  Reflect.defineMetadata(INJECTION_TOKENS, Reflect.getMetadata(INJECTION_TOKENS, service), service)
  injectable()(service)
  return service
}
