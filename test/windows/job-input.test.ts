import { afterAll, beforeAll } from 'vitest'
import { startDsh, type Dsh } from '../support/index.ts'
import { testServersAndPrompts } from '../support/job-scenes.ts'

let dsh: Dsh
beforeAll(async () => {
  dsh = await startDsh({ platform: 'windows', permissionMode: 'danger-full-access', codePage: 936 })
})
afterAll(() => dsh?.stop())

testServersAndPrompts(() => dsh, 'python')
