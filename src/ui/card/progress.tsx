// How a call stands. Our card shows these parts, and so does the line under DSH's own row.
import { useEffect, useReducer, useState, type MouseEvent, type ReactNode } from 'react'
import type { LatestOutput } from '../../shared/live.ts'
import { causeOf } from '../ask.ts'
import { usePage } from '../context.tsx'
import { useUpdates } from '../live/use-live.tsx'
import { isFailure } from './outcome.ts'
import type { CommandCall, Wait } from './read-call.ts'
import { useCardTexts, type CardTexts } from './texts.ts'
import type { ShownCall } from './use-call.ts'

/** The state of the command or its job. */
export function State({ call: { outcome, jobId } }: { call: CommandCall }): ReactNode {
  const texts = useCardTexts()
  const words = [jobId !== undefined && texts.job(jobId), outcome && texts.states[outcome.state](outcome.detail)]
  const label = words.filter(Boolean).join(' · ')
  return (
    label && (
      <span className="ssw-card-outcome" data-failed={outcome && isFailure(outcome)}>
        {label}
      </span>
    )
  )
}

export function isUnmatched({ pattern, ending }: Wait): boolean {
  return pattern !== undefined && ending !== undefined && ending !== 'matched'
}

/** What is awaited, and how the wait ended. */
export function WaitLine({ wait }: { wait: Wait }): ReactNode {
  const texts = useCardTexts()
  const { pattern, ending } = wait
  if (pattern === undefined) {
    const words = ending ? texts.withoutPattern[ending] : texts.anyOutput
    return words && <p className="ssw-card-wait">{words}</p>
  }
  return (
    <p className="ssw-card-wait" data-unmatched={isUnmatched(wait)}>
      {ending ? texts.waitedFor : texts.waitingFor} <code>{pattern}</code>
      {ending && ` · ${texts.withPattern[ending]}`}
    </p>
  )
}

/** The two streams are apart, since their order is not known. */
export function Latest({
  latest: { stdout, stderr, isCut },
  ifEmpty,
}: {
  latest: LatestOutput
  ifEmpty?: string
}): ReactNode {
  const texts = useCardTexts()
  const cut = (text: string, other: string): string => (isCut && text.length >= other.length ? `…\n${text}` : text)
  return (
    <>
      {(stdout !== '' || (stderr === '' && ifEmpty)) && (
        <Output label={texts.latestOutput} text={cut(stdout, stderr)} ifEmpty={ifEmpty} isLatest />
      )}
      {stderr !== '' && <Output label={texts.latestErrors} text={`[stderr]\n${cut(stderr, stdout)}`} isLatest />}
    </>
  )
}

/** It takes the focus, so that a keyboard can scroll it. */
export function Output(props: { label: string; text: string; ifEmpty?: string; isLatest?: boolean }): ReactNode {
  const { label, text, ifEmpty, isLatest } = props
  return (
    <pre
      className="ssw-card-output"
      role="group"
      aria-label={label}
      tabIndex={0}
      data-empty={text === ''}
      data-latest={isLatest}
    >
      <span>{text || ifEmpty}</span>
    </pre>
  )
}

/** Whole seconds since then, by DSH's clock. */
export function useSecondsSince(since: number | undefined): number | undefined {
  const updates = useUpdates()
  const [, tick] = useReducer((count: number) => count + 1, 0)
  const ms = since === undefined ? undefined : Math.max(0, updates.now() - since)
  useEffect(() => {
    const timer = ms === undefined ? undefined : setTimeout(tick, 1000 - (ms % 1000))
    return () => clearTimeout(timer)
  })
  return ms === undefined ? undefined : Math.floor(ms / 1000)
}

/** The time so far, and the button that ends the command. */
export function Running({ call: { runningSince, jobId, outcome, address } }: { call: ShownCall }): ReactNode {
  const [{ store }, texts, seconds] = [usePage(), useCardTexts(), useSecondsSince(runningSince)]
  const [failure, setFailure] = useState<string>()
  if (seconds === undefined) return null

  function end({ currentTarget }: MouseEvent): void {
    // The button is about to go, and would take the keyboard's place with it.
    currentTarget
      .closest('.ssw-card, .ssw-host-row')
      ?.querySelector<HTMLElement>('summary, [role=button]')
      ?.focus({ preventScroll: true })
    setFailure(undefined)
    store.ask('stop', address).catch((error) => setFailure(causeOf(error)))
  }
  return (
    <span className="ssw-card-running">
      <span role="timer" aria-label={texts.timeSoFar}>
        {duration(seconds, texts)}
      </span>
      <button type="button" disabled={outcome?.state === 'stopping'} onClick={end}>
        {jobId === undefined ? texts.endCommand : texts.endJob}
      </button>
      {failure !== undefined && <span role="alert">{texts.notEnded(failure)}</span>}
    </span>
  )
}

function duration(seconds: number, { units }: CardTexts): string {
  const amounts = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, seconds % 60]
  const first = seconds >= 3600 ? 0 : seconds >= 60 ? 1 : 2
  return amounts
    .map((amount, index) => `${amount} ${units[index]}`)
    .slice(first, first + 2)
    .join(' ')
}

/** What the reader must know of a result's output. */
export function outputRemark(call: ShownCall, texts: CardTexts): string | undefined {
  if (call.isFileGone) return texts.fileGone
  if (call.input) return call.input.lacksNewline ? texts.noNewline : undefined
  if (call.jobId === undefined || call.latest || !call.isAnswered || call.directory === undefined) return undefined
  return call.output ? texts.onlyTheStart : texts.outputNotKept
}
