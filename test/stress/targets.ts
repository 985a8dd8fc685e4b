const PLATFORMS = process.env.DSH_STRESS_PLATFORMS?.toLowerCase().match(/\w+/g) ?? ['linux', 'wine']
const AGENTS = wholeNumber('DSH_STRESS_AGENTS', 50)
const CALLS = wholeNumber('DSH_STRESS_CALLS', 10_000)
const FLOOD_MB = wholeNumber('DSH_STRESS_FLOOD_MB', 1000)

export const SEED = wholeNumber('DSH_STRESS_SEED', 1)
export const MB = 1_000_000

const ALL = {
  linux: { name: 'Linux', isWine: false, agents: AGENTS, calls: CALLS, floodBytes: FLOOD_MB * MB },
  // A process costs some thirty times as much there.
  wine: {
    name: 'Wine',
    isWine: true,
    agents: Math.max(3, Math.ceil(AGENTS / 10)),
    calls: Math.ceil(CALLS / 50),
    floodBytes: (FLOOD_MB * MB) / 10,
  },
}

export type Target = typeof ALL.linux

/** Where the suite runs, and how large it is there. */
export const TARGETS: Target[] = PLATFORMS.map((name) => {
  if (process.platform !== 'linux') throw new Error('The stress suite reads /proc, so it runs only on Linux')
  if (!Object.hasOwn(ALL, name)) throw new Error(`DSH_STRESS_PLATFORMS takes linux and wine, not ${name}`)
  return ALL[name]
})

function wholeNumber(variable: string, fallback: number): number {
  const value = Number(process.env[variable] || fallback)
  if (Number.isSafeInteger(value) && value > 0) return value
  throw new Error(`${variable} must be a whole number above 0, not ${process.env[variable]}`)
}
