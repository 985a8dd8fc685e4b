/** Ctrl+C, a kill, and the closing of the terminal. */
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const

/** Until `work` has cleaned up and settled, each of them only cancels it. People press Ctrl+C more than once. */
export async function withInterrupts<Result>(cancel: () => void, work: () => Promise<Result>): Promise<Result> {
  for (const signal of SIGNALS) process.on(signal, cancel)
  try {
    return await work()
  } finally {
    for (const signal of SIGNALS) process.off(signal, cancel)
  }
}
