import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { ROOT } from '../support/folders.ts'

/** One file replaces the other's function on purpose, or no shell is sent both. */
const MAY_SHARE_NAMES = [
  'applets/common.sh applets/tools.sh',
  'ash/scripts.sh switches/scripts.sh',
  'guard/calls.sh guard/guard.sh',
  'switches/find.sh switches/run-ash.sh',
  'switches/run-ash.sh switches/run.sh',
]

test("no shell function takes the name of another file's", () => {
  const folder = join(ROOT, 'src', 'command')
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((file) => file.replaceAll('\\', '/'))
  const defined = files
    .filter((file) => file.endsWith('.sh') && file !== 'applets/awk.sh')
    .toSorted()
    .flatMap((file) => {
      const names = readFileSync(join(folder, file), 'utf8').match(/(?<=function )__dsh_\w+|__dsh_\w+(?=\(\) \{)/g)
      return [...new Set(names)].map((name) => ({ name, file }))
    })
  expect(defined.length).toBeGreaterThan(100)
  const clashes = [...Map.groupBy(defined, ({ name }) => name)]
    .map(([name, places]) => [name, places.map(({ file }) => file).join(' ')])
    .filter(([, places]) => places.includes(' ') && !MAY_SHARE_NAMES.includes(places))
  expect(clashes).toEqual([])
})
