import { expect, test } from 'vitest'
import { Machine } from '../../src/base/machine.ts'
import { newFolders } from '../../src/shell/new-folders.ts'

test("gives the registry's folders that DSH lacks, the system's first, expanded and once each", async () => {
  const machine = new Machine('win32', { Path: 'C:\\Windows;C:\\old\\', USERNAME: 'me' }, undefined, undefined)
  const values = {
    HKLM: { Path: 'c:\\windows\\;"C:\\New Tool";;.', USERNAME: 'SYSTEM' },
    HKCU: { Path: 'C:/OLD;%SDK%\\bin;%UNSET%\\bin;c:\\new tool', SDK: 'D:\\%USERNAME%' },
  }
  const registry = { values: async (key: string) => values[key.slice(0, 4)] }
  expect(await newFolders(registry, machine)).toEqual(['C:\\New Tool', 'D:\\me\\bin'])
})
