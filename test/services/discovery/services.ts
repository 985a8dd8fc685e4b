import 'reflect-metadata'
import { createContainer, type Overrides } from '../../../src/container.ts'
import { base } from '../../../src/parts/base.ts'
import { discovery } from '../../../src/parts/discovery.ts'
import { WARNING_SINK } from '../../../src/services/diagnostics/diagnostic-log.ts'
import type { DiscoveryService } from '../../../src/services/discovery/discovery-service.ts'
import { PathService } from '../../../src/services/paths/path-service.ts'
import { Tokens } from '../../../src/services/tokens.ts'
import type { ValidationService } from '../../../src/services/validation/validation-service.ts'

/** The discovery part without DSH, on a clock that only the test moves. */
export function servicesOn({ overrides }: { overrides: Overrides }) {
  const clock = { time: 0, now: () => clock.time, after: () => () => {} }
  const warnings: string[] = []
  const container = createContainer([base, discovery], { clock, ...overrides })
  container.registerInstance(WARNING_SINK, (message: string) => warnings.push(message))
  return {
    container,
    clock,
    warnings,
    discovery: container.resolve<DiscoveryService>(Tokens.discovery),
    validation: container.resolve<ValidationService>(Tokens.validation),
    paths: container.resolve(PathService),
  }
}

export const SEEDED = { seed: 20_240_607, numRuns: 300 }
