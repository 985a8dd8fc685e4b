import { programOf } from '../words.ts'

/** The seconds of `timeout /t 20`, also behind `cmd /c`. A word that is not known is undefined. */
export function windowsTimeoutSeconds(words: (string | undefined)[]): number | undefined {
  const [name = '', ...args] = words.map((word) => word?.toLowerCase().replace(/^\/\//, '/'))
  if (programOf(name) === 'cmd' && args[0] === '/c') return windowsTimeoutSeconds(args.slice(1, 5))
  if (programOf(name) !== 'timeout') return undefined
  const rest = args.filter((word) => word !== '/t' && word !== '/nobreak')
  return rest.length === 1 && /^\d+$/.test(rest[0] ?? '') ? Number(rest[0]) : undefined
}
