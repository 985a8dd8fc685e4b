export const JOB_INPUT_TOOL = 'job_input'

/** What `job_input` returns, and what its card is drawn from. `text` and `job` are as in `job_output`'s value. */
export interface JobInputValue {
  /** What the job has printed since it was last read. */
  text: string
  /** `label` is the command. */
  job: { id: string; label: string; status: string; detail?: string; exitCode?: number }
  typed?: string
  /** Set if this call closed the job's stdin. */
  eof?: boolean
  /** Present with `wait_for`. */
  matched?: boolean
  /** The sandbox mode of the job that got the input. */
  mode?: string
  notes?: string[]
}
