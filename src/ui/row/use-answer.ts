import { useEffect, useState } from 'react'
import { causeOf } from '../ask.ts'

export interface Answer<Value> {
  value?: Value
  failure?: string
}

/** Asks whenever `question` changes and stays for `delayMs`. An answer to an earlier question is never given. */
export function useAnswer<Value>(question: string | undefined, ask: () => Promise<Value>, delayMs = 0): Answer<Value> {
  const [answered, setAnswered] = useState<Answer<Value> & { question?: string }>({})
  useEffect(() => {
    if (question === undefined) return
    let isCurrent = true
    const settle = (answer: Answer<Value>): void => {
      if (isCurrent) setAnswered({ question, ...answer })
    }
    const timer = setTimeout(() => {
      ask().then(
        (value) => settle({ value }),
        (error) => settle({ failure: causeOf(error) }),
      )
    }, delayMs)
    return () => {
      isCurrent = false
      clearTimeout(timer)
      setAnswered({})
    }
  }, [question])
  return answered.question === question ? answered : {}
}
