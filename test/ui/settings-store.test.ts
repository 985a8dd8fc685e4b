import { expect, test } from 'vitest'
import { DEFAULT_SETTINGS } from '../../src/shared/settings.ts'
import { SettingsStore } from '../../src/ui/settings-store.ts'

/** A form that, like DSH 0.1's, does not say whether it saved. The test answers each status request. */
function setUp(value: Record<string, unknown> = {}) {
  const requests: PromiseWithResolvers<any>[] = []
  const store = new SettingsStore(() => requests[requests.push(Promise.withResolvers()) - 1].promise)
  const form = {
    refuses: false,
    getSnapshot: () => ({ status: 'ready' as const, writable: true, value }),
    subscribe: () => () => {},
    async set(key: string, saved: unknown) {
      if (!form.refuses) value[key] = saved
    },
  }
  store.connect(form)
  const answer = (index: number, settings: object) =>
    requests[index].resolve({ settings: { ...DEFAULT_SETTINGS, ...settings } })
  return { store, form, requests, answer, shown: () => store.getSnapshot().settings }
}

test('saved values that no control can show get their defaults until the status cleans them', async () => {
  const { answer, shown } = setUp({ commandCard: true, sleepGuard: 'yes', toolPreferences: [null], bashPath: {} })
  expect(shown()).toEqual({ ...DEFAULT_SETTINGS, commandCard: true })
  answer(0, { sleepGuard: true })
  await expect.poll(() => shown().sleepGuard).toBe(true)
})

test('a slow old status does not undo a save', async () => {
  const { store, requests, answer, shown } = setUp()
  const saving = store.save('dialect', 'zsh')
  expect(shown().dialect).toBe('zsh')
  await expect.poll(() => requests.length).toBe(2)
  answer(1, { dialect: 'zsh' })
  expect(await saving).toBe(true)
  answer(0, { dialect: 'auto' })
  await new Promise(setImmediate)
  expect(shown().dialect).toBe('zsh')
})

test('a save that is silently refused is taken back and reported, until one succeeds', async () => {
  const { store, form, requests, shown } = setUp()
  form.refuses = true
  expect(await store.save('prestart', false)).toBe(false)
  expect([shown().prestart, store.getSnapshot().unsaved]).toEqual([true, { prestart: '' }])

  form.refuses = false
  const saving = store.save('prestart', false)
  await expect.poll(() => requests.length).toBe(2)
  requests[1].reject(new Error('offline'))
  await saving
  expect(store.getSnapshot()).toMatchObject({ settings: { prestart: false }, statusFailure: 'offline' })
  expect(store.getSnapshot().unsaved).toEqual({})
})

test('a save that DSH refuses only for a moment goes through', async () => {
  const { store, form, requests, answer } = setUp()
  form.refuses = true
  const saving = store.save('prestart', false)
  await new Promise(setImmediate)
  form.refuses = false
  await expect.poll(() => requests.length).toBe(2)
  answer(1, { prestart: false })
  expect(await saving).toBe(true)
})
