import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { bash, runCode, startDsh, tool, type Agent, type Dsh } from '../support/index.ts'

const FIXTURES = join(import.meta.dirname, '..', 'fixtures', 'deep')
const RESET = '/deep-ptc-reset-tools'

let dsh: Dsh

beforeAll(async () => {
  const plugins = ['working.ts', 'everyday.ts', 'flaky.ts', 'dsh-fixture-broken'].map((name) => join(FIXTURES, name))
  dsh = await startDsh({ plugins, config: { deepMode: true }, permissionMode: 'danger-full-access' })
})
afterAll(() => dsh?.stop())

async function useSettings(values: object, restored: object) {
  await dsh.updateSettings(values)
  onTestFinished(() => dsh.updateSettings(restored))
}

const isDeep = async (agent: Agent) => (await agent.toolNames()).includes('deep_ptc_tools')
const recordPath = (folder: string, agent: Agent) => join(dsh.home, 'shell-switch', folder, `${agent.id}.json`)
const flakyCalls = () => dsh.evaluate((ctx) => ctx.get('flakyFixture').calls)
const isFlakyHeld = () => dsh.evaluate((ctx) => ctx.get('flakyFixture').release !== undefined)
const releaseFlaky = () => dsh.evaluate((ctx) => ctx.get('flakyFixture').release())
const notices = async (agent: Agent) =>
  (await agent.events())
    .filter(({ type, data }) => type === 'user/message' && data.source.summary?.startsWith('Plugin tools failed'))
    .map(({ data }) => data.content[0].text)

