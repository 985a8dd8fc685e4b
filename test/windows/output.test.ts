import { afterAll, beforeAll, expect, test } from 'vitest'
import { startDsh, type Agent, type Dsh } from '../support/index.ts'

let dsh: Dsh
let agent: Agent

beforeAll(async () => {
  dsh = await startDsh({
    platform: 'windows',
    permissionMode: 'danger-full-access',
    config: { passEnv: ['my_secret'] },
    env: { PYTHONUNBUFFERED: undefined, MY_SECRET: '/a/b+c' },
  })
  agent = await dsh.createAgent()
})
afterAll(() => dsh?.stop())

const textOf = async (command: string) => (await agent.bash(command)).text

test('UTF-16 and CRLF read as plain lines, and a CR inside a line shows', async () => {
  expect(await textOf('echo 一; cmd /u /c echo 上海 ok; echo; cmd /u /c echo 二')).toBe('一\n上海 ok\n\n二\n')
  expect(await textOf(String.raw`cmd /c echo ann | while read -r name; do echo "$name: ok"; done`)).toBe('ann␍: ok\n')
})

test('the full-output file opens as it is named, from bash and from the file tools', async () => {
  const path = /full output: (.*)\]/.exec(await textOf(`printf 'line %s\\n' {1..9000}`))[1]
  expect(await textOf(`gawk 'END { print NR }' ${path}`)).toBe('9000\n')
  expect((await agent.call('read', { file_path: path, offset: 4000, limit: 1 })).text).toContain('line 4000')
})

test("a native program gets git's editor as it was set", async () => {
  expect(await textOf(`[[ $(node -p process.env.GIT_EDITOR) == "$GIT_EDITOR" ]] && echo same`)).toBe('same\n')
})

test('a passed secret that looks like a path reaches a native program as it is', async () => {
  expect(await textOf('node -p process.env.MY_SECRET')).toBe('/a/b+c\n')
})

test("Python's output appears as it is printed", async () => {
  const command = `python -c "import time; print('serving'); time.sleep(600)"`
  const { jobId } = (await agent.bash(command, { run_in_background: true })).value
  await expect.poll(async () => (await agent.call('job_output', { job_id: jobId })).text).toMatch(/^serving\n/)
  await agent.call('job_kill', { job_id: jobId })
})
