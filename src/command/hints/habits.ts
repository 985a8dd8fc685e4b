// What models bring along from PowerShell, cmd and Linux.
import type { SyntaxNode } from 'unbash'
import { nodesOf } from '../analysis.ts'
import type { SimpleCall } from '../pass.ts'
import type { Ended, Hint } from './hint.ts'
import { allCalls, argumentsOf, assignedIn, calling, variableIn } from './reading.ts'

/** As bash, ash and zsh say it in English. Other evidence leaves out the words of bash and GNU's tools, which are translated. */
const NOT_FOUND = /: ([^\s:]{1,80}): (?:command )?not found$|command not found: (\S{1,80})$/m
const CMDLET =
  /\b(?:Get|Set|New|Remove|Copy|Move|Rename|Test|Select|Where|ForEach|Sort|Measure|Format|Write|Out|Add|Clear|Start|Stop|Invoke|Join|Split|Resolve|Push|Pop|Expand|Compress|Import|Export|ConvertTo|ConvertFrom|Tee)-[A-Z][A-Za-z]{1,40}\b/

const CMDLETS = table({
  'get-childitem gci': 'ls or find',
  'get-content': 'cat, head or tail',
  'set-content out-file': '> file',
  'add-content': '>> file',
  'out-null': '>/dev/null',
  'select-string sls': 'grep',
  'select-object': 'head, tail or cut',
  'where-object': 'grep or awk',
  'measure-object': 'wc',
  'sort-object': 'sort',
  'remove-item': 'rm',
  'copy-item': 'cp',
  'move-item rename-item': 'mv',
  'new-item': 'mkdir -p or touch',
  'test-path': 'test -e',
  'set-location': 'cd',
  'get-location': 'pwd',
  'get-command': 'command -v',
  'write-host write-output': 'echo',
  'start-sleep': 'sleep',
  'invoke-webrequest invoke-restmethod iwr irm': 'curl',
})
const CMD_COMMANDS = table({
  'del erase': '`rm`',
  rd: '`rm -r`',
  md: '`mkdir -p`',
  copy: '`cp`',
  'move ren': '`mv`',
  dir: '`ls`',
  chdir: '`cd`',
  call: "the program's name alone",
  rem: '`#`',
  cls: 'nothing in its place',
  mklink: '`cmd /c mklink …`',
})
const LINUX_PROGRAMS = table({
  'lsof ss fuser': '`netstat -ano` gives the process of a port, for `taskkill /F /T /PID <id>`',
  'pgrep pkill killall': 'end a job with job_kill, or a process from `tasklist` with `taskkill /F /T /PID <id>`',
  file: "`grep -c $'\\r' FILE` counts CRLFs, and `xxd FILE | head` shows a BOM or the encoding",
  column: 'use `awk` with `printf`',
  tree: 'use `find . | sort`',
  jq: 'use `node -p` or `python -c`',
  zgrep: 'use `zcat FILE | grep`',
  ed: 'use `sed -i`, or the edit tool',
  perl: 'use `sed -E`, `awk` or Python',
  curl: 'use `wget -qO- URL`',
  make: "read the Makefile, and run its recipe's commands",
  sudo: 'run the command without it',
  'apt apt-get yum dnf brew': 'programs are installed with `winget`',
  'open xdg-open': 'write `cmd /c start "" <file>`',
})

const CMD_VARIABLE = /^"?%([A-Za-z_]\w{2,60})%/

const isOnWindows = ({ windows }: Ended): boolean => windows !== undefined
/** MSYS2 and Cygwin number processes apart from Windows, and keep one byte of an exit code. */
const isEmulated = ({ windows }: Ended): boolean => windows === 'msys' || windows === 'cygwin'
const runsCmd = calling(/^cmd$|\.(?:bat|cmd)$/)

