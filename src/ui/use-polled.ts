import { useEffect, useState } from 'react'

/**
 * Asks at once when `subject` or `cue` changes, and again after each `pauseMs` while the page is visible. DSH gives a
 * plugin no way to push to its page. A failure drops the answer, since it may no longer be true.
 */
export function usePolled<Value>(
  subject: string | undefined,
  cue: unknown,
  ask: () => Promise<Value>,
  /** Nothing once the answer is final. */
  pauseMs: (answer: Value | undefined) => number | undefined,
): Value | undefined {
  const [answered, setAnswered] = useState<{ subject?: string; value?: Value }>({})
  useEffect(() => {
    if (subject === undefined) return
    let isCurrent = true
    let timer: ReturnType<typeof setTimeout> | undefined
    async function poll(): Promise<void> {
      if (document.hidden) return document.addEventListener('visibilitychange', poll, { once: true })
      const value = await ask().catch(() => undefined)
      if (!isCurrent) return
      setAnswered((last) => (JSON.stringify(last) === JSON.stringify({ subject, value }) ? last : { subject, value }))
      const pause = pauseMs(value)
      if (pause !== undefined) timer = setTimeout(poll, pause)
    }
    void poll()
    return () => {
      isCurrent = false
      clearTimeout(timer)
      document.removeEventListener('visibilitychange', poll)
    }
  }, [subject, cue])
  return answered.subject === subject ? answered.value : undefined
}
