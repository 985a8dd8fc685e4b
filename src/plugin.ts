import { AGENT_FEATURES } from './agent/agent-scope.ts'
import { AgentScopes } from './agent/agent-scopes.ts'
import { FileToolPaths } from './agent/file-tool-paths.ts'
import { PowerShellGuard } from './agent/powershell-guard.ts'
import { RecordPruning } from './agent/prune-records.ts'
import { ShellNotices } from './agent/shell-notices.ts'
import { HostShellCap } from './agent/waiting/host-shell-cap.ts'
import { JobOutputWaits } from './agent/waiting/job-output.ts'
import { LaterCalls } from './agent/waiting/later-calls.ts'
import { SleepGuard } from './agent/waiting/sleep-guard.ts'
import { DiagnosticLog } from './base/diagnostic-log.ts'
import type { Feature, ServiceClass } from './base/injection.ts'
import { Tokens } from './base/tokens.ts'
import { messageOf } from './base/unknown.ts'
import { Config, PlainConfig } from './config.ts'
import { createContainer, type Overrides } from './container.ts'
import { DeepMode } from './deep/deep-mode.ts'
import { DeepModes } from './deep/deep-modes.ts'
import { DeepCommand } from './deep/mode-command.ts'
import { DEEP_STATES } from './diagnostics/live/live-answers.ts'
import { MOUNT_COPY, type MountCopy } from './diagnostics/self-test/copy.ts'
import { RouteServer } from './diagnostics/status/route-server.ts'
import { ShellCommand } from './diagnostics/status/shell-command.ts'
import { Host } from './host/host.ts'
import { hostSettings } from './host/settings.ts'
import type { HostContext } from './host/types.ts'
import { DiscoveryService } from './services/discovery/discovery-service.ts'
import { DiscoveryProvider } from './services/discovery/provider.ts'
import { EscalationService } from './services/escalation/escalation-service.ts'
import { JobService } from './services/jobs/job-service.ts'
import { PromptService } from './services/prompt/prompt-service.ts'
import { Trust } from './services/validation/trust.ts'
import { ValidationService } from './services/validation/validation-service.ts'
import { SETTINGS_SOURCE, SettingsService } from './settings/settings-service.ts'
import { ROW_ID } from './shared/names.ts'
import { PrestartPool } from './shell/prestart-pool.ts'
import { CallHistory } from './tools/call-history.ts'

/** The five services that the plugin is made of. `createPlugin(overrides)` puts a fake in the place of any of them. */
const SERVICES = {
  /** Which shells there are, and which one the settings name. */
  [Tokens.discovery]: DiscoveryService,
  /** Whether a path is a shell, and whether a call's arguments are sound. */
  [Tokens.validation]: ValidationService,
  /** How long a call waits, and what goes on in the background. */
  [Tokens.jobs]: JobService,
  /** With what rights a command runs. */
  [Tokens.escalation]: EscalationService,
  /** What the model is told. */
  [Tokens.prompt]: PromptService,
}

/** Added at load, in order. One that fails does not stop the others. */
const FEATURES: ServiceClass<Feature>[] = [
  SettingsService,
  PrestartPool,
  DiscoveryProvider,
  AgentScopes,
  RecordPruning,
  DeepCommand,
  RouteServer,
  ShellCommand,
]

/** Added to every agent after its shell tool, in order. One that fails undoes them all. */
const FEATURES_OF_AGENT: ServiceClass<Feature>[] = [
  ShellNotices,
  CallHistory,
  FileToolPaths,
  SleepGuard,
  PowerShellGuard,
  HostShellCap,
  JobOutputWaits,
  LaterCalls,
  DeepMode,
]

export interface ShellSwitchPlugin {
  name: string
  /** The schemastery schema of the row's `config:`. */
  Config: unknown
  /** `ctx` is a cordis context, from DSH's fork or from upstream. */
  apply(ctx: object, config?: object): void
}

/** The cordis plugin, with fakes in place of any of its collaborators. */
export function createPlugin(overrides: Overrides = {}): ShellSwitchPlugin {
  return {
    name: ROW_ID,
    Config,
    apply(ctx, config) {
      const host = new Host(ctx as HostContext)
      try {
        mount(host, config ?? {}, overrides)
      } catch (error) {
        // DSH 0.1 would refuse to start.
        host.warn(`did not load: ${messageOf(error)}`)
      }
    },
  }
}

/** The self-test runs its commands through a second copy of the plugin, which keeps nothing of the user's. */
export function copyWith(overrides: Overrides): MountCopy {
  return (context, config, environment, trust) => mount(new Host(context), config, { ...overrides, environment }, trust)
}

function mount(host: Host, config: object, overrides: Overrides, sharedTrust?: Trust): void {
  const container = createContainer(host, SERVICES, overrides)
    .registerInstance(SETTINGS_SOURCE, hostSettings(host, config, PlainConfig))
    .registerInstance(AGENT_FEATURES, FEATURES_OF_AGENT)
    .register(DEEP_STATES, { useToken: DeepModes })
    .registerInstance(MOUNT_COPY, copyWith(overrides))
  if (sharedTrust) container.registerInstance(Trust, sharedTrust)
  const log = container.resolve(DiagnosticLog)
  const features = log.newStack()
  host.onUnload(() => {
    features.unwind()
    return log.flush()
  })
  for (const feature of FEATURES) {
    const steps = log.newStack()
    const undo = features.push(() => steps.unwind())
    try {
      container.resolve(feature).attach(steps)
    } catch (error) {
      undo()
      log.warn('load', `${feature.name} did not load: ${messageOf(error)}`)
    }
  }
}
