import { useMemo } from 'react'
import { PACKAGE_NAME } from '../../shared/names.ts'
import { useLive } from '../live/use-live.tsx'
import { isOpen } from './outcome.ts'
import { fields, needsFacts, readCall, type CommandCall } from './read-call.ts'

const FILE_OF_OUTPUT = new RegExp(`[\\\\/](${PACKAGE_NAME}-\\d+-\\w+-\\w+\\.log)`)

export interface ShownCall extends CommandCall {
  address: { sessionId: string; callId: string }
  /** The output names a file that holds all of it, and that file is gone. */
  isFileGone: boolean
  /** Whether the plugin's other half has said what it knows. */
  isAnswered: boolean
}

/** The call in a tool view's props, with what only the plugin's other half knows: an approval, a job's output and end. */
export function useCall(props: Record<string, unknown>): ShownCall | undefined {
  const { toolName, phase, block } = props
  const [sessionId, callId] = [String(props.sessionId), String(props.callId)]
  const isSettled = fields(block).kind === 'tool-result'
  const { value, isInDoubt } = useLive(
    needsFacts(props) ? { kind: 'call', sessionId, id: callId } : undefined,
    !isSettled,
  )
  const { call, file } = useMemo(() => {
    let read = readCall({ toolName, phase, block }, value ?? {})
    if (isInDoubt && read?.outcome && isOpen(read.outcome))
      read = { ...read, runningSince: undefined, outcome: { state: 'unreachable' } }
    return { call: read, file: read?.latest ? undefined : FILE_OF_OUTPUT.exec(read?.output ?? '')?.[1] }
  }, [toolName, phase, block, value, isInDoubt])
  const isFileGone = useLive(file === undefined ? undefined : { kind: 'file', sessionId, id: file }).value === false
  return call && { ...call, address: { sessionId, callId }, isFileGone, isAnswered: value !== undefined }
}
