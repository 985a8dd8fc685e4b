import { messageOf } from '../../base/unknown.ts'
import type { JobOutcome, JobWork } from '../../host/jobs.ts'
import type { OutputStream } from '../../host/types.ts'
import type { Execution, Outcome } from '../../shell/execution.ts'
import type { CommandOutput } from '../../shell/output/command-output.ts'
import { bothStreams, joinLines, noteLines } from '../../shell/output/text.ts'
import { denialMarkers } from '../../shell/sandbox-report.ts'

/** A command as a job sees it. */
export function jobWorkOf(execution: Execution, offersEscalation: boolean): JobWork {
  const { output, finished } = execution
  let closingLines: string[] = []
  const takeClosingLines = (): string => closingLines.splice(0).join('\n')

  return {
    cancel: () => execution.stop(),
    done: finished.then(
      (outcome) => {
        closingLines = [...noteLines(outcome.notes), ...denialMarkers(outcome.sandbox, offersEscalation)]
        return describe(outcome, execution.isStopped)
      },
      (error: unknown) => {
        closingLines = [messageOf(error)]
        return { status: 'failed', detail: 'the command did not start' }
      },
    ),
    readRendered() {
      output.release()
      return joinLines(takeRendered(output), takeClosingLines())
    },
    readStream(channel) {
      output[channel].release('resting')
      const stream = output[channel].take()
      return channel === 'stderr' ? { ...stream, text: joinLines(stream.text, takeClosingLines()) } : stream
    },
  }
}

/** The unread output of a command that is still running. */
export function takeRendered(output: CommandOutput): string {
  const { stdout, stderr } = output.take()
  return joinLines(
    bothStreams(stdout.text, stderr.text),
    lossMarker([stdout, stderr].filter(({ truncated }) => truncated)),
  )
}

function lossMarker(truncated: OutputStream[]): string {
  if (truncated.length === 0) return ''
  const paths = truncated.map(({ spillPath }) => spillPath ?? '(unavailable)')
  return `[some output was dropped from memory; full output: ${paths.join(', ')}]`
}

function describe({ exitCode, signal, stopped }: Outcome, wasCancelled: boolean): JobOutcome {
  if (stopped !== undefined) return { status: 'killed', detail: `stopped: ${stopped}` }
  if (signal !== null) return { status: 'killed', detail: `signal: ${signal}` }
  if (wasCancelled || exitCode === null) return { status: 'killed', detail: 'killed before exit' }
  return { status: 'completed', detail: `exit code: ${exitCode}`, exitCode }
}
