import { join } from 'node:path'
import { stringify } from 'yaml'
import type { Check } from '../../shared/checks.ts'
import { ROW_ID } from '../../shared/names.ts'
import type { SettingKey } from '../../shared/settings.ts'
import type { Words } from '../../shared/words.ts'
import { fail, howToRemove, warn, words } from './check.ts'
import { PATCH_FILE, settingsOf, type Profile } from './profiles.ts'

type Saved = Record<string, unknown>

/** Another shell plugin that users come from. docs/migrating.md has the same mapping. */
interface Rival {
  packageName: string
  /** On DSH 0.1, where it is not the row's id. */
  namespace?: string
  /** Whether it registers `bash` itself, so that one of the two plugins must stand down. */
  takesOver?(theirs: Saved, platform: string): boolean
  toOurs(theirs: Saved, platform: string): Partial<Record<SettingKey, unknown>>
  note?: Words
}

const DEEP_PTC_FOREGROUND_SECONDS = 30

const RIVALS: Rival[] = [
  {
    packageName: 'dsh-tweaks-git-bash-terminal-tool',
    namespace: 'terminal-tool',
    takesOver: ({ dialect }, platform) => dialect === 'bash' && platform === 'win32',
    toOurs: ({ dialect, bashPath }) => ({ dialect, bashPath }),
  },
  {
    packageName: '@hwfee/dsh-git-bash',
    toOurs: () => ({ runShellTool: true }),
    note: words(
      'It keeps its choice of shell in the browser, so choose that again in the settings row.',
      '它把 shell 的选择保存在浏览器中，请在设置中重新选择。',
    ),
  },
  {
    packageName: 'dsh-deep-ptc-mode',
    toOurs(theirs, platform) {
      const { environment = 'auto', wslDistribution, compactToolCatalog, toolCompatibility, toolPreferences } = theirs
      const chosen = environment === 'powershell' ? 'pwsh' : environment
      const dialect = chosen === 'auto' && platform === 'darwin' ? 'zsh' : chosen
      const runsBash = dialect === 'bash' || (dialect === 'auto' && platform !== 'win32')
      return {
        dialect,
        bashPath: runsBash && theirs.shellExecutable !== 'auto' ? theirs.shellExecutable : undefined,
        wslDistribution,
        foregroundSeconds: theirs.foregroundSeconds ?? DEEP_PTC_FOREGROUND_SECONDS,
        sleepGuard: true,
        deepMode: true,
        compactToolCatalog,
        toolCompatibility,
        toolPreferences,
      }
    },
    note: words(
      'Its conversations need its own preset to resume, so keep it until you are done with them.',
      '它的会话需要它自己的预设才能恢复，用完这些会话之前请先保留它。',
    ),
  },
]

export function rivalChecks(profile: Profile, platform: string): Check[] {
  const isDisabled = (name: string): boolean => profile.rows.some((row) => row.name === name && row.disabled === true)
  return RIVALS.filter(({ packageName }) => profile.bundles.includes(packageName) && !isDisabled(packageName)).map(
    (rival) => {
      const theirs = settingsOf(profile, rival.packageName, rival.namespace)
      const ours = Object.entries(rival.toOurs(theirs, platform)).filter(([, value]) => (value ?? '') !== '')
      const block = stringify([{ id: ROW_ID, config: Object.fromEntries(ours) }], {
        singleQuote: true,
        lineWidth: 0,
      }).trimEnd()
      const file = join(profile.folder, PATCH_FILE)
      const steps = [
        ours.length > 0
          ? words(
              `To keep its settings, put this in ${file}:\n${block}`,
              `如需保留它的设置，请把以下内容写入 ${file}：\n${block}`,
            )
          : [],
        rival.note ?? [],
        howToRemove(rival.packageName, profile.name, platform === 'win32'),
      ].flat()
      const fix = words(steps.map(({ en }) => en).join('\n'), steps.map(({ zh }) => zh).join('\n'))
      return rival.takesOver?.(theirs, platform)
        ? fail(
            'rival',
            words(
              `${rival.packageName} also provides the bash tool, and only one plugin can.`,
              `${rival.packageName} 也提供 bash 工具，而只能由一个插件提供。`,
            ),
            fix,
          )
        : warn(
            'rival',
            words(
              `${rival.packageName} is another shell plugin in this profile.`,
              `此 profile 中还有另一个 shell 插件：${rival.packageName}。`,
            ),
            fix,
          )
    },
  )
}
