import { ROW_ID } from '../shared/names.ts'
import type { Ask } from './ask.ts'
import { whenPageResumes, type PageContext } from './host.ts'

/** Tells the plugin's other half which language to answer in. Of several pages, the one in use wins. */
export function reportLanguage(ctx: PageContext, ask: Ask): void {
  const t = ctx.locale.bind(ROW_ID)
  let reported: string | undefined
  function report(): void {
    const language = t('language') === 'zh' ? 'zh' : 'en'
    if (language === reported) return
    reported = language
    ask('language', { language }).catch(() => (reported = undefined))
  }
  ctx.effect(() => ctx.locale.subscribe(report))
  whenPageResumes(ctx, () => {
    reported = undefined
    report()
  })
  report()
}
