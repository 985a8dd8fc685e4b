// Everyday commands, the files that they work on, and their comparison with bash and GNU's tools.
import { spawnSync } from 'node:child_process'
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join, relative } from 'node:path'
import { isDeepStrictEqual } from 'node:util'

const crlf = (text: string) => text.replaceAll('\n', '\r\n')
const CODE = 'import a from "a";\nconst 名字 = "张三"; // TODO 改名\nfunction add(x, y) {\n  return x + y;  \n}\n'
const FILES: Record<string, string> = {
  'z.md':
    '# 标题：说明\n一个，开始。\n他说‘你好’和“再见”\n完成 ✅ — done\n\n\u3000缩进 café Привет\n调用foo函数\nfoo bar 123\n',
  'win.js': crlf(CODE),
  'lf.js': CODE,
  'mixed.txt': 'a;\r\nb;\nc;\r\n',
  'last.txt': 'a;\r\nb;',
  '表.csv': crlf('姓名,城市,分数\n张三,北京,90\n李四,上海,85\n王五,北京,100\n张三,北京,90\n'),
  'app.log': '2024-01-02 INFO 启动 port=8080\n2024-01-02 ERROR 连接失败 code=500\n2024-01-03 WARN 重试 code=429\n',
  'bom.txt': '\ufeff开头\n',
  'package.json': '{\n  "name": "示例",\n  "version": "1.2.3"\n}\n',
  'src/主页.js': crlf('// TODO 首页\nexport const a = 1;\n'),
  'src/a b.ts': '// TODO space\n',
  'src/deep/第1章.md': 'TODO 章节\n'.repeat(200),
  'node_modules/x/i.js': '// TODO vendor\n',
  '.env': 'KEY=值 TODO\n',
}

export interface Row {
  command: string
  /** What bash runs in its place, where Linux would differ for a reason of its own, or by our design. */
  reference: string
  isRefused: boolean
  isWindowsOnly: boolean
}

/** In the table, `⇒` puts a reference after a command, `✗` marks a refusal, and `⊞` what only Windows' BusyBox is given. */
export const ROWS: Row[] = readFileSync(join(import.meta.dirname, 'everyday.txt'), 'utf8')
  .split('\n')
  .filter((line) => line && !line.startsWith('#'))
  .map((line) => {
    const [command, reference = command] = line.replace(/^[✗⊞]+ /, '').split(' ⇒ ')
    return { command, reference, isRefused: /^⊞?✗/.test(line), isWindowsOnly: line.startsWith('⊞') }
  })

/** The folder itself stays, since a shell may be waiting in it. */
export function fillFolder(folder: string): void {
  mkdirSync(folder, { recursive: true })
  for (const name of readdirSync(folder)) rmSync(join(folder, name), { recursive: true })
  for (const [name, text] of Object.entries(FILES)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true })
    writeFileSync(join(folder, name), text)
  }
}

/** The output as the model reads it, with no CR before a line's end, and every byte of the files that have changed. */
export function outcomeIn(folder: string, stdout: string, exitCode: number | null) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
  const now = Object.fromEntries(
    files.map((file) => [relative(folder, file).replaceAll('\\', '/'), readFileSync(file)]),
  )
  const names = Object.keys({ ...FILES, ...now }).filter((name) => !now[name]?.equals(Buffer.from(FILES[name] ?? '\0')))
  const changed = Object.fromEntries(names.map((name) => [name, JSON.stringify(now[name]?.toString())]))
  return { stdout: stdout.replaceAll('\r\n', '\n'), exitCode, changed }
}

/** `as_lf FILE COMMAND…` edits a CRLF file as GNU's tool edits its twin with LF. */
export function outcomeInBash({ reference }: Row, folder: string) {
  fillFolder(folder)
  const asLf = String.raw`as_lf() { sed -i 's/\r$//' "$1"; "${'$'}{@:2}"; sed -zi 's/\n/\r\n/g' "$1"; }`
  const env = { PATH: process.env.PATH, LANG: 'C.UTF-8', TZ: 'UTC' }
  const { stdout, status } = spawnSync('bash', ['-c', `${asLf}\n${reference}`], {
    cwd: folder,
    env,
    encoding: 'utf8',
    input: '',
  })
  return outcomeIn(folder, stdout, status)
}

/** The rows whose outcome is not the table's. `run` runs a command in `folder`, and bash works in `bashFolder`. */
export async function differingRows(
  rows: Row[],
  run: (command: string) => Promise<any>,
  folder: string,
  bashFolder: string,
) {
  const differing = []
  for (const row of rows) {
    fillFolder(folder)
    const { value, text } = await run(row.command)
    const got = text.includes('nothing was run')
      ? 'refused'
      : outcomeIn(folder, value?.stdout.text ?? text, value?.exitCode)
    const expected = row.isRefused ? 'refused' : outcomeInBash(row, bashFolder)
    if (!isDeepStrictEqual(got, expected)) differing.push({ command: row.command, text, got, expected })
  }
  return differing
}
