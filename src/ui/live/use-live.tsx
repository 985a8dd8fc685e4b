import { createContext, useCallback, useContext, useEffect, useSyncExternalStore, type ComponentType } from 'react'
import type { Subject, SubjectKind } from '../../shared/live.ts'
import type { Known, Updates } from './updates.ts'

const CurrentUpdates = createContext<Updates | undefined>(undefined)
const NOTHING = {}

/** Below it, `useLive` works. */
export function withUpdates<Props extends object>(
  updates: Updates,
  Component: ComponentType<Props>,
): ComponentType<Props> {
  return (props) => (
    <CurrentUpdates.Provider value={updates}>
      <Component {...props} />
    </CurrentUpdates.Provider>
  )
}

export function useUpdates(): Updates {
  const updates = useContext(CurrentUpdates)
  if (!updates) throw new Error('useLive needs withUpdates above it')
  return updates
}

/** What is known of a subject. While `isHeld`, every change to it arrives. */
export function useLive<Kind extends SubjectKind>(subject: Subject<Kind> | undefined, isHeld = false): Known<Kind> {
  const updates = useUpdates()
  const key = JSON.stringify(subject)
  const watch = useCallback((listener: () => void) => (subject ? updates.watch(subject, listener) : () => {}), [key])
  const known = useSyncExternalStore(watch, () => (subject ? updates.known(subject) : NOTHING))
  useEffect(() => (subject && isHeld ? updates.hold(subject) : undefined), [key, isHeld])
  return known
}
