export interface Row {
  work: string
  unit: string
  ours: number
  peer?: number
  /** A tool that does nothing, plus the program by itself. */
  floor?: number
  /** The target, as a share of the peer's figure. */
  limit?: number
  /** The target, in the row's unit. */
  atMost?: number
}

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b)
  return (sorted[Math.floor((sorted.length - 1) / 2)] + sorted[Math.floor(sorted.length / 2)]) / 2
}

export function table(rows: Row[]): string {
  const lines = rows.map(({ work, unit, ours, peer, floor, limit, atMost }) => {
    const amount = (value?: number) => (value === undefined ? '' : `${value.toFixed(value < 20 ? 1 : 0)} ${unit}`)
    const ratio = peer === undefined || atMost !== undefined ? '' : (ours / peer).toFixed(3)
    const [target, isMet] = limit ? [limit, ours / peer <= limit] : [amount(atMost), ours <= atMost]
    const verdict = target ? [`≤ ${target}`, isMet ? 'yes' : '**no**'] : ['', '']
    return [work, amount(ours), amount(floor), amount(peer), ratio, ...verdict]
  })
  const header = ['Work', 'Plugin', 'Floor', 'Peer', 'Ratio', 'Target', 'Met']
  return [header, header.map(() => '---'), ...lines].map((cells) => `| ${cells.join(' | ')} |`).join('\n')
}

/** A row with a higher target does not fit the chart. */
const LONGEST_BAR = 1.2
const [LABEL_WIDTH, PEER_WIDTH, ROW_HEIGHT, TOP] = [400, 340, 26, 56]

/** A bar for each ratio, with a tick at its target and a line where the peer stands. */
export function chart(allRows: Row[]): string {
  const rows = allRows.filter(({ limit }) => limit !== undefined && limit <= LONGEST_BAR)
  const x = (ratio: number) => Math.round(LABEL_WIDTH + ratio * PEER_WIDTH)
  const [width, height] = [x(1.45), TOP + rows.length * ROW_HEIGHT + 12]
  const bars = rows.map(({ work, ours, peer, limit }, index) => {
    const [ratio, y] = [ours / peer, TOP + index * ROW_HEIGHT]
    return `<text x="${LABEL_WIDTH - 10}" y="${y + 13}" text-anchor="end">${work.replaceAll('`', '')}</text>
<rect x="${x(0)}" y="${y}" width="${Math.max(1, x(ratio) - x(0))}" height="17" fill="${ratio <= limit ? '#2563eb' : '#c2410c'}"/>
<path d="M${x(limit)} ${y - 2}v21" stroke="#111" stroke-width="2"/>
<text x="${width - 14}" y="${y + 13}" text-anchor="end">${ratio.toFixed(2)}</text>`
  })
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" font-family="sans-serif" font-size="13" fill="#111">
<rect width="100%" height="100%" fill="#fff"/>
<text x="14" y="22" font-weight="bold">The plugin's time as a share of the peer's. Shorter is faster; a black tick is the target.</text>
<text x="${x(1)}" y="${TOP - 12}" text-anchor="middle" fill="#555">peer</text>
<path d="M${x(1)} ${TOP - 7}V${height - 10}" stroke="#999" stroke-dasharray="3"/>
${bars.join('\n')}
</svg>
`
}
