import { DiscoveryService } from '../services/discovery/discovery-service.ts'
import { HookCheck } from '../services/doctor/hook-check.ts'
import { HealthService } from '../services/health/health-service.ts'
import { ShellProbe } from '../services/health/shell-probe.ts'
import { PathService } from '../services/paths/path-service.ts'
import { CodePage } from '../services/system/code-page.ts'
import { SystemRegistry } from '../services/system/registry.ts'
import { Tokens } from '../services/tokens.ts'
import { ValidationService } from '../services/validation/validation-service.ts'
import type { Part } from './part.ts'

/** Finding and checking shells. Needs no DSH, so the command line mounts it too. */
export const discovery: Part = {
  services: [
    [Tokens.discovery, DiscoveryService],
    [Tokens.validation, ValidationService],
    [Tokens.registry, SystemRegistry],
    CodePage,
    ShellProbe,
    HealthService,
    PathService,
    HookCheck,
  ],
}

export const discoveryInHost: Part = {}
