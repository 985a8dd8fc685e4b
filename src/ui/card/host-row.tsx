// DSH 0.1 draws its bash row from views that its server makes with the tool's presenters. Until a conversation is open
// there, as after a restart, it finds another tool's presenters or none. So the page makes the views from the log.
import type { ComponentType, ReactNode } from 'react'
import { ROW_ID } from '../../shared/names.ts'
import { usePage, withPage, type Translate } from '../context.tsx'
import { guarded, type Disposer, type PageContext, type RegisteredEntry } from '../host.ts'
import type { Updates } from '../live/updates.ts'
import { withUpdates } from '../live/use-live.tsx'
import type { SettingsStore } from '../settings-store.ts'
import { Card } from './card.tsx'
import { Latest, outputRemark, Running, State, useSecondsSince, WaitLine } from './progress.tsx'
import { fields, type CommandCall } from './read-call.ts'
import { useCardTexts } from './texts.ts'
import { useCall, type ShownCall } from './use-call.ts'

const SLOT = 'tool.call.toolview'
/** Over DSH's row at 0, and under any plugin's card. */
const JUST_OVER_DSH = -0.17
/** The approval prompt shows a shorter one at a glance. */
const LONG_COMMAND = 200

export function informHostRow(ctx: PageContext, store: SettingsStore, updates: Updates): void {
  let wrapped: { entry: RegisteredEntry; remove?: Disposer } | undefined
  function follow(): void {
    const entry = ctx.slots.entries(SLOT).find(({ options }) => options.key === 'bash' && !options.priority)
    if (entry === wrapped?.entry) return
    const previous = wrapped
    wrapped = entry && { entry }
    previous?.remove?.()
    if (!wrapped) return
    const view = withUpdates(updates, informed(ctx, store, wrapped.entry))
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
    const [{ settings }, texts, call, block] = [usePage(), useCardTexts(), useCall(theirs), fields(theirs.block)]
    // DSH's row cuts long lines short, and the user must be able to read all that they approve.
    if (call?.outcome?.state === 'awaiting-approval' && call.command.length > LONG_COMMAND) return <Card {...theirs} />
    // Without a folder it is not our call, or from before we recorded one.
    const ours = call?.directory === undefined ? undefined : call
    const mark = ours?.unsandboxed && settings.showSandboxNote ? texts.noSandbox : undefined
    return (
      <div className="ssw-host-row">
        <entry.component {...theirs} block={{ ...block, ...(ours && viewsOf(ours, block.isError === true, mark)) }} />
        {ours && <UnderRow call={ours} />}
      </div>
    )
  })
  const t = ctx.locale.bind(ROW_ID) as Translate
  return (theirs) => <Informed theirs={theirs} t={t} />
}

/** The sandbox and the shell go ahead of the description, since DSH cuts off the end of a long one. */
function viewsOf(call: CommandCall, isError: boolean, mark: string | undefined): object {
  const { tool, command, directory, latest, shell } = call
  const headed = (text = ''): string => [mark, shell !== tool && shell, text].filter(Boolean).join(' · ')
  const printed = latest && [latest.stdout, latest.stderr && `[stderr]\n${latest.stderr}`].filter(Boolean).join('\n')
  const description = headed(call.description || command.split('\n', 1)[0])
  const ending = { exitCode: call.exitCode ?? undefined, signal: call.signal ?? undefined }
  return {
    callView: { card: 'terminal', title: command, description, cwd: directory },
    ...(isError
      ? // The row shows an error's first line in place of the description.
        { content: [{ type: 'text', text: [headed(call.output), printed].filter(Boolean).join('\n') }] }
      : { resultView: { card: 'terminal', output: printed ?? call.output, ...ending } }),
  }
}

/** What DSH's row has no place for. A command that ends within a second shows none of it, so the page keeps still. */
function UnderRow({ call }: { call: ShownCall }): ReactNode {
  const { jobId, outcome, wait, latest } = call
  const remark = outputRemark(call, useCardTexts())
  const seconds = useSecondsSince(call.runningSince)
  const isLive = seconds !== undefined && (seconds > 0 || jobId !== undefined)
  const hasState =
    jobId !== undefined ||
    ['unreachable', 'stopping', 'stopped', 'interrupted', 'timed-out'].includes(outcome?.state ?? '')
  if (!isLive && !hasState && !wait && !remark) return null
  return (
    <div className="ssw-under-row" data-job={jobId !== undefined}>
      {(isLive || hasState) && (
        <div className="ssw-card-facts">
          <State call={call} />
          <Running call={call} />
        </div>
      )}
      {wait && <WaitLine wait={wait} />}
      {remark && <p className="ssw-card-remark">{remark}</p>}
      {isLive && latest && <Latest latest={latest} />}
    </div>
  )
}
