import { expect, test } from 'vitest'
import { gitBash } from '../../../src/shell/kinds/cygwin-family.ts'
import { Machine } from '../../../src/base/machine.ts'
import { fakeWindows, GIT, GIT_BASH, HOME } from '../../doubles/machine.ts'
import { servicesOn } from '../../services/discovery/services.ts'

const SHELL = { kind: 'git-bash', path: GIT_BASH, root: GIT } as const

test.each([
  [{ HOME: 'D:\\me', HOMEDRIVE: 'H:', HOMEPATH: '\\me' }, 'D:\\me'],
  [{ HOMEDRIVE: 'H:', HOMEPATH: '\\me' }, 'H:\\me'],
  [{ HOMEDRIVE: 'Z:', HOMEPATH: '\\offline' }, HOME],
  [{ HOMEDRIVE: 'C:', HOMEPATH: '\\WINDOWS\\system32' }, HOME],
  [{}, HOME],
])("with %j, bash and the file tools take %s for home, as Git's launcher does", async (variables, home) => {
  const windows = fakeWindows(variables).installGit().folder('H:\\me')
  const environment = gitBash.environment!(SHELL, servicesOn(windows).container.resolve(Machine))
  expect(environment.HOME).toBe(home)
  expect(environment.PATH!.split(';').slice(0, 3)).toEqual([`${GIT}\\mingw64\\bin`, `${GIT}\\usr\\bin`, `${home}\\bin`])
  expect(await servicesOn(windows).paths.toHost(SHELL, '~/x')).toBe(`${home}\\x`)
})
