// DSH 0.1 draws its bash row from views that its server makes with the tool's presenters. Until a conversation is open
// there, as after a restart, it finds another tool's presenters or none. So the page makes the views from the log.
import type { ComponentType, ReactNode } from 'react'
import { ROW_ID } from '../../shared/names.ts'
import { usePage, withPage, type Page, type Translate } from '../context.tsx'
import { guarded, type Disposer, type PageContext, type RegisteredEntry } from '../host.ts'
import type { SettingsStore } from '../settings-store.ts'
import { fields, type CommandCall } from './read-call.ts'
import { stateLabel, useCall } from './use-call.ts'

const SLOT = 'tool.call.toolview'
/** Over DSH's row at 0, and under any plugin's card. */
const JUST_OVER_DSH = -0.17

export function informHostRow(ctx: PageContext, store: SettingsStore): void {
  let wrapped: { entry: RegisteredEntry; remove?: Disposer } | undefined
  function follow(): void {
    const entry = ctx.slots.entries(SLOT).find(({ options }) => options.key === 'bash' && !options.priority)
    if (entry === wrapped?.entry) return
    const previous = wrapped
    wrapped = entry && { entry }
    previous?.remove?.()
    if (!wrapped) return
    const view = informed(ctx, store, wrapped.entry)
    const options = { name: SLOT, key: 'bash', priority: JUST_OVER_DSH, locale: wrapped.entry.locale }
    wrapped.remove = guarded("DSH's row for bash", () => ctx.slots.register(options, view))
  }
  ctx.effect(() => ctx.slots.subscribe(SLOT, follow))
  follow()
}

function informed(
  ctx: PageContext,
  store: SettingsStore,
  entry: RegisteredEntry,
): ComponentType<Record<string, unknown>> {
  const Informed = withPage(ctx, store, function Informed({ theirs }: { theirs: Record<string, unknown> }): ReactNode {
    const [page, call, block] = [usePage(), useCall(theirs), fields(theirs.block)]
    // Without a folder it is not our call, or from before we recorded one.
    const views = call?.directory === undefined ? {} : viewsOf(call, block.isError === true, page)
    return <entry.component {...theirs} block={{ ...block, ...views }} />
  })
  const t = ctx.locale.bind(ROW_ID) as Translate
  return (theirs) => <Informed theirs={theirs} t={t} />
}

/** DSH's row has no place for a job or the sandbox, so they follow the description. */
function viewsOf(call: CommandCall, isError: boolean, { t, settings }: Page): object {
  const { command, directory, output, outcome, jobId, unsandboxed } = call
  const isPlain = jobId === undefined && ['running', 'exited', 'killed'].includes(outcome?.state ?? '')
  const mark = unsandboxed && settings.showSandboxNote && t('chip.sandbox.off')
  const description = [call.description || command.split('\n', 1)[0], !isPlain && stateLabel(call, t), mark]
  const ending = { exitCode: call.exitCode ?? undefined, signal: call.signal ?? undefined }
  return {
    callView: {
      card: 'terminal',
      title: command,
      description: description.filter(Boolean).join(' · '),
      cwd: directory,
    },
    // The row shows an error's first line in place of the description.
    ...(isError && mark && { content: [{ type: 'text', text: `${mark} · ${output}` }] }),
    ...(!isError && { resultView: { card: 'terminal', output, ...ending } }),
  }
}
