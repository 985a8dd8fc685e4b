// The self-test's commands, and what each must give. Nothing here comes from outside, and each works in a folder of its own.
import { readFile, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { setTimeout as pause } from 'node:timers/promises'
import { iconv } from '../../base/encoding.ts'
import { JOB_INPUT_TOOL, type JobInputValue } from '../../shared/job-input.ts'
import { FULL_ACCESS } from '../../shared/modes.ts'
import type { Words } from '../../shared/words.ts'
import type { CommandValue } from '../../tools/result.ts'
import { ADVICE } from './advice.ts'

export interface Conditions {
  isWindows: boolean
  isConfined: boolean
  /** What Windows' own programs write in. */
  codePage?: string
}

/** One conversation, standing in the trial's folder. */
export interface Bench {
  folder: string
  /** Calls the shell tool. */
  run(command: string, more?: object): Promise<CommandValue>
  call<Value>(tool: string, args: object): Promise<Value>
  killJob(id: string): Promise<void>
}

export interface Trial {
  id: string
  title: Words
  command: string
  /** More arguments of the call. */
  args?: object
  /** Written before it runs. */
  files?: Record<string, string>
  /** Without one of these programs it cannot run. */
  needs?: string[]
  /** Set where it needs another kind of conversation. */
  agent?: 'read-only' | 'persistent'
  /** Its output, unless `observe` is set. */
  expected: string
  observe?(value: CommandValue, bench: Bench): Promise<string> | string
  advice?: Words
}

export const WORKSPACE_NAME = '自检 工作区'
/** Beside the workspace. */
export const OUTSIDE = 'outside'

const NAMES = ['需求说明文档.md', `${'很长的中文文件名'.repeat(6)}.md`, '项目.txt', 'z.txt']
const BASH_ONLY = `for w in x 'y z' {1..2}; do [[ $w == y* ]] || printf '%s,' "$w"; done; read -r e <<< end; ((2 > 1)) && echo "$e"`
const COMMIT = 'git -c user.name=t -c user.email=t@example.com commit -q --allow-empty'
/** The user's own configuration could ask for a key to sign with, or run hooks. */
const NEW_REPOSITORY = 'export GIT_CONFIG_GLOBAL=none; git init -q'
/** Bounded, so that it ends by itself if the kill fails. */
const HEARTBEAT = 'i=0; while [ $((i += 1)) -lt 100 ]; do echo $i >> beat; echo ready; sleep 0.2; done'
const SEVERAL_BEATS_MS = 1200

/** The first shows that the shell runs at all, and the others are tried only if it passes. */
export function trialsFor({ isWindows, isConfined, codePage }: Conditions): Trial[] {
  return [...EVERYWHERE, ...(isConfined ? CONFINED : []), ...(isWindows ? onWindows(codePage) : ELSEWHERE)]
}

const EVERYWHERE: Trial[] = [
  {
    id: 'runs',
    title: { en: 'A command runs, and prints Chinese', zh: '命令能运行，并输出中文' },
    command: 'echo "你好, $((6 * 7))"',
    expected: '你好, 42',
    advice: ADVICE.start,
  },
  {
    id: 'streams',
    title: { en: 'Errors and the exit code come back', zh: '错误输出和退出码能返回' },
    command: 'echo out; echo err >&2; exit 3',
    expected: 'out\n[stderr]\nerr\n[exit code: 3]',
  },
  {
    id: 'folder',
    title: { en: 'It runs in a folder with Chinese and a space', zh: '能在名称含中文和空格的文件夹中运行' },
    command: 'parent=${PWD%/*}; echo "${parent##*/}"',
    expected: WORKSPACE_NAME,
  },
  {
    id: 'quoting',
    title: { en: 'Quotes and backslashes arrive unchanged', zh: '引号和反斜杠保持原样' },
    command: String.raw`printf '%s|' "a  b" 'c"d' "e'f" 'g\\h' '$i'`,
    expected: String.raw`a  b|c"d|e'f|g\\h|$i|`,
  },
  {
    id: 'stdin',
    title: { en: 'A command that reads input does not hang', zh: '读取输入的命令不会卡住' },
    command: 'read -r line || echo closed',
    expected: 'closed',
  },
  {
    id: 'parallel',
    title: { en: 'Parallel commands lose no output', zh: '并行命令不丢输出' },
    command: `for i in 1 2 3 4 5 6 7 8; do echo $i & done | awk '{ sum += $1 } END { print sum }'`,
    needs: ['awk'],
    expected: '36',
  },
  {
    id: 'write-inside',
    title: { en: 'A write inside the workspace is allowed', zh: '允许写入工作区' },
    command: 'echo 你好 > 说明.md',
    expected: '说明.md: "你好\\n"',
    observe: withFile('说明.md'),
    advice: ADVICE.sandbox,
  },
  {
    id: 'temp',
    title: { en: 'A temporary file can be made', zh: '能创建临时文件' },
    command: 'f=$(mktemp) && echo kept > "$f" && cat "$f" && rm "$f"',
    needs: ['mktemp', 'rm'],
    expected: 'kept',
    advice: ADVICE.sandbox,
  },
  {
    id: 'listing',
    title: { en: 'A listing has every Chinese name, also a long one', zh: '文件列表包含所有中文名，长文件名也在内' },
    command: 'ls',
    files: Object.fromEntries(NAMES.map((name) => [name, ''])),
    needs: ['ls'],
    expected: NAMES.toSorted().join('\n'),
    observe: (value) => outputOf(value).split('\n').toSorted().join('\n'),
  },
  {
    id: 'search',
    title: { en: 'grep finds Chinese text in a Chinese folder', zh: 'grep 能在中文文件夹中找到中文' },
    command: 'grep -rn 你好 .',
    files: { '文档/说明.md': '再见\n你好\n' },
    needs: ['grep'],
    expected: './文档/说明.md:2:你好',
  },
  {
    id: 'bash-syntax',
    title: {
      en: '{1..2}, [[ ]], (( )) and <<< mean what they do in bash',
      zh: '{1..2}、[[ ]]、(( )) 和 <<< 的含义与 bash 相同',
    },
    command: BASH_ONLY,
    expected: 'x,1,2,end',
  },
  {
    id: 'script',
    title: { en: 'A bash script in a file runs', zh: '能运行文件中的 bash 脚本' },
    command: 'bash 构建.sh',
    files: { '构建.sh': `${BASH_ONLY}\n` },
    needs: ['bash'],
    expected: 'x,1,2,end',
  },
  {
    id: 'crlf',
    title: { en: 'sed edits a CRLF file, and keeps its line ends', zh: 'sed 能修改 CRLF 文件，并保留换行符' },
    // With a suffix, because the sed of macOS needs one.
    command: 'sed -i.bak s/旧/新/ a.txt',
    files: { 'a.txt': '旧\r\nb\r\n' },
    needs: ['sed'],
    expected: 'a.txt: "新\\r\\nb\\r\\n"',
    observe: withFile('a.txt'),
  },
  {
    id: 'git-commit',
    title: { en: 'git commits with a Chinese message', zh: 'git 能用中文说明提交' },
    command: `${NEW_REPOSITORY} && ${COMMIT} -m 修复 && git log --format=%s`,
    needs: ['git'],
    expected: '修复',
    advice: ADVICE.git,
  },
  {
    id: 'git-editor',
    title: { en: 'git does not wait for an editor', zh: 'git 不会等待编辑器' },
    command: `${NEW_REPOSITORY} && ${COMMIT} -m first && ${COMMIT} --amend && git log --format=%s`,
    needs: ['git'],
    expected: 'first',
    advice: ADVICE.git,
  },
  {
    id: 'long-output',
    title: { en: 'Long output is cut, and kept whole in a file', zh: '过长的输出被截断，完整内容保存在文件中' },
    command: String.raw`awk 'BEGIN { for (i = 1; i <= 2000; i++) printf "%100d\n", i }'`,
    needs: ['awk'],
    expected: 'last line: 2000\nlines kept: 2000',
    async observe(value) {
      if (value.kind !== 'foreground') return outputOf(value)
      const { text, spillPath } = value.stdout
      const whole = spillPath ? await readFile(spillPath, 'utf8') : text
      return `last line: ${linesOf(text).at(-1)?.trim()}\nlines kept: ${linesOf(whole).length}`
    },
  },
  {
    id: 'persistent',
    title: { en: 'A persistent shell keeps its variables', zh: '持久 shell 能保留变量' },
    command: 'kept=保留',
    agent: 'persistent',
    expected: '保留',
    // This kind of tool gives only text.
    observe: async (_value, { run }) => linesOf(String(await run('echo "$kept"')))[0] ?? '',
  },
  {
    id: 'job-awaited',
    title: { en: 'A wait for output ends when it comes', zh: '等到指定输出后即结束等待' },
    command: 'echo 就绪; sleep 20',
    args: { wait_for: '就绪' },
    expected: 'matched, and still running',
    async observe(value, { killJob }) {
      if (value.kind !== 'promoted') return outputOf(value)
      await killJob(value.jobId)
      return value.matched ? 'matched, and still running' : value.output
    },
  },
  {
    id: 'job-typed',
    title: { en: 'A job takes typed input', zh: '后台任务能接收输入' },
    command: 'echo name:; read -r name; echo "hello $name"',
    args: { interactive: true, wait_for: 'name' },
    expected: 'hello 世界',
    async observe(value, { call }) {
      if (value.kind === 'foreground') return outputOf(value)
      const { text } = await call<JobInputValue>(JOB_INPUT_TOOL, {
        job_id: value.jobId,
        text: '世界\n',
        wait_for: 'hello.*\\n',
      })
      return linesOf(text).join('\n')
    },
  },
  {
    id: 'job-killed',
    title: { en: 'A job that is killed takes its children along', zh: '终止后台任务时，其子进程一并结束' },
    command: `(${HEARTBEAT}) & wait`,
    args: { wait_for: 'ready' },
    expected: 'the child has ended',
    async observe(value, { killJob, folder }) {
      if (value.kind === 'foreground') return outputOf(value)
      await killJob(value.jobId)
      const beats = async (): Promise<number> => (await stat(join(folder, 'beat'))).size
      const before = await beats()
      await pause(SEVERAL_BEATS_MS)
      return (await beats()) === before ? 'the child has ended' : 'the child is still writing'
    },
  },
]

const CONFINED: Trial[] = [
  {
    id: 'write-outside',
    title: { en: 'A write outside the workspace is denied', zh: '拒绝写入工作区之外' },
    command: `(echo x > ../../${OUTSIDE}/denied.txt) || echo denied`,
    expected: `denied\n../../${OUTSIDE}/denied.txt: no such file`,
    observe: withFile(`../../${OUTSIDE}/denied.txt`),
    advice: ADVICE.unprotected,
  },
  {
    id: 'read-only',
    title: { en: 'Under Read Only, a write inside is denied too', zh: '在 Read Only 下，写入工作区也被拒绝' },
    command: '(echo x > a.txt) || echo denied',
    agent: 'read-only',
    expected: 'denied\na.txt: no such file',
    observe: withFile('a.txt'),
    advice: ADVICE.unprotected,
  },
  {
    id: 'approved',
    title: { en: 'An approved call can write outside', zh: '获得批准的调用能写入工作区之外' },
    command: `echo x > ../../${OUTSIDE}/approved.txt`,
    args: { sandbox_permissions: FULL_ACCESS, justification: 'The self-test writes beside its own workspace.' },
    expected: `../../${OUTSIDE}/approved.txt: "x\\n"`,
    observe: withFile(`../../${OUTSIDE}/approved.txt`),
  },
]

const ELSEWHERE: Trial[] = [
  {
    id: 'code-page',
    title: { en: 'Output in GBK is read, where outputEncoding says so', zh: '设置输出编码后，能读取 GBK 输出' },
    command: String.raw`printf '\326\320\316\304\n'`,
    expected: '中文',
  },
]

function onWindows(codePage = 'utf8'): Trial[] {
  const fits = (text: string): boolean => iconv().decode(iconv().encode(text, codePage), codePage) === text
  const name = `${['中文', 'café', 'файл', 'αβγ', 'ไทย', 'שלום', 'ملف'].find(fits) ?? 'a'}.txt`
  return [
    {
      id: 'code-page',
      title: { en: "Output in Windows' code page is read", zh: '能读取 Windows 代码页编码的输出' },
      command: 'cmd /c dir /b',
      files: { [name]: '' },
      needs: ['cmd'],
      expected: name,
      advice: ADVICE.encoding,
    },
    {
      id: 'cmd',
      title: { en: 'cmd /c runs its command', zh: 'cmd /c 能运行命令' },
      command: 'cmd /c echo hi',
      needs: ['cmd'],
      expected: 'hi',
    },
    {
      id: 'batch-file',
      title: { en: 'A .cmd file gets its arguments', zh: '.cmd 文件能收到参数' },
      command: './greet.cmd "a b" /x',
      files: { 'greet.cmd': '@echo %~1+%~2\r\n' },
      needs: ['cmd'],
      expected: 'a b+/x',
    },
  ]
}

/** Errors and notes are shown with an exit code other than 0. A warning alone fails nothing. */
export function outputOf(value: CommandValue): string {
  if (value.kind !== 'foreground') return `[still running]\n${value.kind === 'promoted' ? value.output : ''}`
  const { stdout, stderr, exitCode, signal, notes = [] } = value
  if (exitCode === 0) return linesOf(stdout.text).join('\n')
  const errors = stderr.text ? ['[stderr]', ...linesOf(stderr.text)] : []
  return [
    ...linesOf(stdout.text),
    ...errors,
    ...notes.map((note) => `[note: ${note}]`),
    `[exit code: ${exitCode ?? signal}]`,
  ].join('\n')
}

/** The output, and then what is really on the disk. */
function withFile(path: string): NonNullable<Trial['observe']> {
  return async (value, { folder }) => {
    const content = await readFile(join(folder, path), 'utf8').then(JSON.stringify, () => 'no such file')
    return `${outputOf(value)}\n${path}: ${content}`.trimStart()
  }
}

function linesOf(text: string): string[] {
  return text.trim() ? text.trimEnd().split(/\r?\n/) : []
}
