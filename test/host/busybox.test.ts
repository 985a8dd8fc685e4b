import { afterAll, beforeAll, describe } from 'vitest'
import { busyboxContract, deniedWrite } from '../support/busybox-contract.ts'
import { startDsh, type Dsh } from '../support/index.ts'

describe.skipIf(process.platform !== 'linux')('BusyBox in real DSH, under bubblewrap', () => {
  let dsh: Dsh
  beforeAll(async () => {
    dsh = await startDsh({ config: { dialect: 'busybox' } })
  })
  afterAll(() => dsh?.stop())

  busyboxContract(() => dsh)
  deniedWrite(() => dsh)
})
