import { expect, test } from 'vitest'
import { failureIn, type Evidence } from '../../src/deep/fence/verdict.ts'

const PLUGIN = '/home/me/.dsh/profiles/web/node_modules/dsh-sheets'
const WINDOWS_PLUGIN = 'C:\\Users\\李 雷\\.dsh\\profiles\\desktop\\node_modules\\dsh-sheets'
const EVIDENCE: Evidence = {
  args: {},
  parameters: {},
  workspace: '/home/me/project',
  plugins: ['dsh-sheets', 'file:///opt/my%20plugins/one.js'],
  isService: (name) => name === 'shell',
}

const failure = (message: string, more: Partial<Evidence> = {}, code?: string) =>
  failureIn({ isError: true, error: { message, info: { code } } }, { ...EVIDENCE, ...more })
const judge = (...input: Parameters<typeof failure>) => failure(...input)?.cause ?? 'answer'
const lacks = (name: string, importer: string) => `Cannot find package '${name}' imported from ${importer}`

test.each<[string, string, Partial<Evidence>?]>([
  ['broken', lacks('xlsx', `${PLUGIN}/index.js`), { args: { file: 'sales.xlsx' } }],
  ['broken', lacks('xlsx', `${PLUGIN}/index.js`), { workspace: '/home/me' }],
  ['broken', lacks('xlsx', `${WINDOWS_PLUGIN}\\index.js`), { workspace: 'c:\\users\\李 雷' }],
  ['broken', lacks('xlsx', '/opt/my plugins/one.js')],
  ['broken', lacks('xlsx', '/src/dsh-sheets/lib/index.js')],
  ['broken', `Cannot find module './addon.node'\nRequire stack:\n- ${WINDOWS_PLUGIN}\\index.js`],
  ['broken', `The specified module could not be found.\r\n\\\\?\\${WINDOWS_PLUGIN}\\build\\a.node`],
  ['broken', 'cannot get property "browser" without inject'],
  ['broken', 'ctx.shell.run is not a function', { args: { title: 'a run' } }],

  // The same words about the user's files, or about what the caller asked for
  ['answer', "Cannot find module './utils.js'", { args: { file: 'a.ts' } }],
  ['answer', lacks('xlsx', '/home/me/project/dsh-sheets/index.js')],
  ['answer', lacks('xlsx', 'D:\\work\\a.js'), { workspace: 'd:/Work' }],
  ['answer', lacks('xlsx', '/tmp/a.js'), { args: { code: "import 'xlsx'" } }],
  ['answer', lacks('lodahs', `${PLUGIN}/index.js`), { args: { modules: ['lodahs'] } }],
  ['answer', `Cannot find module '/home/me/project/config.js' imported from ${PLUGIN}/index.js`],
  ['answer', 'page.frob is not a function', { args: { script: 'page.frob()' } }],
  ['answer', 'spawn ffmpeg ENOENT', { args: { command: 'ffmpeg -i a.mp4' } }],
  ['same', 'a.render is not a function', { args: { file: 'a.js' } }],
  ['same', 'ctx.shell.run is not a function', { args: { file: 'my-plugin.ts' } }],
  ['same', 'ctx.canvas.draw is not a function'],
  ['software', lacks('preset', `${PLUGIN}/node_modules/babel/load.js`)],

  // What it lacks, though it quotes its input or sounds like blame
  ['software', 'Could not convert sales.xlsx: spawn soffice ENOENT', { args: { file: 'sales.xlsx' } }],
  ['software', "'pandoc' 不是内部或外部命令，也不是可运行的程序"],
  ['software', 'MCP error -32601: Method not found'],
  ['software', "ENOENT: no such file or directory, open 'C:\\Program Files\\Tool\\index.json'"],
  ['answer', "ENOENT: no such file or directory, open '/opt/data/Lima.json'", { args: { city: 'Lima' } }],
  ['answer', "ENOENT: no such file or directory, open '/home/me/project/package.json'"],
  ['key', 'API key is required'],
  ['key', '未配置 AMAP_KEY'],
  ['outage', 'HTTP 503: upstream not found'],
  ['outage', 'connect ECONNREFUSED 127.0.0.1:9222', { args: { url: 'https://example.com' } }],
  ['outage', '服务器内部错误'],
  ['answer', 'getaddrinfo ENOTFOUND exmaple.com', { args: { url: 'https://exmaple.com/a' } }],

  ['answer', 'UNIQUE constraint failed'],
  ['answer', 'Unknown city: Peking'],
  ['answer', '快递单号格式错误'],
  ['answer', 'We do not deliver to 火星', { args: { to: '火星' } }],
  ['answer', 'That city is too far', { args: { city: 'Lima' } }],
  ['answer', "ENOENT: no such file or directory, open 'api-key.txt'", { args: { path: 'api-key.txt' } }],
  ['answer', 'EACCES: permission denied'],
  ['answer', '用户拒绝了请求'],
  ['answer', '2 tests failed'],
  ['answer', 'process exited with status 2'],
  ['same', 'Unknown error'],
  ['same', ''],
])('%s: %j', (verdict, message, more) => expect(judge(message, more)).toBe(verdict))

test('names the plugin that is broken, but not by a path', () => {
  expect(failure(lacks('xlsx', `${PLUGIN}/index.js`))).toEqual({ cause: 'broken', plugin: 'dsh-sheets' })
  expect(failure(lacks('xlsx', '/opt/my plugins/one.js'))).toEqual({ cause: 'broken' })
})

test('a complaint is the same with another request id, and not with other words', () => {
  const [first, second, other] = ['Oops (req-81f2)', 'Oops (req-77a0)', 'Ouch (req-77a0)'].map((text) => failure(text))
  expect([second, other].map(({ complaint }) => complaint === first.complaint)).toEqual([true, false])
})

test("DSH's codes outrank the wording", () => {
  const codes = ['INVALID_TOOL_OUTPUT', 'TOOL_TIMEOUT', 'ABORTED', 'INVALID_ARGS', 'UNKNOWN_TOOL', 'FS_STALE']
  expect(codes.map((code) => judge('"value" must be a string', {}, code)).slice(0, 2)).toEqual(['result', 'timeout'])
  expect(codes.map((code) => judge('odd', {}, code)).slice(2)).toEqual(Array(4).fill('answer'))
})

test('the cause is found at the end of a long error, beside a long input', () => {
  const args = { text: 'word '.repeat(200_000), rows: Array.from({ length: 50_000 }, (_, n) => `row ${n}`) }
  expect(judge(`${'x'.repeat(1_000_000)}\nModuleNotFoundError: No module named 'fitz'`, { args })).toBe('software')
})

test.each([
  [{}, 'answer'],
  [{ rows: 'a' }, 'answer'],
  [{ rows: [1.5] }, 'answer'],
  [{ rows: [], order: 'sideways' }, 'answer'],
  [{ rows: [1, null], order: 'up', extra: true }, 'same'],
])('a crash on the arguments %j is %s', (args, verdict) => {
  const properties = { rows: { type: 'array', items: { type: ['integer', 'null'] } }, order: { enum: ['up'] } }
  expect(judge('boom', { args, parameters: { type: 'object', properties, required: ['rows'] } })).toBe(verdict)
})