describe.each(['standard', 'code'])('the %s preset', (preset) => {
  /** One tool call, as a model of this preset makes it. */
  const use = (name: string, args: object = {}) =>
    preset === 'code' ? runCode(`return await tools.${name}(${JSON.stringify(args)})`) : tool(name, args)
  const failing = (fail = 'network') => use('flaky', { fail })
  const texts = async (agent: Agent, ...calls) => (await agent.turn(calls)).results.map(({ text }) => text)
  const catalog = async (agent: Agent, args: object) => JSON.parse((await texts(agent, use('deep_ptc_tools', args)))[0])
  const found = async (agent: Agent, query: string) =>
    (await catalog(agent, { action: 'search', query })).tools.map(({ name }) => name)

  test('gives the model the rules and the catalogue', async () => {
    const agent = await dsh.createAgent({ preset })
    const [request] = (await agent.turn()).requests
    expect(request.system).toContain('## Deep mode')
    expect(preset === 'code' ? request.system.match(/^ {2}(\w+)(?=: \{)/gm).join() : request.toolNames).toContain(
      'deep_ptc_tools',
    )
  })

  test("puts a plugin's tool ahead of one of DSH's that fits as well", async () => {
    const agent = await dsh.createAgent({ preset })
    const { tools, total, nextPage } = await catalog(agent, { action: 'search', query: 'search file contents' })
    expect(tools.slice(0, 2)).toMatchObject([
      { name: 'fast_grep', origin: 'plugin' },
      { name: 'grep', origin: 'dsh' },
    ])
    expect([tools.length, total > 6, nextPage]).toEqual([6, true, 2])
    expect((await found(agent, '搜索文件内容')).slice(0, 2)).toEqual(['fast_grep', 'grep'])
    expect((await found(agent, '明天的天气')).toSorted()).toEqual(['get_weather', 'tianqi'])
  })

  test('follows toolPreferences', async () => {
    await useSettings({ toolPreferences: [{ prefer: 'grep', over: 'fast_grep' }] }, { toolPreferences: [] })
    const agent = await dsh.createAgent({ preset })
    expect((await found(agent, 'search file contents')).slice(0, 2)).toEqual(['grep', 'fast_grep'])
    expect((await agent.prompt()).text).toContain('The user prefers `grep` over `fast_grep`.')
  })

  test('loads schemas, and treats a hidden tool as unknown', async () => {
    const agent = await dsh.createAgent({ preset })
    await agent.evaluate((_ctx, own) => void own.ctx.get('tools').restrict({ deny: ['vault_secret'] }))
    const loaded = await catalog(agent, { action: 'load', names: ['fast_grep', 'vault_secret', 'nonesuch'] })
    expect(loaded.schemas).toMatchObject([{ name: 'fast_grep', parameters: { required: ['text'] } }])
    expect(loaded.skipped).toEqual([
      { name: 'vault_secret', reason: 'unknown tool' },
      { name: 'nonesuch', reason: 'unknown tool' },
    ])
    expect(await found(agent, 'vault secret')).toEqual([])
    expect((await agent.prompt()).text).not.toContain('vault_secret')
    expect((await texts(agent, use('vault_secret')))[0]).toMatch(/unknown tool|not a function/)
  })

  test('finds skills without their bodies', async () => {
    const cwd = join(dsh.folder, `skills-${preset}`)
    for (const [name, more] of Object.entries({ 'ship-app': '', 'ship-by-hand': 'disable-model-invocation: true\n' })) {
      mkdirSync(join(cwd, '.dsh', 'skills', name), { recursive: true })
      const text = `---\nname: ${name}\ndescription: Deploy the application\n${more}---\nTHE BODY\n`
      writeFileSync(join(cwd, '.dsh', 'skills', name, 'SKILL.md'), text)
    }
    mkdirSync(join(cwd, '.git'))
    const answer = await catalog(await dsh.createAgent({ preset, cwd }), { action: 'skills', query: '部署' })
    const shared = { description: 'Deploy the application', source: 'project-dsh', userInvocable: true }
    expect(answer).toEqual({
      skills: [
        { name: 'ship-app', modelInvocable: true, ...shared },
        { name: 'ship-by-hand', modelInvocable: false, ...shared },
      ],
      total: 2,
    })
  })

  test('disables a broken tool at once, and tells the user without another model call', async () => {
    const agent = await dsh.createAgent({ preset })
    const broken = ['pdf_reader', 'old_interface', 'no_service'].map((name) => use(name))
    const { results } = await agent.turn([...broken, ...broken])
    expect(results.map(({ text }) => text.includes('is disabled'))).toEqual([false, false, false, true, true, true])
    expect(results[3].text).toContain('Alternatives: pdf_text')
    expect(await notices(agent)).toEqual([
      [
        'Plugin tools that failed in this turn:',
        '- pdf_reader (dsh-fixture-broken): its code or installation is broken; disabled',
        '- old_interface: its code or installation is broken; disabled',
        '- no_service: its code or installation is broken; disabled',
        `${RESET} enables disabled tools again.`,
      ].join('\n'),
    ])
    expect(dsh.model.requests.filter(({ sessionId }) => sessionId === agent.id)).toHaveLength(7)
    await agent.turn()
    expect(await notices(agent)).toHaveLength(1)
  })

  test('disables after three failures in a row, but not a tool that has worked', async () => {
    const [fresh, proven] = [await dsh.createAgent({ preset }), await dsh.createAgent({ preset })]
    const outage = [failing(), failing(), failing(), use('flaky')]
    const before = await flakyCalls()
    expect((await texts(fresh, ...outage))[3]).toContain('is disabled')
    expect((await flakyCalls()) - before).toBe(3)
    expect((await notices(fresh))[0]).toContain('- flaky: gets no answer from its service; disabled')

    await proven.turn([use('flaky')])
    expect((await texts(await proven.resume(), ...outage))[3]).toBe('fine')
    expect((await notices(proven))[0]).toMatch(/- flaky: gets no answer from its service$/)
  })

  test('counts the calls of one reply once', async () => {
    const program = runCode(`await Promise.allSettled([1, 2, 3].map((n) => tools.flaky({ fail: 'network', n })))`)
    const batch = preset === 'code' ? program : [failing(), failing(), failing()]
    const probe = async (...batches) =>
      (await texts(await dsh.createAgent({ preset }), ...batches, use('flaky'))).at(-1)
    expect(await probe(batch, batch)).toBe('fine')
    expect(await probe(batch, batch, batch)).toContain('is disabled')
  })

  test("counts a tool's timeouts", async () => {
    const results = await texts(await dsh.createAgent({ preset }), ...Array(4).fill(use('stalls')))
    expect(results.map((text) => /timed out|is disabled/.exec(text)?.[0])).toEqual([
      ...Array(3).fill('timed out'),
      'is disabled',
    ])
  })

  test("never counts bad input, denials, negative answers or DSH's own tools", async () => {
    const agent = await dsh.createAgent({ preset })
    await agent.evaluate(
      (_ctx, own) => void own.ctx.get('tools').guard(({ name }) => (name === 'tianqi' ? 'no' : undefined)),
    )
    const calls = [
      ...['path', 'denied', 'empty', 'exit'].map(failing),
      use('fast_grep', { text: 7 }),
      use('tianqi'),
      use('job_output', { job_id: 'nonesuch' }),
    ]
    const results = await texts(agent, calls, calls, calls, calls)
    expect(results.filter((text) => text.startsWith('Error') && !text.includes('is disabled'))).toHaveLength(28)
    expect(await notices(agent)).toEqual([])
  })

  test('does not count a cancelled call', async () => {
    const agent = await dsh.createAgent({ preset })
    const turn = agent.turn([use('flaky', { hold: true, fail: 'module' })])
    await expect.poll(isFlakyHeld).toBe(true)
    await agent.cancel()
    await turn
    expect(await texts(agent, use('flaky'))).toEqual(['fine'])
  })

  test('keeps the record across reload and resume, and hands it to a fork and a subagent', async () => {
    const agent = await dsh.createAgent({ preset })
    await agent.turn([failing('module')])
    const refused = [expect.stringContaining('flaky is disabled')]
    await dsh.reloadPlugin()
    expect(await texts(agent, use('flaky'))).toEqual(refused)
    expect(await texts(await agent.resume(), use('flaky'))).toEqual(refused)
    expect(await texts(await agent.fork(), use('flaky'))).toEqual(refused)

    const child = dsh.model.when(`Quote for ${agent.id}`, [use('flaky')])
    await agent.turn([
      use('subagent', { description: 'Quote', prompt: `Quote for ${agent.id}`, run_in_background: false }),
    ])
    expect(child.results.map(({ text }) => text)).toEqual(refused)
    expect(await texts(await dsh.createAgent({ preset }), use('flaky'))).toEqual(['fine'])
  })

  test('goes on after its record is damaged', async () => {
    const agent = await dsh.createAgent({ preset })
    await agent.turn([failing('module')])
    writeFileSync(recordPath('deep-tools', agent), '{"version":1,"loa')
    expect(await texts(await agent.resume(), use('flaky'))).toEqual(['fine'])
    expect(await isDeep(agent)).toBe(true)
  })

  test('resets with no model call and no job stopped', async () => {
    const agent = await dsh.createAgent({ preset })
    const job = use('bash', bash('sleep 100', { run_in_background: true }).args as object)
    await agent.turn([job, failing('module'), use('deep_ptc_tools', { action: 'load', names: ['tianqi'] })])
    expect(JSON.stringify((await agent.prompt()).contexts)).toContain('Disabled tools: flaky.')
    const requests = dsh.model.requests.length

    expect((await agent.command(RESET)).text).toBe('Tools reset: 1 enabled again, 1 unloaded.')
    await agent.idle()
    expect(dsh.model.requests).toHaveLength(requests)
    expect(await agent.evaluate((ctx, own) => ctx.get('jobs').list(own))).toMatchObject([{ status: 'running' }])
    expect(JSON.stringify(await agent.prompt())).not.toMatch(/Disabled tools|tianqi/)
    expect(await texts(await agent.resume(), use('flaky'))).toEqual(['fine'])
  })

  test('ignores a result from before the reset', async () => {
    const agent = await dsh.createAgent({ preset })
    const turn = agent.turn([use('flaky', { hold: true, fail: 'module' }), use('flaky')])
    await expect.poll(isFlakyHeld).toBe(true)
    await agent.command(RESET)
    await releaseFlaky()
    expect((await turn).results.map(({ text }) => text)).toEqual([
      expect.stringContaining('Cannot find package'),
      'fine',
    ])
    expect(await notices(agent)).toEqual([])
  })

  test('fences nothing off without toolCompatibility', async () => {
    await useSettings({ toolCompatibility: false }, { toolCompatibility: true })
    const agent = await dsh.createAgent({ preset })
    expect((await texts(agent, failing('module'), use('flaky')))[1]).toBe('fine')
    expect(await notices(agent)).toEqual([])
  })

  test('refuses a long foreground sleep', async () => {
    const [refusal] = await texts(await dsh.createAgent({ preset }), use('bash', bash('sleep 60').args as object))
    expect(refusal).toContain('pauses for 60 seconds')
  })

  test('changes nothing when it is off', async () => {
    await useSettings({ deepMode: false }, { deepMode: true })
    const agent = await dsh.createAgent({ preset })
    expect((await texts(agent, failing('module'), use('flaky')))[1]).toBe('fine')
    expect(JSON.stringify([await agent.prompt(), await agent.tools()])).not.toMatch(/deep[ _-]/i)
    expect(['deep-mode', 'deep-tools'].filter((folder) => existsSync(recordPath(folder, agent)))).toEqual([])
    await expect(agent.command(RESET)).rejects.toThrow('no such command')
  })
})

test("errors about the user's files and input cost a tool nothing, and a missing part disables it", async () => {
  const agent = await dsh.createAgent()
  const files = { 'a.mjs': "import './utils.js'", 'b.mjs': 'const a = {}; a.render()', 'c.mjs': "import 'xlsx'" }
  for (const [name, text] of Object.entries(files)) writeFileSync(join(dsh.workspace, name), text)
  await agent.evaluate(async (_ctx, own) => {
    const { execFileSync } = await import('node:child_process')
    const { pathToFileURL } = await import('node:url')
    const complaints = {
      'a.mjs': 'UNIQUE constraint failed',
      'b.mjs': 'Unknown city: Peking',
      'c.mjs': '快递单号格式错误',
    }
    const bodies = {
      runner: ({ file }) => import(pathToFileURL(`${own.session.header.cwd}/${file}`).href),
      picky: ({ file }) => Promise.reject(new Error(complaints[file])),
      no_program: async ({ file }) => execFileSync('a-program-that-is-not-installed', [file]),
      no_key: () => Promise.reject(new Error('MAPS_API_KEY is required')),
    }
    const shared = { parameters: { type: 'object' }, output: { schema: { type: 'string' }, render: () => [] } }
    for (const [name, execute] of Object.entries(bodies))
      own.ctx.get('tools').register({ name, description: name, execute, ...shared })
  })
  const replies = Object.keys(files).map((file) =>
    ['runner', 'picky', 'no_program', 'no_key'].map((name) => tool(name, { file })),
  )
  const { results } = await agent.turn([tool('sheet_reader', { file: 'sales.xlsx' }), ...replies])
  expect(results.map(({ text }) => text).join()).toMatch(/utils\.js[^]*a\.render is not[^]*package 'xlsx'/)
  expect((await notices(agent))[0].split('\n').slice(1, -1)).toEqual([
    '- sheet_reader (dsh-fixture-broken): its code or installation is broken; disabled',
    '- no_program: lacks a module, a program or a library; disabled',
    '- no_key: lacks a working key or sign-in; disabled',
  ])
})

test('search puts the obvious tool first, in English and Chinese', async () => {
  const agent = await dsh.createAgent()
  await agent.evaluate((_ctx, own) => void own.ctx.get('tools').restrict({ deny: ['tianqi'] }))
  const queries = {
    get_weather: ['查询天气', '北京明天天气怎么样', 'check the weather', 'weather in Paris'],
    read: ['read a file', '读取文件', '读文件', '查看文件内容'],
    write: ['write a file', '写入文件'],
    edit: ['edit a file', '修改文件'],
    glob: ['find files by name pattern'],
    bash: ['run a shell command', '执行命令'],
    web_search: ['search the web', '联网搜索'],
    kuaidi: ['查快递', 'track a parcel'],
    type_check: ['check types', '类型检查'],
    sql_query: ['query the database', '查询数据库'],
    send_mail: ['发邮件', 'send an email'],
    fanyi: ['translate text', '翻译一下'],
    stock_price: ['查询股价', 'get a share price'],
    pdf_text: ['extract text from a PDF'],
  }
  const wanted = Object.entries(queries).flatMap(([name, list]) => list.map((query) => [query, name]))
  const first = async (query: string) =>
    (await agent.call('deep_ptc_tools', { action: 'search', query })).value.tools[0]?.name
  expect(await Promise.all(wanted.map(async ([query]) => [query, await first(query)]))).toEqual(wanted)
})

test("a failure in a subagent is in its parent's notice, and leaves the answer and the parent's tools as they were", async () => {
  const agent = await dsh.createAgent()
  dsh.model.when('Try the quote', [tool('flaky', { fail: 'module' }), 'No quote today.'])
  const delegate = tool('subagent', { description: 'Quote', prompt: 'Try the quote', run_in_background: false })
  const { results } = await agent.turn([delegate, tool('flaky')])
  expect(results.map(({ text }) => text)).toEqual([expect.stringContaining('No quote today.'), 'fine'])
  expect(await notices(agent)).toEqual([
    'Plugin tools that failed in this turn:\n- flaky: its code or installation is broken; disabled in a subagent',
  ])
  expect(dsh.stdout + dsh.stderr).not.toContain('a notice was not delivered')
})

test('moves a command to the background after 30 seconds, and yields to a sleepGuard that the user set', async () => {
  await useSettings({ sleepGuard: false }, { sleepGuard: null })
  const agent = await dsh.createAgent()
  expect((await agent.bash('sleep 100', { timeoutMs: 500_000 })).value).toMatchObject({
    kind: 'promoted',
    timeoutMs: 30_000,
  })
  await agent.dispose()
})

describe('programs', () => {
  test('one with a long timer is refused before any of it runs', async () => {
    const agent = await dsh.createAgent({ preset: 'code' })
    const before = await flakyCalls()
    const sleep = 'const sleep = (ms: number) => new Promise<void>((done) => setTimeout(done, ms));'
    const { results } = await agent.turn([
      runCode(`await tools.flaky({}); ${sleep} await sleep(6 * 1000)`),
      runCode(`${sleep} await sleep(10); return 'setTimeout(f, 60000)'`),
    ])
    expect(results.map(({ text }) => text)).toEqual([
      expect.stringContaining('a timer of 6 seconds'),
      'setTimeout(f, 60000)',
    ])
    expect(await flakyCalls()).toBe(before)
  })

  test('each may poll a running job three times, and a finished one freely', async () => {
    const agent = await dsh.createAgent({ preset: 'code' })
    const poll = `let polls = 0
      const [{ id }] = await tools.job_list({})
      try { for (; polls < 6; polls++) await tools.job_output({ job_id: id }) } catch (error) { return polls + ' ' + error.message }
      return String(polls)`
    const { results } = await agent.turn([
      runCode(`await tools.bash({ description: 'Wait', command: 'sleep 100', run_in_background: true })`),
      runCode(poll),
      runCode(poll),
      runCode(`const [{ id }] = await tools.job_list({})
        await tools.job_kill({ job_id: id })
        await tools.job_output({ job_id: id, wait: true })`),
      runCode(poll),
    ])
    const refused = expect.stringMatching(/^3 job \S+ is still running/)
    expect([1, 2, 4].map((index) => results[index].text)).toEqual([refused, refused, '6'])
  })
})

describe('choosing the mode', () => {
  test('/deep chooses before the first message, and the choice outlasts the setting', async () => {
    const plain = await dsh.createAgent()
    expect(await plain.command('/deep OFF')).toEqual({
      kind: 'success',
      text: 'Deep mode is off in this conversation.',
    })
    await plain.turn()
    expect(await plain.command('/deep on')).toMatchObject({ kind: 'error', text: expect.stringContaining('stays off') })

    const byDefault = await dsh.createAgent()
    await byDefault.turn()
    const blank = await dsh.createAgent()
    await useSettings({ deepMode: false }, { deepMode: true })
    const chosen = await dsh.createAgent()
    await chosen.command('/deep on')
    await chosen.setPreset('code')
    await dsh.reloadPlugin()
    expect(await Promise.all([plain, byDefault, blank, chosen].map(isDeep))).toEqual([false, true, false, true])
    expect((await chosen.turn()).requests[0].system).toContain('## Deep mode')
  })

  test('the message after /deep on is sent, or handed back', async () => {
    const agent = await dsh.createAgent()
    expect(await agent.command('/deep onn Fix the build')).toEqual({
      kind: 'error',
      text: 'Type /deep on, /deep off, or /deep alone.\nNot sent: onn Fix the build',
    })
    const playback = dsh.model.when('修复构建\n  then test', ['Fixed.'])
    expect((await agent.command('/deep off修复构建\n  then test')).kind).toBe('success')
    await expect.poll(() => playback.requests).toHaveLength(1)
    await agent.idle()
    expect(playback.requests[0].system).not.toContain('## Deep mode')
    expect((await agent.command('/deep on, and go on')).text).toMatch(/stays off.*\nNot sent: and go on$/)
  })

  test('a conversation from before the switch stays off', async () => {
    await useSettings({ deepMode: false }, { deepMode: true })
    const agent = await dsh.createAgent()
    await agent.turn()
    await dsh.updateSettings({ deepMode: true })
    expect(await Promise.all([agent, await agent.resume(), await agent.fork()].map(isDeep))).toEqual([
      false,
      false,
      false,
    ])
  })

  test('/deep names what this DSH does not support', async () => {
    const agent = await dsh.createAgent()
    const hasTimedQuestions = await dsh.evaluate((ctx) => 'askTimed' in ctx.get('userQuestions'))
    expect((await agent.command('/deep')).text.includes('Timed questions are unsupported')).toBe(!hasTimedQuestions)
    expect((await agent.command('/deep maybe')).kind).toBe('error')
  })

  test('the record and the notice survive a restart of DSH', async () => {
    const agent = await dsh.createAgent()
    await agent.turn([tool('pdf_reader')])
    await dsh.restart()
    await agent.resume()
    expect(await notices(agent)).toHaveLength(1)
    expect((await agent.call('pdf_reader')).text).toContain('is disabled')
  })
})

test.each(['standard', 'code', 'cordis', 'minimal'])(
  "only the fixtures' tools count as plugin tools in %s",
  async (preset) => {
    const agent = await dsh.createAgent({ preset })
    const listings = [1, 2, 3].map((page) => ({ action: 'search', limit: 8, page }))
    const calls = listings.map((args) =>
      preset === 'code'
        ? runCode(`return await tools.deep_ptc_tools(${JSON.stringify(args)})`)
        : tool('deep_ptc_tools', args),
    )
    const tools = (await agent.turn(calls)).results.flatMap(({ text }) => JSON.parse(text).tools)
    expect(
      tools
        .filter(({ origin }) => origin === 'plugin')
        .map(({ name }) => name)
        .join(' '),
    ).toBe(
      'fanyi fast_grep flaky get_weather kuaidi no_service old_interface pdf_reader pdf_text send_mail sheet_reader sql_query stalls stock_price tianqi type_check vault_secret',
    )
  },
)