export const HABITS: readonly Hint[] = [
  // These come first, since what the shell made of the text explains the errors further down.
  {
    call: powerShellVariableIn,
    advice: ({ call }) =>
      `the shell expanded \`$${call && powerShellVariableIn(call)}\` before PowerShell saw it: put PowerShell's text in single quotes`,
  },
  {
    node: (node) => node.type === 'Redirect' && /^\$null$/i.test(node.target?.text ?? ''),
    output: /\$null: |can't create : |no such file or directory: $/im,
    advice: "`$null` is PowerShell's: write `/dev/null`, as in `2>/dev/null`",
  },
  {
    when: ({ analysis }) => !assignedIn(analysis).has('env'),
    node: (node, { text }) => isEnvPrefix(node, text),
    advice: ({ analysis: { nodes, text } }) => {
      const name = /^:(\w+)/.exec(text.slice(nodes.find((node) => isEnvPrefix(node, text))?.end))?.[1]
      return `\`$env:\` is PowerShell's: read \`$${name}\`, and set it with \`export ${name}=value\``
    },
  },
  {
    call: ({ name, args }) => /^\$\w+ ?=/.test(`${name.text} ${args[0]?.text}`),
    output: /\d: =[^\n]{0,200}: |not found: =/,
    advice: 'assign with `name=value`: no `$`, and no spaces around the `=`',
  },
  {
    output: /(?<!flock): : Permission denied$/m,
    advice: "that command's name is empty: the variable or the `$(…)` in its place gave nothing",
  },
  {
    output: NOT_FOUND,
    advice: ({ match: [, name, zshName] }, ended) => adviceForMissing(name ?? zshName ?? '', ended),
  },
  {
    when: ({ exitCode }) => exitCode === 127,
    output: /^\S{1,80}: [^\n:]{0,20}\d: ([^\s:]{1,80}): [^\n:]{1,60}$/m,
    advice: ({ match: [, name = ''] }, ended) => adviceForMissing(name, ended),
  },
  {
    // The parser has nothing to say of such a text.
    when: ({ analysis }) => analysis.unread === 'syntax-error' && CMDLET.test(analysis.text),
    output: /^bash: (?:eval|-c): |^ash: [^\n]{0,30}syntax error|^\(eval\):\d+: parse error/m,
    advice: (_evidence, ended) => `this looks like PowerShell: write it for this shell${orPowerShell(ended)}`,
  },
  {
    call: calling(/^(?:ls|rm|cp|mv|mkdir|cat)$/, /^-(?:Recurse|Force|ErrorAction|Path)$/),
    advice: "those are PowerShell's parameters: write `rm -rf`, `cp -r`, `mkdir -p` or `ls -aR`",
  },
  {
    call: (call) => call.program === 'cd' && call.args.length > 1 && /^\/d$/i.test(argumentsOf(call)[0] ?? ''),
    advice: "`/d` is cmd's: `cd` alone changes the drive too, as in `cd D:/x`",
  },
  {
    call: calling(/^timeout$/, /^\/t$/i),
    output: /^timeout: /m,
    advice: 'this `timeout` limits a command: pause with `sleep`',
  },
  {
    call: calling(/^dir$/, /^\/[sb]$/i),
    output: /^dir: /m,
    advice: "those switches are cmd's: write `ls`, or `find .` for `dir /s /b`",
  },
  {
    when: ({ analysis }) => !allCalls(analysis).some(runsCmd),
    call: (call, _analysis, { stdout, stderr }) => {
      const name = cmdVariableIn(call)
      return name && call.node.redirects.length === 0 && (stdout + stderr).includes(`%${name}%`)
    },
    advice: ({ call }) => {
      const name = call && cmdVariableIn(call)
      return `\`%${name}%\` is cmd's: write \`"$${name}"\``
    },
  },
  {
    call: ({ name }) => CMD_VARIABLE.test(name.text),
    advice: '`%NAME%` is cmd\'s: write `"$NAME"`',
  },
  {
    when: isOnWindows,
    output: /(?:^|[\s'/])([\w.-]{0,40}env[\w.-]{0,20})\/bin\/(activate|python|pip)[\d.]{0,5}'?: /m,
    advice: ({ match: [, folder, name] }, { analysis }) =>
      analysis.text.includes('/Scripts/')
        ? undefined
        : `on Windows a virtual environment has \`Scripts\`, not \`bin\`: \`${folder}/Scripts/${name}\``,
  },
  {
    call: ({ name, program, args }) =>
      /[\\/]activate\.(?:ps1|bat)["']?$/i.test((program === '.' || program === 'source' ? args[0] : name)?.text ?? ''),
    advice: 'that script is for another shell: write `. .venv/Scripts/activate`',
  },
  {
    output: /^(\.\/[\w./-]{1,80}\.ps1): [^\n:]{0,20}\d: /m,
    advice: ({ match: [, file] }) =>
      `the shell read that file as its own script: write \`powershell -NoProfile -File ${file}\``,
  },
  {
    when: (ended) => isEmulated(ended) && ended.analysis.nodes.some((node) => variableIn(node) === '!'),
    call: (call) => call.program === 'taskkill' && /[/-]pid "?\$/i.test(argumentsOf(call).join(' ')),
    advice: "`$!` is the shell's own number for a process, which taskkill does not know: write `kill $!`",
  },
  {
    when: (ended) => isEmulated(ended) && !ended.analysis.nodes.some((node) => variableIn(node) === '!'),
    output: /kill: \((\d{1,10})\) - /,
    advice: ({ match: [, pid] }) =>
      `if ${pid} is from netstat or tasklist, it is Windows' number, which \`kill\` does not know: write \`taskkill /F /T /PID ${pid}\``,
  },
  {
    when: (ended) => isOnWindows(ended) && !assignedIn(ended.analysis).has('PYTHONUTF8'),
    output: /^(?:E +)?Unicode(?:De|En)codeError: '(?:gbk|charmap|cp\d{3,4})' codec/m,
    advice:
      "Python on Windows reads and writes text in the code page: put `PYTHONUTF8=1` before the command, or pass `encoding='utf-8'`",
  },
  {
    // Where the command replaces PYTHONPATH, our start-up file for Python may be lost.
    when: (ended) =>
      isOnWindows(ended) &&
      assignedIn(ended.analysis).has('PYTHONPATH') &&
      !assignedIn(ended.analysis).has('PYTHONIOENCODING'),
    output: /^(?=[^]*\bstd(?:out|err)\b)[^]*?AssertionError: [^\n]{0,300}[^\n -~]/,
    advice:
      "if that text is garbled and came from a child Python, the cause is this shell's PYTHONIOENCODING: put `PYTHONIOENCODING=` before the command",
  },
  {
    when: (ended) => isOnWindows(ended) && ended.exitCode === 9009 % 256,
    call: runsCmd,
    advice:
      "the shell keeps only the last byte of an exit code, so 49 is probably 9009: cmd's code for a program that was not found",
  },
  {
    when: (ended) =>
      isEmulated(ended) &&
      ended.exitCode === 127 &&
      !(ended.stdout + ended.stderr).trim() &&
      !ended.analysis.redirects.some(({ operator, descriptor }) => descriptor || operator.startsWith('&')) &&
      !allCalls(ended.analysis).some(calling(/^exit$/)),
    advice: 'exit code 127 with no message usually means that a Windows program crashed, or lacks a DLL',
  },
]

/** `_` or `env:`, where the shell expands it inside the text for PowerShell. */
function powerShellVariableIn(call: SimpleCall): string | undefined {
  if (!calling(/^(?:powershell|pwsh)$/)(call)) return undefined
  const names = new Set(call.args.flatMap((word) => nodesOf(word).map(variableIn)))
  return names.has('_') ? '_' : names.has('env') ? 'env:' : undefined
}

function isEnvPrefix(node: SyntaxNode, text: string): boolean {
  return node.type === 'SimpleExpansion' && /^\$env:[A-Za-z_]/i.test(text.slice(node.pos, node.pos + 6))
}

/** Other programs have their own uses for a percent sign. */
function cmdVariableIn({ program = '', args }: SimpleCall): string | undefined {
  if (!/^(?:cd|ls|cat|echo|cp|mv|rm|mkdir|node|python3?)$/.test(program)) return undefined
  return args.map(({ text }) => CMD_VARIABLE.exec(text)?.[1]).find(Boolean)
}

function adviceForMissing(name: string, ended: Ended): string | undefined {
  const key = name.toLowerCase()
  if (/^\$'(?:\w*)\\r'$/.test(name))
    return "that script has CRLF line ends: remove them with `sed -i 's/\\r$//' <file>`"
  const isCalled = (call: SimpleCall): boolean =>
    call.name.text === name || call.launchers.some((launcher) => launcher.name === name)
  if (!/^[\w.-]+$/.test(name) || !allCalls(ended.analysis).some(isCalled)) return undefined
  if (CMDLETS.has(key)) return `\`${name}\` is PowerShell's: use ${CMDLETS.get(key)}${orPowerShell(ended)}`
  if (CMDLET.test(name)) return `\`${name}\` is PowerShell's: use this shell's own tools${orPowerShell(ended)}`
  if (CMD_COMMANDS.has(key)) return `\`${name}\` is cmd's: write ${CMD_COMMANDS.get(key)}`
  if (isOnWindows(ended) && LINUX_PROGRAMS.has(key)) return `there is no \`${name}\` here: ${LINUX_PROGRAMS.get(key)}`
  if (key.endsWith('.ps1')) return `write \`powershell -NoProfile -File ./${name}\``
  if (/^\w.*\.(?:bat|cmd|sh)$|^(?:gradlew|mvnw)$/.test(key))
    return `the current folder is not searched for programs: if the file is there, write \`./${name}\``
  return undefined
}

function orPowerShell({ hasPwsh, windows }: Ended): string {
  if (hasPwsh) return ', or the `pwsh` tool'
  return windows ? ", or `powershell -NoProfile -Command '…'`" : ''
}

/** Each key is a list of names. */
function table(rows: Record<string, string>): Map<string, string> {
  return new Map(Object.entries(rows).flatMap(([names, advice]) => names.split(' ').map((name) => [name, advice])))
}
