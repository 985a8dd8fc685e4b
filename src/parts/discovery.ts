import { DiscoveryProvider } from '../services/discovery/discovery-provider.ts'
import { DiscoveryService } from '../services/discovery/discovery-service.ts'
import { FirstLook } from '../services/discovery/first-look.ts'
import { Inventory } from '../services/discovery/inventory.ts'
import { LIVE_WORKSPACES, LiveWorkspaces } from '../services/discovery/live-workspaces.ts'
import { Places } from '../services/discovery/places.ts'
import { SlowProbes } from '../services/discovery/slow-probes.ts'
import { Trust } from '../services/discovery/trust.ts'
import { HookCheck } from '../services/doctor/hook-check.ts'
import { Profiles } from '../services/doctor/profiles.ts'
import { HealthService } from '../services/health/health-service.ts'
import { ShellProbe } from '../services/health/shell-probe.ts'
import { FileToolPaths } from '../services/paths/file-tool-paths.ts'
import { PathService } from '../services/paths/path-service.ts'
import { CodePage } from '../services/system/code-page.ts'
import { SystemRegistry } from '../services/system/registry.ts'
import { Tokens } from '../services/tokens.ts'
import { ShellFiles } from '../services/validation/shell-files.ts'
import { ShellLocator } from '../services/validation/shell-locator.ts'
import { ValidationService } from '../services/validation/validation-service.ts'
import type { Part } from './part.ts'

/** Finding and checking shells. Needs no DSH, so the command line mounts it too. */
export const discovery: Part = {
  services: [
    [Tokens.discovery, DiscoveryService],
    [Tokens.validation, ValidationService],
    [Tokens.registry, SystemRegistry],
    CodePage,
    ShellFiles,
    ShellLocator,
    Places,
    Trust,
    Inventory,
    SlowProbes,
    ShellProbe,
    HealthService,
    PathService,
    Profiles,
    HookCheck,
  ],
}

export const discoveryInHost: Part = {
  services: [[LIVE_WORKSPACES, LiveWorkspaces]],
  features: [FirstLook, DiscoveryProvider],
  agentFeatures: [FileToolPaths],
}
