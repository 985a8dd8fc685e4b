// What models bring along from PowerShell, cmd and Linux.
import type { Failure, Hint } from './hint.ts'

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
  sudo: 'run the command without it',
  'apt apt-get yum dnf brew': 'programs are installed with `winget`',
  'open xdg-open': 'write `cmd /c start "" <file>`',
})

const isOnWindows = (failure: Failure): boolean => failure.isOnWindows

export const HABITS: readonly Hint[] = [
  // These come first, since what the shell made of the text explains the errors further down.
  {
    command: /\b(?:powershell|pwsh)(?:\.exe)? [^"'\n]{0,100}"(?:[^"\\$]|\\.|\$(?!_|env:)){0,500}\$(_|env:)/i,
    advice: ([, name]) =>
      `the shell expanded \`$${name}\` before PowerShell saw it: put PowerShell's text in single quotes`,
  },
  {
    command: />\s?\$null\b/i,
    output: /\$null: |can't create : |no such file or directory: $/im,
    advice: "`$null` is PowerShell's: write `/dev/null`, as in `2>/dev/null`",
  },
  {
    command: /\$env:\w/i,
    output: /[\s'"‘]:([A-Za-z_]\w{0,60})/,
    advice: ([, name = ''], { command }) =>
      command.includes(`:${name}`)
        ? `\`$env:\` is PowerShell's: read \`$${name}\`, and set it with \`export ${name}=value\``
        : undefined,
  },
  {
    command: /(?:^|[\s;])\$\w{1,60} ?=/,
    output: /\d: =[^\n]{0,200}: |not found: =/,
    advice: 'assign with `name=value`: no `$`, and no spaces around the `=`',
  },
  { output: NOT_FOUND, advice: ([, name, zshName], failure) => adviceForMissing(name ?? zshName ?? '', failure) },
  {
    when: ({ exitCode }) => exitCode === 127,
    output: /^\S{1,80}: [^\n:]{0,20}\d: ([^\s:]{1,80}): [^\n:]{1,60}$/m,
    advice: ([, name = ''], failure) => adviceForMissing(name, failure),
  },
  {
    command: CMDLET,
    output: /^bash: (?:eval|-c): |^ash: [^\n]{0,30}syntax error|^\(eval\):\d+: parse error/m,
    advice: (_match, failure) => `this looks like PowerShell: write it for this shell${orPowerShell(failure)}`,
  },
  {
    command: /\b(?:ls|rm|cp|mv|mkdir|cat) [^\n;|&]{0,200}-(?:Recurse|Force|ErrorAction|Path)\b/,
    output: /^(?:ls|rm|cp|mv|mkdir|cat): [^\n]{1,40}(?: -- |option)/m,
    advice: "those are PowerShell's parameters: write `rm -rf`, `cp -r`, `mkdir -p` or `ls -aR`",
  },
  {
    command: /\bcd \/d \S/i,
    output: /\bcd:/,
    advice: "`/d` is cmd's: `cd` alone changes the drive too, as in `cd D:/x`",
  },
  {
    command: /\btimeout \/t /i,
    output: /^timeout: /m,
    advice: 'this `timeout` limits a command: pause with `sleep`',
  },
  {
    command: /\bdir (?:\S{1,200} )?\/[sb]\b/i,
    output: /^dir: /m,
    advice: "those switches are cmd's: write `ls`, or `find .` for `dir /s /b`",
  },
  {
    output: /%([A-Za-z_]\w{2,60})%/,
    advice: ([text = '', name = ''], { command }) =>
      command.includes(text) && !/\bcmd\b|\.(?:bat|cmd)\b|\blike\b/i.test(command)
        ? `\`${text}\` is cmd's: write \`"$${name}"\``
        : undefined,
  },
  {
    command: /(?:^|[;&|] ?)%\w{3,60}%/m,
    output: /\bfg: /,
    advice: '`%NAME%` is cmd\'s: write `"$NAME"`',
  },
  {
    when: isOnWindows,
    output: /(?:^|[\s'/])([\w.-]{0,40}env[\w.-]{0,20})\/bin\/(activate|python|pip)[\d.]{0,5}'?: /m,
    advice: ([, folder, name]) =>
      `on Windows a virtual environment has \`Scripts\`, not \`bin\`: \`${folder}/Scripts/${name}\``,
  },
  {
    command: /[\\/]activate\.(?:ps1|bat)\b/i,
    output: /activate\.(?:ps1|bat)/i,
    advice: 'that script is for another shell: write `. .venv/Scripts/activate`',
  },
  {
    output: /^(\.\/[\w./-]{1,80}\.ps1): [^\n:]{0,20}\d: /m,
    advice: ([, file]) => `the shell read that file as its own script: write \`powershell -NoProfile -File ${file}\``,
  },
  {
    when: ({ hasOwnPids = false, command }) => hasOwnPids && command.includes('$!'),
    command: /\btaskkill\b[^\n;|&]{0,60}[/-]pid "?\$/i,
    advice: "`$!` is the shell's own number for a process, which taskkill does not know: write `kill $!`",
  },
  {
    when: ({ hasOwnPids = false, isOnWindows }) => hasOwnPids && isOnWindows,
    output: /kill: \((\d{1,10})\) - /,
    advice: ([, pid]) =>
      `if ${pid} is from netstat or tasklist, it is Windows' number, which \`kill\` does not know: write \`taskkill /F /T /PID ${pid}\``,
  },
  {
    when: ({ isOnWindows, command }) => isOnWindows && !command.includes('PYTHONUTF8=1'),
    output: /^Unicode(?:De|En)codeError: '(?:gbk|charmap|cp\d{3,4})' codec/m,
    advice:
      "Python on Windows reads and writes text in the code page: put `PYTHONUTF8=1` before the command, or pass `encoding='utf-8'`",
  },
  {
    when: ({ isOnWindows, exitCode }) => isOnWindows && exitCode === 9009 % 256,
    command: /\bcmd\b|\.(?:bat|cmd)\b/i,
    advice:
      "the shell keeps only the last byte of an exit code, so 49 is probably 9009: cmd's code for a program that was not found",
  },
  {
    when: ({ isOnWindows, hasOwnPids = false, exitCode, output }) =>
      isOnWindows && hasOwnPids && exitCode === 127 && !output.trim(),
    command: /^(?![^]*(?:\bexit 127|2>|&>))/,
    advice: 'exit code 127 with no message usually means that a Windows program crashed, or lacks a DLL',
  },
]

function adviceForMissing(name: string, failure: Failure): string | undefined {
  const key = name.toLowerCase()
  if (/^\$'(?:\w*)\\r'$/.test(name))
    return "that script has CRLF line ends: remove them with `sed -i 's/\\r$//' <file>`"
  if (!/^[\w.-]+$/.test(name) || !failure.command.includes(name)) return undefined
  if (CMDLETS.has(key)) return `\`${name}\` is PowerShell's: use ${CMDLETS.get(key)}${orPowerShell(failure)}`
  if (CMDLET.test(name)) return `\`${name}\` is PowerShell's: use this shell's own tools${orPowerShell(failure)}`
  if (CMD_COMMANDS.has(key)) return `\`${name}\` is cmd's: write ${CMD_COMMANDS.get(key)}`
  if (failure.isOnWindows && LINUX_PROGRAMS.has(key)) return `there is no \`${name}\` here: ${LINUX_PROGRAMS.get(key)}`
  if (key.endsWith('.ps1')) return `write \`powershell -NoProfile -File ./${name}\``
  if (/^\w.*\.(?:bat|cmd|sh)$|^(?:gradlew|mvnw)$/.test(key))
    return `the current folder is not searched for programs: if the file is there, write \`./${name}\``
  return undefined
}

function orPowerShell({ hasPwsh, isOnWindows }: Failure): string {
  if (hasPwsh) return ', or the `pwsh` tool'
  return isOnWindows ? ", or `powershell -NoProfile -Command '…'`" : ''
}

/** Each key is a list of names. */
function table(rows: Record<string, string>): Map<string, string> {
  return new Map(Object.entries(rows).flatMap(([names, advice]) => names.split(' ').map((name) => [name, advice])))
}
