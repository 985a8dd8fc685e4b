import { resolve } from 'node:path'
import type { Machine } from '../../base/machine.ts'
import { ConfigFiles, recordAt, recordsIn } from './config-files.ts'
import { readProfile, type Profile } from './profiles.ts'

export interface SilencedHook {
  file: string
  matcher: string
}

export interface HookReport {
  silenced: SilencedHook[]
  /** Each row's `configPath`, as it is written, if no hooks could be read from it. */
  unread: string[]
}

const HOOK_BRIDGE = /^@deepseek-ai\/dsh-(?:experimental-)?hooks-(claude-code|codex)$/
const TOOL_EVENTS = ['PreToolUse', 'PostToolUse']

// A guard written for `pwsh` stops firing once the model calls `bash`, and nothing says so.
/** Hooks that match `pwsh` and not `bash`. Without a name, the profile is the one this plugin is installed in. */
export async function silencedHooks(machine: Machine, profile?: string): Promise<SilencedHook[]> {
  return (await inspectHooks(machine, await readProfile(machine, profile))).silenced
}

export async function inspectHooks(machine: Machine, { rows }: Profile): Promise<HookReport> {
  const config = await ConfigFiles.open(machine.files)
  const report: HookReport = { silenced: [], unread: [] }
  for (const row of rows) {
    const format = HOOK_BRIDGE.exec(String(row.name))?.[1]
    if (!format || row.disabled === true) continue
    const { configPath } = recordAt(row.config)
    // DSH too resolves it from the folder that it was started in.
    const file = typeof configPath === 'string' ? resolve(configPath) : undefined
    const content = file && config.json(file)
    if (!file || !content) {
      report.unread.push(String(configPath ?? `the configPath of ${String(row.name)}`))
      continue
    }
    const isSilenced = (matcher: string): boolean =>
      matches(matcher, 'pwsh', format) && !matches(matcher, 'bash', format)
    report.silenced.push(
      ...matchersIn(content)
        .filter(isSilenced)
        .map((matcher) => ({ file, matcher })),
    )
  }
  return report
}

/** The events stand under `hooks` in a settings file, and may stand alone in a hooks file. */
function matchersIn(content: unknown): string[] {
  const events = { ...recordAt(content), ...recordAt(content, 'hooks') }
  const groups = TOOL_EVENTS.flatMap((event) => recordsIn(events[event]))
  return [...new Set(groups.flatMap(({ matcher }) => (typeof matcher === 'string' ? [matcher] : [])))]
}

/** In Claude Code's format a plain word list is exact and case-sensitive. All else is an unanchored pattern. */
function matches(matcher: string, tool: string, format: string): boolean {
  if (format === 'claude-code' && /^[\w|]+$/.test(matcher)) return matcher.split('|').includes(tool)
  try {
    return new RegExp(matcher).test(tool)
  } catch {
    // `*` matches both tools, and a broken pattern neither.
    return false
  }
}
