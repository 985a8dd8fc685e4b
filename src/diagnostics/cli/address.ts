export interface Address {
  /** Ends in a slash, and holds no token, so it can be printed. */
  base: URL
  /** DSH 0.2's launch token. */
  token: string | undefined
}

/** Takes what DSH printed, what the browser shows, `localhost:3080`, or a port alone. */
export function parseAddress(typed: string): Address {
  const text = typed
    .trim()
    .replace(/^["'<](.*)["'>]$/, '$1')
    .replace(/^:?(\d+)$/, '127.0.0.1:$1')
  const url = URL.parse(text.includes('://') ? text : `http://${text}`)
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new Error('--url needs the address that DSH printed when it started, such as http://127.0.0.1:3080')
  }
  const folder = url.pathname.replace(/\/(?:index\.html)?$/, '')
  return { base: new URL(`${url.origin}${folder}/`), token: url.searchParams.get('token') ?? undefined }
}
