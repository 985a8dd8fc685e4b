import 'reflect-metadata'
import { Context } from 'cordis'
import { WARNING_SINK } from '../../../src/base/diagnostic-log.ts'
import { createContainer, type Overrides } from '../../../src/container.ts'
import { Host } from '../../../src/host/host.ts'
import { DiscoveryService, EscalationService, ValidationService } from '../../../src/index.ts'
import { PathService } from '../../../src/shell/paths/path-service.ts'
import { SETTINGS_SOURCE } from '../../../src/settings/settings-service.ts'

const SERVICES = { discovery: DiscoveryService, validation: ValidationService, escalation: EscalationService }

/** Discovery without DSH, on a clock that only the test moves. */
export function servicesOn({ overrides }: { overrides: Overrides }) {
  const clock = { time: 0, now: () => clock.time, after: () => () => {} }
  const warnings: string[] = []
  const container = createContainer(new Host(new Context()), SERVICES, { clock, ...overrides })
  container.registerInstance(WARNING_SINK, (message: string) => warnings.push(message))
  container.registerInstance(SETTINGS_SOURCE, { read: () => ({}), watch() {} })
  return {
    container,
    clock,
    warnings,
    discovery: container.resolve<DiscoveryService>('discovery'),
    validation: container.resolve<ValidationService>('validation'),
    paths: container.resolve(PathService),
  }
}

export const SEEDED = { seed: 20_240_607, numRuns: 300 }
