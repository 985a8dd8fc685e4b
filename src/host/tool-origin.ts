import type { HostAgent } from './agent.ts'
import type { Host } from './host.ts'
import { hostFunction } from './modules.ts'
import type { Agent } from './types.ts'

const SHIPPED_PRESETS = ['standard', 'code', 'ptc', 'cordis', 'minimal']

/** From DSH's docs/tool-catalog.md, for tools that a profile, a user's preset or one agent mounts; then our own. */
const SHIPPED_NAMES = new Set(
  `apply_patch ask_user_question bash cordis_define cordis_inspect_list cordis_inspect_query cordis_inspect_self
  cordis_run cordis_stop cordis_undefine create_goal create_worktree edit exit_plan_mode get_goal glob grep
  interrupt_agent job_kill job_list job_output list_agents list_mcp_resource_templates list_mcp_resources
  list_subagent_models load_workspace_dependencies lsp plugin_manager plugin_market present propose_action pwsh ralph
  read read_image read_mcp_resource report run_code schedule_create schedule_delete schedule_list schedule_update
  send_message session_event_read session_event_search session_event_trace session_search session_trace skill
  stagehand_act stagehand_extract stagehand_navigate stagehand_observe stagehand_screenshot stagehand_tabs
  str_replace_editor structured_output subagent subagent_claude_code subagent_codex subagent_fork subagent_oar
  team_task_create team_task_get team_task_list team_task_update terminal_close terminal_list terminal_open
  terminal_read terminal_send terminal_signal todo_write update_goal wait_agent web_fetch web_search workflow
  working_directory write
  deep_ptc_tools job_input run_shell zsh`.split(/\s+/),
)

/**
 * DSH records no owner for a tool. It is DSH's own if it has a name that DSH ships, or if one of DSH's own presets
 * mounts it, which covers the tools of later versions. Any other is a plugin's.
 */
export async function pluginToolTest(host: Host, agent: HostAgent): Promise<(name: string) => boolean> {
  const preset = await shippedPresetScope(host, agent)
  // A preset's view takes in the profile's tools too.
  const isFromPreset = (name: string): boolean => agent.toolSeenBy(preset, name) !== agent.toolSeenBy(undefined, name)
  return (name) => !SHIPPED_NAMES.has(name) && !isFromPreset(name)
}

/** The package names and file URLs of the loaded plugins that are not DSH's own. */
export function loadedPlugins(host: Host): string[] {
  const names = [...(host.find('loader')?.entries() ?? [])].flatMap(({ options }) => options.name ?? [])
  return names.filter((name) => !name.startsWith('@deepseek-ai/'))
}

export function isService(host: Host, name: string): boolean {
  return host.ctx.get(name) !== undefined
}

/** A key for the registry's reads, which take a preset's scope wherever they take an agent. */
async function shippedPresetScope(host: Host, agent: HostAgent): Promise<Agent | undefined> {
  if (!SHIPPED_PRESETS.includes(host.find('agentPresets')?.composedPreset?.(agent.raw.ctx) ?? '')) return undefined
  const parentOf = await hostFunction<(scope: Agent) => Agent>(host, ['@deepseek-ai/dsh-scope'], 'scopeParentOf')
  return parentOf?.(agent.raw)
}
