// What fails only in a sandbox.
import { FULL_ACCESS } from '../../shared/modes.ts'
import type { Analysis, SimpleCall } from '../pass.ts'
import type { Ended, Hint } from './hint.ts'
import { allCalls, argumentsOf, assignedIn, calling, isInSubstitution, isPrinter, withSubcommand } from './reading.ts'

const ASK = `repeat the command with sandbox_permissions "${FULL_ACCESS}" and a justification, or ask the user for Full access`
const NO_MSYS = `this is the sandbox: Git's own sh and ssh cannot start in it, and hooks, credential helpers, submodules, local remotes and editors with arguments need them. Do not skip the hook or the check: ${ASK}`
const OWN_TEMP =
  'in the sandbox each new shell gets an empty /tmp of its own, which other calls and the file tools do not see'

/** Node reports a folder that it may not make with its parents as missing. */
const REFUSED =
  /ENOENT: no such file or directory, mkdir|EROFS|EPERM|EACCES|read-only file system|permission denied|access is denied|operation not permitted|拒绝访问|只读文件系统/i
/** By a part of its path, each cache that a variable can move. */
const CACHES: [RegExp, string][] = [
  [/[\\/](?:\.npm|npm-cache)\b/, 'npm_config_cache'],
  [/[\\/]pnpm[\\/]+store\b/, 'npm_config_store_dir'],
  [/[\\/]\.?yarn[\\/]+(?:cache|berry)|\.cache\/yarn\b/i, 'YARN_CACHE_FOLDER'],
  [/\.cache\/uv\b|[\\/]uv[\\/]+cache\b/, 'UV_CACHE_DIR'],
  [/[\\/]go-build\b/, 'GOCACHE'],
  [/[\\/]go[\\/]+pkg\b/, 'GOMODCACHE'],
  [/[\\/]\.cargo[\\/]/, 'CARGO_HOME'],
  [/[\\/]\.gradle[\\/]/, 'GRADLE_USER_HOME'],
  [/[\\/]\.nuget[\\/]/, 'NUGET_PACKAGES'],
  [/\/\.cache\/(?:pip|pypoetry|pre-commit|node|deno|composer|ms-playwright|huggingface|torch)\b/, 'XDG_CACHE_HOME'],
]
const READS_ITS_ARGUMENT = /^(?:python[\d.]*|node|bash|sh|source|\.|cd|ls|wc|stat|test|\[)$/

const isConfined = ({ confinedTo }: Ended): boolean => confinedTo !== undefined
const isConfinedOnWindows = (ended: Ended): boolean => isConfined(ended) && ended.windows !== undefined

export const SANDBOX: readonly Hint[] = [
  {
    when: isConfinedOnWindows,
    output: /\bspawn(?:Sync)?\b[^\n]{0,300} EPERM\b/,
    advice: `this is the sandbox, in any shell: a confined Node cannot read a child process through a pipe. If it is needed, ${ASK}`,
  },
  {
    when: isConfinedOnWindows,
    output:
      /(?:couldn't create signal pipe|CreateFileMapping [^\n]{0,100}), Win32 error 5\b|Nt(?:SetInformationToken|CreateDirectoryObject)[^\n]{0,200}0xC0000022/,
    advice: NO_MSYS,
  },
  {
    // These are shell scripts, so they fail whether or not their errors are shown.
    when: isConfinedOnWindows,
    call: (call) => /^git (?:submodule|subtree|filter-branch|mergetool)\b/.test(withSubcommand(call)),
    advice: NO_MSYS,
  },
  {
    when: (ended) => isConfinedOnWindows(ended) && ended.exitCode !== 0 && !(ended.stdout + ended.stderr).trim(),
    call: (call) => /^git (?:commit|push|pull|fetch|clone|merge|rebase)\b/.test(withSubcommand(call)),
    advice: "git's errors were hidden. Run it with them shown: hooks, ssh and HTTPS fail in this sandbox",
  },
  {
    when: isConfinedOnWindows,
    output: /\bSEC_E_NO_CREDENTIALS\b/,
    advice: (_evidence, { analysis }) => noSchannel(analysis),
  },
  {
    // With -s, its code for a failed handshake is all that curl gives.
    when: (ended) => isConfinedOnWindows(ended) && ended.exitCode === 35,
    call: calling(/^curl$/, /^https:/),
    advice: ({ analysis }) => noSchannel(analysis),
  },
  {
    when: (ended) => isConfinedOnWindows(ended) && namesIgnoredEditor(ended.analysis),
    call: (call) => /^git (?:commit|rebase|merge|tag|revert|cherry-pick)\b/.test(withSubcommand(call)),
    advice:
      'in the sandbox git opens only an editor named by `GIT_EDITOR=…` or `git -c core.editor=…`, and took its text as it was',
  },
  {
    when: isConfined,
    output: new RegExp(`^.*(?:${REFUSED.source}).*$`, 'im'),
    advice: ({ match: [first = ''] }, ended) => adviceForDenial(first, ended),
  },
  {
    when: ({ wasInTemp }) => wasInTemp,
    call: (call, analysis, ended) => lostFileOf(call, analysis, ended),
    advice: ({ call, analysis }, ended) =>
      `${call && lostFileOf(call, analysis, ended)} is not there: ${OWN_TEMP}. Keep such files in the workspace`,
  },
  {
    when: ({ wasInTemp }) => wasInTemp,
    output: /(?:^|[\s'"‘])(\/tmp\/[^\s'"’:]{1,200})/m,
    advice: (_evidence, { stdout, stderr, wasInTemp }) => {
      const lines = `${stdout}\n${stderr}`
        .split('\n')
        .filter((line) => /No such file|ENOENT|Cannot find|没有那个文件/i.test(line))
      const path = lines
        .flatMap((line) => line.match(/(?<![\w/.])\/tmp\/[^\s'"’:]+/g) ?? [])
        .find((each) => wasInTemp?.(each))
      return path && `${path} is not there: ${OWN_TEMP}. Keep such files in the workspace`
    },
  },
]

/** Windows' sandbox ends every child with the shell. */
export const LOST_CHILDREN: readonly Hint[] = [
  {
    when: (ended) => isConfinedOnWindows(ended) && ended.isFresh && ended.exitCode !== null,
    node: (node, analysis) =>
      node.type === 'Statement' &&
      node.background &&
      !isInSubstitution(node, analysis) &&
      !analysis.calls.some((call) => call.node.pos > node.pos && endsJob(call)) &&
      !analysis.inner.some((code) => code.analysis.origin === 'trap' && code.analysis.calls.some(endsJob)),
    call: (call) =>
      calling(/^cmd$/, /^start\b/i)(call) ||
      calling(/^(?:powershell|pwsh)$/, /\bStart-Process\b(?![^]*-Wait)/i)(call) ||
      withSubcommand(call).startsWith('pm2 start'),
    advice:
      'in the sandbox, what a command leaves running ends with its shell, so it is gone. Start a server as a command of its own, without `&`, with wait_for or run_in_background',
  },
]

/** `kill -0` only asks whether it is alive. */
function endsJob(call: SimpleCall): boolean {
  return calling(/^(?:wait|kill|taskkill)$/)(call) && !calling(/^kill$/, /^-?0$/)(call)
}

/** The paths under /tmp that a command names. */
export function tempPathsIn(analysis: Analysis): string[] {
  return analysis.nodes.flatMap((node) =>
    node.type === 'Word' && /^\/tmp\/[^$`*?]+$/.test(node.value) ? node.value : [],
  )
}

/** A file that the call reads, and that nothing earlier in the command can have made. */
function lostFileOf(call: SimpleCall, { text }: Analysis, { wasInTemp }: Ended): string | undefined {
  const inputs = call.node.redirects.flatMap((each) => (each.operator === '<' && each.target?.value) || [])
  const operands = argumentsOf(call).filter((word, index, all) => word[0] !== '-' && all[index - 1] !== '-o')
  const read = isPrinter(call) ? operands : READS_ITS_ARGUMENT.test(call.program ?? '') ? operands.slice(0, 1) : []
  const before = text.slice(0, call.node.pos)
  return [...inputs, ...read].find((path) => path.startsWith('/tmp/') && !before.includes('/tmp') && wasInTemp?.(path))
}

function noSchannel(analysis: Analysis): string {
  const other = allCalls(analysis).some(calling(/^git$/))
    ? 'Write `git -c http.sslBackend=openssl …`'
    : "Use Node's or Python's HTTPS, or `git -c http.sslBackend=openssl …`"
  return `this is the sandbox: Windows' own TLS does not work in it. ${other}. If that fails too, ${ASK}`
}

function namesIgnoredEditor(analysis: Analysis): boolean {
  const harmless = /^(?:(?:EDITOR|VISUAL)=)?(?:true|:|cat)$/
  const assigned = assignedIn(analysis)
  if (assigned.has('GIT_EDITOR')) return false
  return (
    analysis.nodes.some(
      (node) => node.type === 'Assignment' && /^(?:EDITOR|VISUAL)$/.test(node.name) && !harmless.test(node.text),
    ) ||
    analysis.calls.some(
      (call) => withSubcommand(call) === 'git config core.editor' && !harmless.test(argumentsOf(call).at(-1) ?? ''),
    )
  )
}

function adviceForDenial(first: string, { stdout, stderr, confinedTo, isDenied }: Ended): string | undefined {
  const lines = `${stdout}\n${stderr}`.split('\n')
  // Cargo and others name the path a few lines above the cause.
  const near = lines.filter((_, index) => lines.slice(index, index + 4).some((line) => REFUSED.test(line))).join('\n')
  const [, variable] = CACHES.find(([path]) => path.test(near)) ?? []
  const isInstall = /(?:site|dist)-packages'|\/\.local\b[^\n]*'$/m.test(near) || /Could not install packages/.test(near)
  const isCertain = /EROFS|read-only file system|只读文件系统|EPERM: operation not permitted, (?:mkdir|open)/i.test(
    first,
  )
  if (confinedTo === 'read-only')
    return !isDenied && (variable || isInstall || isCertain)
      ? `this is the sandbox, which is read-only. If the write is needed, ask for wider rights`
      : undefined
  const cause = 'this is the sandbox, which allows writes only to the workspace and the temp folder'
  if (isInstall) return `${cause}. Install into the workspace, after \`python -m venv .venv\`, or ${ASK}`
  if (variable)
    return `${cause}. Move the cache with \`export ${variable}="$TMPDIR/cache"\` in the same call, or ${ASK}`
  return isCertain && !isDenied ? `${cause}. Write there, or ${ASK}` : undefined
}
