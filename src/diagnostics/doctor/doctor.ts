import type { Machine } from '../../base/machine.ts'
import type { Check } from '../../shared/checks.ts'
import { fail, warn, words } from './check.ts'
import { inspectHooks } from './hook-check.ts'
import { installChecks } from './install-checks.ts'
import type { Profile } from './profiles.ts'
import { rivalChecks } from './rivals.ts'
import type { ShellChecks } from './shell-checks.ts'

/** Everything that can be checked without a running DSH. It changes nothing. */
export async function examine(shells: ShellChecks, profile: Profile): Promise<Check[]> {
  const { machine } = shells
  const { dialect } = shells.settings.current
  const usesHostTool = dialect === 'host' || dialect === 'pwsh'
  return [
    ...installChecks(machine, profile),
    ...rivalChecks(profile, machine.platform),
    ...(machine.isWindows && !usesHostTool ? await hookChecks(machine, profile) : []),
    ...(await shells.all()),
  ]
}

async function hookChecks(machine: Machine, profile: Profile): Promise<Check[]> {
  const { silenced, unread } = await inspectHooks(machine, profile)
  return [
    ...silenced.map(({ file, matcher }) =>
      fail(
        'hooks',
        words(
          `A hook in ${file} matches "${matcher}", so it does not run for bash.`,
          `${file} 中有一个钩子匹配 "${matcher}"，因此不会对 bash 生效。`,
        ),
        words(
          `Change its matcher to "${matcher}|bash", and make sure that it understands bash commands.`,
          `请把它的 matcher 改为 "${matcher}|bash"，并确认它能处理 bash 命令。`,
        ),
      ),
    ),
    ...unread.map((path) =>
      warn(
        'hooks',
        words(`The hooks in ${path} could not be read from here.`, `从这里无法读取 ${path} 中的钩子。`),
        words(
          'Make sure that every matcher for pwsh also matches bash, or ask the running DSH with --url.',
          '请确认每个匹配 pwsh 的 matcher 也匹配 bash，或用 --url 询问正在运行的 DSH。',
        ),
      ),
    ),
  ]
}
