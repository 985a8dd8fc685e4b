import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { definitionsFor } from '../../src/command/applets/library.ts'
import { functionsFor } from '../../src/command/ash/library.ts'
import { ROOT } from '../support/folders.ts'

/** One file replaces the other's function on purpose, or no shell is sent both. */
const MAY_SHARE_NAMES = [
  'applets/common.sh applets/tools.sh',
  'ash/scripts.sh switches/scripts.sh',
  'guard/calls.sh guard/guard.sh',
  'switches/find.sh switches/run-ash.sh',
  'switches/run-ash.sh switches/run.sh',
]

const FOLDER = join(ROOT, 'src', 'command')
const functionsIn = (code: string) => [...new Set(code.match(/(?<=function )__dsh_\w+|__dsh_\w+(?=\(\) \{)/g))]
const DEFINED = readdirSync(FOLDER, { recursive: true, encoding: 'utf8' })
  .map((file) => file.replaceAll('\\', '/'))
  .filter((file) => file.endsWith('.sh') && file !== 'applets/awk.sh')
  .toSorted()
  .flatMap((file) => functionsIn(readFileSync(join(FOLDER, file), 'utf8')).map((name) => ({ name, file })))

test("no shell function takes the name of another file's", () => {
  expect(DEFINED.length).toBeGreaterThan(100)
  const clashes = [...Map.groupBy(DEFINED, ({ name }) => name)]
    .map(([name, places]) => [name, places.map(({ file }) => file).join(' ')])
    .filter(([, places]) => places.includes(' ') && !MAY_SHARE_NAMES.includes(places))
  expect(clashes).toEqual([])
})

test.each([
  ['applets/', (name: string) => definitionsFor(name, true).own],
  ['ash/', functionsFor],
])('a new ash is sent every function that one in %s calls', (folder, definitionsOf) => {
  // A script has the channel from its start. Of `__dsh_run` and `__dsh_script`, each is called only where it is defined.
  const sendable = DEFINED.filter(({ name, file }) => file !== 'channel.sh' && !/^__dsh_(run|script)$/.test(name))
  const missing = DEFINED.filter(({ file }) => file.startsWith(folder)).flatMap(({ name }) => {
    const sent = definitionsOf(name).join('')
    const called = [name, ...(sent.match(/(?<![${])__dsh_\w+(?![\w=])/g) ?? [])]
    const known = [...functionsIn(sent), ...(sent.match(/(?<=\blocal .*)__dsh_\w+/g) ?? [])]
    return sendable
      .filter((each) => called.includes(each.name) && !known.includes(each.name))
      .map((each) => [name, each])
  })
  expect(missing).toEqual([])
})
