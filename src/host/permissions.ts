// DSH's sandbox and approval services.
import { WORKSPACE_WRITE } from '../shared/modes.ts'
import type { HostAgent } from './agent.ts'
import type { Host } from './host.ts'
import type { HostServices, SandboxPolicy, ToolCall } from './types.ts'

/** `undefined` where this DSH confines nothing. */
export function policyOf(host: Host, agent: HostAgent): SandboxPolicy | undefined {
  if (host.require('shell').sandboxMode === undefined) return undefined
  return host.require('sandboxPolicy').resolve({ session: agent.raw.session })
}

export function sandboxOf(host: Host): HostServices['sandbox'] {
  return host.require('sandbox')
}

export function canAskUser(host: Host, agent: HostAgent): boolean {
  const approval = host.find('approval')
  if (!approval || agent.isSubagent) return false
  return (approval.overrideOf?.(agent.raw.session) ?? approval.config?.policy) !== 'never'
}

/** `undefined` where this DSH has no approval service. */
export async function askApproval(
  host: Host,
  agent: HostAgent,
  { name: toolName, callId, signal }: ToolCall,
  displayReason: { en: string; zh: string },
): Promise<string | undefined> {
  const request = {
    agent: agent.raw,
    toolName,
    callId,
    reason: displayReason[host.language.current],
    displayReason,
    signal,
  }
  return host.find('approval')?.request(request)
}

/** What a new conversation starts with. The Permission row in DSH's settings overrides the deployment's defaults. */
export function defaultPermission(host: Host): { mode: string | undefined; canEscalate: boolean } {
  const [presets, approval] = [host.find('permissionPresets'), host.find('approval')]
  const preset = presets?.resolve(presets.defaultPreset)
  return {
    mode: host.find('shell')?.sandboxMode && (preset?.sandbox ?? host.find('sandboxPolicy')?.resolve({}).mode),
    canEscalate: approval !== undefined && (preset?.approval ?? approval.config?.policy) !== 'never',
  }
}

/** Under the `auto` permission a model reviews each call, and fails one whose arguments differ from the logged ones. */
export function isAutoReviewed(host: Host, agent: HostAgent): boolean {
  const presets = host.find('permissionPresets')
  return presets?.registerAuto !== undefined && presets.current(agent.raw.session) === 'auto'
}

/** Where a command may write under this policy, besides the temp folders. Full access has no such list. */
export function writableFolders(policy: SandboxPolicy | undefined): string[] {
  return policy?.mode === WORKSPACE_WRITE ? [policy.workspaceRoot, ...(policy.additionalWritableRoots ?? [])] : []
}
