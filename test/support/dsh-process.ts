import type { ChildProcessWithoutNullStreams } from 'node:child_process'
import { once } from 'node:events'
import { request } from 'node:http'
import { json } from 'node:stream/consumers'
import { until } from './until.ts'

const START_TIMEOUT_MS = 240_000
const STOP_TIMEOUT_MS = 15_000

/** One run of DSH: its output, and the line to the driver inside it. */
export class DshProcess {
  stdout = ''
  stderr = ''
  url = ''
  pid = 0
  #driverPort = 0
  readonly #child: ChildProcessWithoutNullStreams
  readonly #token: string
  readonly #exited: Promise<unknown>

  constructor(child: ChildProcessWithoutNullStreams, token: string) {
    this.#child = child
    this.#token = token
    this.#exited = once(child, 'exit')
    child.stdout.setEncoding('utf8').on('data', (chunk) => (this.stdout += chunk))
    child.stderr.setEncoding('utf8').on('data', (chunk) => (this.stderr += chunk))
  }

  get isRunning(): boolean {
    return this.#child.exitCode === null && this.#child.signalCode === null
  }

  async ready(): Promise<void> {
    const [, port, pid] = await this.#printed(/^test driver: port (\d+), pid (\d+)\n/m)
    const [, url] = await this.#printed(/^dsh web: (http\S+)\s/m)
    this.#driverPort = Number(port)
    this.pid = Number(pid)
    this.url = url
  }

  /** Runs one of the driver's operations. Not through fetch, which gives up on a silent server after five minutes. */
  async send(operation: string, input: object = {}): Promise<any> {
    const headers = { authorization: this.#token }
    const outgoing = request({ host: '127.0.0.1', port: this.#driverPort, method: 'POST', headers })
    const [response] = await once(outgoing.end(JSON.stringify({ operation, input })), 'response').catch((cause) => {
      throw this.#failure(`DSH did not answer "${operation}"`, cause)
    })
    const { value, error }: any = await json(response)
    if (error) throw new Error(`"${operation}" failed inside DSH: ${error}`)
    return value
  }

  async shutDown(): Promise<void> {
    const deadline = setTimeout(() => this.#child.kill('SIGKILL'), STOP_TIMEOUT_MS)
    this.#child.stdin.destroy()
    await this.#exited.finally(() => clearTimeout(deadline))
  }

  async kill(): Promise<void> {
    this.#child.kill('SIGKILL')
    await this.#exited
  }

  async #printed(pattern: RegExp): Promise<RegExpExecArray> {
    const probe = () => {
      if (!this.isRunning) throw new Error('It exited')
      return pattern.exec(this.stdout)
    }
    return until(String(pattern), probe, START_TIMEOUT_MS).catch((cause) => {
      throw this.#failure('DSH did not start', cause)
    })
  }

  #failure(summary: string, cause: unknown): Error {
    return new Error(`${summary}. Its output:\n${this.stdout}${this.stderr}`, { cause })
  }
}
