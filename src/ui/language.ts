import { ROW_ID } from '../shared/names.ts'
import { MODE_NAMES, type Terms } from '../shared/words.ts'
import type { Ask } from './ask.ts'
import { whenPageResumes, type PageContext } from './host.ts'

/** DSH 0.2 translates its modes under these keys. DSH 0.1 shows their English names. */
const MODE_KEYS = {
  'read-only': 'preset.readOnly',
  'workspace-write': 'preset.workspaceWrite',
  'danger-full-access': 'preset.fullAccess',
}

export function pageTerms({ locale }: PageContext): Terms {
  const [theirs, ours] = [locale.bind('settings.permission'), locale.bind(ROW_ID)]
  // A key that has no text comes back as it is.
  const modes = Object.entries(MODE_KEYS).flatMap(([mode, key]) =>
    theirs(key) === key ? [] : [[MODE_NAMES[mode], theirs(key)]],
  )
  return Object.fromEntries([...modes, ...['bashPath', 'busyboxPath'].map((key) => [key, `“${ours(key)}”`])]) as Terms
}

/** Tells the plugin's other half which language to answer in. Of several pages, the one in use wins. */
export function reportLanguage(ctx: PageContext, ask: Ask): void {
  const t = ctx.locale.bind(ROW_ID)
  let reported: string | undefined
  function report(): void {
    const request = { language: t('language') === 'zh' ? 'zh' : 'en', terms: pageTerms(ctx) } as const
    if (JSON.stringify(request) === reported) return
    reported = JSON.stringify(request)
    ask('language', request).catch(() => (reported = undefined))
  }
  ctx.effect(() => ctx.locale.subscribe(report))
  whenPageResumes(ctx, () => {
    reported = undefined
    report()
  })
  report()
}
