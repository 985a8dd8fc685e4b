export { createFakeHost, type FakeHost } from './host.ts'
export type { FakeAgent } from './agents.ts'
export type { HostOptions, Mode } from './kernel.ts'
export type { Spawn } from './subprocess.ts'
