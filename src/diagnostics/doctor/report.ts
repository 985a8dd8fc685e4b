// Checks as text, for a terminal and for a bug report.
import { release, userInfo } from 'node:os'
import { dirname, join } from 'node:path'
import type { Machine } from '../../base/machine.ts'
import { pluginVersion } from '../../base/version.ts'
import { DETAIL_NAMES, summaryOf, type Check, type ChecksRun } from '../../shared/checks.ts'
import { PACKAGE_NAME } from '../../shared/names.ts'
import type { Language, Words } from '../../shared/words.ts'
import { words } from './check.ts'

const INDENT = ' '.repeat(6)
const DSH_PACKAGE = '@deepseek-ai/dsh'
/** A login profile's error can quote any of its lines, such as one that exports a key. */
const PROFILE_MESSAGE = words(
  'The login profile left a message in the diagnostic log.',
  '登录配置在诊断日志中留下了一条消息。',
)

/** The commands that passed in one shell and mode share a line. */
export function checkLines(checks: Check[], language: Language): string[] {
  const isPassedIn = (subject: Words) => (check: Check) => check.status === 'ok' && check.subject?.en === subject.en
  return checks.flatMap((check) => {
    const { status, subject, message, detail, fix } = check
    const passed = subject && status === 'ok' ? checks.filter(isPassedIn(subject)) : undefined
    if (passed && passed[0] !== check) return []
    const text = passed?.map(({ id }) => id).join(', ') ?? message[language]
    const details = (['command', 'expected', 'got'] as const).flatMap((name) =>
      detail ? `${DETAIL_NAMES[name][language]}: ${detail[name].replaceAll('\n', '\n  ')}` : [],
    )
    return [
      `${(status === 'fail' ? 'FAIL' : status).padEnd(INDENT.length)}${subject ? `${subject[language]}: ` : ''}${text}`,
      ...[...details, fix?.[language] ?? []]
        .flat()
        .flatMap((each) => each.split('\n').map((line) => `${INDENT}${line}`)),
    ]
  })
}

/** Versions and results, with the user's name and home folder taken out. */
export function writeReport(run: Pick<ChecksRun, 'state' | 'checks'>, machine: Machine): Words {
  const versions = `${PACKAGE_NAME} ${pluginVersion()}, DSH ${dshVersion(machine) ?? '?'}, ${machine.platform} ${release()} ${process.arch}, Node ${process.versions.node}`
  const checks = run.checks.map((check) =>
    check.id === 'login-profile' ? { ...check, message: PROFILE_MESSAGE } : check,
  )
  const write = (language: Language): string =>
    withoutUser([versions, ...checkLines(checks, language), summaryOf(run, language)].join('\n'), machine)
  return words(write('en'), write('zh'))
}

/** A shell spells the home folder in its own way, and Windows may shorten the name in it. */
export function withoutUser(text: string, machine: Machine): string {
  const escaped = (literal: string): string => literal.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&')
  const [drive, ...folders] = machine.home.split(/[\\/]+/)
  const letter = drive && escaped(drive.replace(':', ''))
  const start = letter ? `(?:${letter}:|(?:/cygdrive|/mnt)?/${letter})` : ''
  const home = start + folders.flatMap((folder) => (folder ? `[\\\\/]+${escaped(folder)}` : [])).join('')
  let result = folders.some(Boolean) ? text.replace(new RegExp(`${home}(?![\\w-])`, 'giu'), '~') : text
  for (const name of new Set([folders.at(-1), machine.variable('USERNAME'), machine.variable('USER'), accountName()])) {
    // A very short name is also a word, so it counts only as a folder.
    const before = (name?.length ?? 0) > 2 || /\P{ASCII}/u.test(name ?? '') ? '(?<!\\w)' : '(?<=[\\\\/])'
    if (name) result = result.replace(new RegExp(`${before}${escaped(name)}(?!\\w)`, 'giu'), '<user>')
  }
  return result.replace(/(?<=Users[\\/]+)[^\\/\s]{1,6}~\d/gi, '<user>')
}

function accountName(): string | undefined {
  try {
    return userInfo().username
  } catch {
    // A container's user may have no name.
    return undefined
  }
}

/** DSH tells no version. Its manifest is above the running script, or linked into the profiles' folder. */
function dshVersion({ files, dshHome }: Machine): string | undefined {
  const script = files.realPath(process.argv[1] ?? '') ?? ''
  for (const folder of [dirname(dirname(script)), join(dshHome, 'profiles', 'node_modules', DSH_PACKAGE)]) {
    const manifest = files.read(join(folder, 'package.json'))?.toString() ?? ''
    if (new RegExp(`"name":\\s*"${DSH_PACKAGE}"`).test(manifest)) return /"version":\s*"(.+?)"/.exec(manifest)?.[1]
  }
  return undefined
}
