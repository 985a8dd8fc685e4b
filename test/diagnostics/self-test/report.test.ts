import { expect, test } from 'vitest'
import { Machine } from '../../../src/base/machine.ts'
import { withoutUser } from '../../../src/diagnostics/doctor/report.ts'
import { statusHost } from '../status/status-host.ts'

const windows = (name: string) =>
  new Machine('win32', { USERPROFILE: `C:\\Users\\${name}`, USERNAME: name }, undefined, undefined)

test.each([
  [
    '张三',
    'C:\\Users\\张三\\a c:/users/张三/b /c/Users/张三/c /mnt/c/Users/张三 "C:\\\\Users\\\\张三"',
    '~\\a ~/b ~/c ~ "~"',
  ],
  ['张三', 'D:\\张三的项目 用户张三', 'D:\\<user>的项目 用户<user>'],
  [
    'Ann (HR)',
    'C:\\Users\\Ann (HR)\\x C:\\Users\\ANN(HR~1\\y /home/ann (hr)',
    '~\\x C:\\Users\\<user>\\y /home/<user>',
  ],
  ['a', 'a command in D:\\a\\x and C:\\Users\\ab', 'a command in D:\\<user>\\x and C:\\Users\\ab'],
])('the report has nothing of the user %s', (name, text, expected) => {
  expect(withoutUser(text, windows(name))).toBe(expected)
})

test('doctor speaks the language of the page, and names what this DSH lacks', async () => {
  const { ask } = await statusHost({ without: ['jobs'] })
  expect((await ask('doctor')).value.report).toMatch(/^warn +This DSH lacks .*\bjobs\b/m)
  await ask('language', { language: 'zh' })
  const { report } = (await ask('doctor')).value
  for (const line of report.split('\n').slice(1)) expect(line).toMatch(/\p{Script=Han}/u)
})

test('a DSH that cannot start a process fails, and nothing is run', async () => {
  const { ask } = await statusHost({ without: ['subprocess'] })
  expect((await ask('checks')).value).toEqual({ run: null })
  await ask('checks', { action: 'start' })
  await expect.poll(async () => (await ask('checks')).value.run.report?.en).toMatch(/^FAIL +This DSH lacks subprocess/m)
})
