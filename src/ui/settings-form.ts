import { ROW_ID } from '../shared/names.ts'
import { guarded, type Disposer, type PageContext } from './host.ts'

/** On Windows DSH's save fails while anything has its settings file open. */
const RETRY_PAUSES_MS = [150, 300, 600]

export interface FormSnapshot {
  status: 'loading' | 'ready' | 'unavailable'
  writable: boolean
  /** The row's `config:` under what this page saved, unchecked. */
  value?: Record<string, unknown>
  /** What this page saved. */
  user?: Record<string, unknown>
}

/** DSH's store for our settings. */
export interface SettingsForm {
  getSnapshot(): FormSnapshot
  subscribe(listener: () => void): Disposer
  /** DSH 0.2 says whether it saved. DSH 0.1 resolves to nothing either way. */
  set(key: string, value: unknown): Promise<boolean | void>
}

/** Each generation has one of the two services, so neither may be required. */
export function whenFormAvailable(page: PageContext, use: (form: SettingsForm) => Disposer): void {
  function from<Service>(name: string, open: (service: Service) => SettingsForm): void {
    page.inject([name], (ctx) => void guarded(name, () => ctx.effect(() => use(open(ctx.get(name) as Service)))))
  }
  from<{ get(id: string): SettingsForm }>('configForms', (forms) => forms.get(ROW_ID))
  from<{ bind(spec: object): SettingsForm }>('settingsScope', (scopes) => scopes.bind({ namespace: ROW_ID }))
}

/** Throws if DSH could not be reached, and gives false if it refused. */
export async function write(form: SettingsForm, key: string, value: unknown): Promise<boolean> {
  for (const pauseMs of RETRY_PAUSES_MS) {
    if (await writeOnce(form, key, value)) return true
    await new Promise((resolve) => setTimeout(resolve, pauseMs))
  }
  return writeOnce(form, key, value)
}

async function writeOnce(form: SettingsForm, key: string, value: unknown): Promise<boolean> {
  const verdict = await form.set(key, value)
  return verdict ?? JSON.stringify(form.getSnapshot().value?.[key]) === JSON.stringify(value)
}
