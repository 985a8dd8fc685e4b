// The harness for real DSH. Nothing here imports vitest, so the demo and the benchmark use it from plain Node.
export type { Agent, CallResult, Turn } from './agent.ts'
export { startDsh, type Dsh, type DshOptions } from './dsh.ts'
export { packedPlugin } from './install/plugin.ts'
export { openMachine, runNode, USES_WINE, type Machine } from './machine.ts'
export { bash, runCode, tool, type ModelRequest, type Step } from './model/script.ts'
export { until } from './until.ts'
