// Everything in test/fixtures/surface is promised to users. To add to it, run `npx vitest run test/surface --update`.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import manifest from '../../package.json' with { type: 'json' }
import * as entry from '../../src/index.ts'
import { FETCH_TRANSPORT, OPERATIONS, RPC_CHANNEL, RPC_TRANSPORT } from '../../src/shared/routes.ts'
import { DEFAULT_SETTINGS, DIALECTS, PERSISTENCE_CHOICES } from '../../src/shared/settings.ts'
import { run } from '../diagnostics/cli/run.ts'
import { FULL, GENERATIONS, pluginHost } from '../tools/plugin-host.ts'

const MAX_SCHEMA_BYTES = 2400
const SHELLS = {
  'git-bash': { platform: 'win32', config: {} },
  msys2: { platform: 'win32', config: { bashPath: 'C:\\msys64' } },
  cygwin: { platform: 'win32', config: { bashPath: 'C:\\cygwin64' } },
  wsl: { platform: 'win32', config: { dialect: 'wsl' } },
  bash: { platform: 'linux', config: {} },
  zsh: { platform: 'linux', config: { dialect: 'zsh' } },
} as const

const source = (path: string) => readFileSync(join(import.meta.dirname, '../../src', path), 'utf8')
const matches = (text: string, pattern: RegExp) => Array.from(text.matchAll(pattern), ([, found]) => found)
const asJson = (value: unknown) => `${JSON.stringify(value, null, 2)}\n`
const recorded = (name: string) => `../fixtures/surface/${name}.json`

function withoutProse(schema: object) {
  const isProse = (key: string, value: unknown) => key === 'description' && typeof value === 'string'
  return JSON.parse(JSON.stringify(schema, (key, value) => (isProse(key, value) ? undefined : value)))
}

/** From the source, since `private` leaves no trace at run time. */
function publicMembers(path: string) {
  const body = /^export (?:class|interface) \w+(?:Service|Discovery)\b.*\n([^]*?)^}/m.exec(source(path))[1]
  return matches(body, /^ {2}(?:async |readonly |get )?(?!constructor)(\w+)[(:<]/gm).toSorted()
}

test('the package, its services and its config', async () => {
  const { host } = await pluginHost()
  const typeExports = matches(source('index.ts') + source('api.ts'), /^export (?:type \{|\{.*type) ([\w, ]+) \}/gm)
  const provided = publicMembers('services/discovery/shell-discovery.ts')
  expect(provided.map((name) => typeof host.ctx.get('shellDiscovery')[name])).toEqual(provided.map(() => 'function'))
  const services = [
    'discovery/discovery',
    'validation/validation',
    'jobs/job',
    'escalation/escalation',
    'prompt/prompt',
  ]
  const surface = {
    package: { name: manifest.name, bin: Object.keys(manifest.bin), entries: Object.keys(manifest.exports) },
    row: entry.name,
    exports: Object.keys(entry).toSorted(),
    types: typeExports.flatMap((names) => names.split(', ')).toSorted(),
    tokens: entry.Tokens,
    shellDiscovery: provided,
    events: matches(source('services/discovery/shell-discovery.ts'), /'(shell-discovery\/\w+)'/g),
    services: Object.fromEntries(
      services.map((path) => [path.split('/')[0], publicMembers(`services/${path}-service.ts`)]),
    ),
    config: Object.fromEntries(
      Object.keys((entry.Config as any).dict).map((key) => [key, DEFAULT_SETTINGS[key] ?? null]),
    ),
    choices: { dialect: DIALECTS, persistent: PERSISTENCE_CHOICES },
  }
  await expect(asJson(surface)).toMatchFileSnapshot(recorded('package'))
})

test('the command line', async () => {
  const help = async (...args: string[]) => (await run([...args, '--help'])).stdout
  const flagsIn = (text: string) => matches(text, /^ {2}(-.*?) {2}/gm)
  const commands = matches(await help(), /^ {2}(?!help)([a-z][\w-]*) /gm)
  const flags = await Promise.all(commands.map(async (command) => [command, flagsIn(await help(command))]))
  await expect(asJson({ '': flagsIn(await help()), ...Object.fromEntries(flags) })).toMatchFileSnapshot(
    recorded('command-line'),
  )
})

test.each(GENERATIONS)('routes, slash commands and deep mode on DSH %s', async (generation) => {
  const { host, load, turn } = await pluginHost({ generation, mode: FULL, isLoaded: false })
  const commands = host.ctx.get('commands')
  const { register } = commands
  const slashCommands = new Set<string>()
  commands.register = function (command) {
    slashCommands.add(`/${command.name} ${command.input?.hint ?? ''}`.trim())
    return register.call(this, command)
  }
  await load({ deepMode: true })
  const agent = await host.createAgent({ preset: 'ptc' })
  const { sdk } = await turn(agent)
  const ask = async (operation, request) =>
    generation === '0.1'
      ? host.rpc(RPC_CHANNEL, operation, request)
      : (await host.fetch(FETCH_TRANSPORT.path(operation), { method: 'POST', body: JSON.stringify(request) })).json()

  const routes = []
  for (const operation of OPERATIONS) {
    const { value } = await ask(operation, {
      path: 'C:\\msys64',
      language: 'en',
      key: 'dialect',
      dialect: 'bash',
      sessionId: agent.id,
      callId: '',
      subjects: [{ kind: 'shell', sessionId: agent.id }],
    })
    const answer = Array.isArray(value) ? 'a list' : Object.keys(value).toSorted().join(' ')
    routes.push({ paths: [RPC_TRANSPORT.path(operation), FETCH_TRANSPORT.path(operation)], answer })
  }
  const catalog = withoutProse(sdk.find(({ name }) => name === 'deep_ptc_tools'))
  await expect(asJson({ routes, slashCommands: [...slashCommands].toSorted(), catalog })).toMatchFileSnapshot(
    recorded('host'),
  )
})

test.each(GENERATIONS.flatMap((generation) => Object.keys(SHELLS).map((kind) => [kind, generation] as const)))(
  "%s on DSH %s has each preset's recorded schemas, in at most 2,400 bytes",
  async (kind, generation) => {
    for (const persistent of ['always', 'never']) {
      const { platform, config } = SHELLS[kind]
      const { host } = await pluginHost({
        generation,
        platform,
        mode: FULL,
        config: { ...config, persistent, runShellTool: true },
      })
      expect((await host.ctx.get('shellDiscovery').resolve()).shell.kind).toBe(kind)
      for (const preset of ['standard', 'cordis', 'ptc', 'minimal'] as const) {
        const agent = await host.createAgent({ preset })
        const tools = {
          [preset === 'minimal' ? 'minimal-tool' : 'tool']: kind === 'zsh' ? 'zsh' : 'bash',
          'run-shell': 'run_shell',
          ...(preset !== 'minimal' && { 'job-input': 'job_input' }),
        }
        for (const [file, name] of Object.entries(tools)) {
          const { description, parameters, output } = host.ctx.get('tools').get(name, agent)
          expect(Buffer.byteLength(JSON.stringify({ name, description, parameters }))).toBeLessThanOrEqual(
            MAX_SCHEMA_BYTES,
          )
          await expect(asJson(withoutProse({ parameters, output: output.schema }))).toMatchFileSnapshot(recorded(file))
        }
      }
    }
  },
)
