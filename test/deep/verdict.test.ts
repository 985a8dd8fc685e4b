import { expect, test } from 'vitest'
import { verdictOn } from '../../src/deep/fence/verdict.ts'

const judge = (message: string, { args = {}, parameters = {}, code = undefined as string | undefined } = {}) =>
  verdictOn({ isError: true, error: { message, info: { code } } }, args, parameters)

const MESSAGES = {
  unavailable: [
    "Cannot find package 'sharp' imported from /home/a/denied/index.js",
    "Cannot find module './addon.node'\nRequire stack:\n- C:\\a\\index.js",
    "The requested module 'cordis' does not provide an export named 'z'",
    'cannot get property "browser" without inject',
    'ctx.shell.run is not a function',
    '(0 , import_sdk.connect) is not a function',
    'sdk.Client is not a constructor',
    "ModuleNotFoundError: No module named 'fitz'",
    'MCP error -32601: Method not found',
    '找不到模块 sharp',
  ],
  fault: [
    'socket hang up',
    'getaddrinfo ENOTFOUND api.example.com',
    'connect ECONNREFUSED 127.0.0.1:9222',
    'The operation was aborted due to timeout',
    'HTTP 503: upstream not found',
    'HTTP 429',
    'spawn ffmpeg ENOENT',
    'rows.map is not a function',
    "Cannot read properties of undefined (reading 'id')",
    "Something broke\nCannot find module 'x'",
    '服务器内部错误',
    '',
  ],
  excused: [
    'invalid arguments: missing required property "path"',
    'query must be a non-empty string',
    'Invalid URL',
    'MCP error -32602: wrong',
    '参数错误',
    "ENOENT: no such file or directory, open 'a.txt'",
    'EISDIR: illegal operation on a directory, read',
    '文件不存在',
    'EACCES: permission denied',
    'the user rejected tool "x"',
    'Request failed with status code 403',
    '用户拒绝了请求',
    'This operation was aborted',
    '已取消',
    'No results',
    'No open issues found',
    'Repository not found',
    'Branch already exists',
    '2 tests failed',
    "Cannot find module './app'\n[exit code: 1]",
    'Command failed: npm test',
    'process exited with status 2',
  ],
}

test.each(Object.entries(MESSAGES).flatMap(([verdict, messages]) => messages.map((message) => [message, verdict])))(
  '%j is %s',
  (message, verdict) => expect(judge(message)).toBe(verdict),
)

test('a result that is not an error is a success, whatever it says', () => {
  expect(verdictOn({ isError: false, value: { ok: false, error: "Cannot find module 'x'" } }, {}, {})).toBe('success')
})

test("DSH's codes outrank the wording", () => {
  expect(judge('"value" must be a string', { code: 'INVALID_TOOL_OUTPUT' })).toBe('fault')
  expect(['ABORTED', 'INVALID_ARGS', 'UNKNOWN_TOOL', 'FS_STALE'].map((code) => judge('odd', { code }))).toEqual(
    Array(4).fill('excused'),
  )
})

test('what the caller asked for and is missing is a bad argument', () => {
  expect(judge("Cannot find module 'lodahs'", { args: { modules: ['lodahs'] } })).toBe('excused')
  expect(judge('page.frob is not a function', { args: { script: 'page.frob()' } })).toBe('excused')
})

test('a short name inside another word of the arguments excuses nothing', () => {
  expect(judge('ctx.shell.run is not a function', { args: { title: 'brunch menu' } })).toBe('unavailable')
})

test.each([
  [{}, 'excused'],
  [{ rows: 'a' }, 'excused'],
  [{ rows: [1.5] }, 'excused'],
  [{ rows: [], order: 'sideways' }, 'excused'],
  [{ rows: [1, null], order: 'up', extra: true }, 'fault'],
])('a crash on the arguments %j is %s', (args, verdict) => {
  const properties = { rows: { type: 'array', items: { type: ['integer', 'null'] } }, order: { enum: ['up'] } }
  expect(judge('boom', { args, parameters: { type: 'object', properties, required: ['rows'] } })).toBe(verdict)
})
