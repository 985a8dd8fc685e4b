const NAME = /^["'“‘]?(?:\$env:|\$\{?|%)?([A-Za-z_]\w*)[}%]?["'”’]?$/i

/** Reads `GH_TOKEN, $NPM_TOKEN %X_KEY%`, or a list of such texts. `undefined` if any part is not a variable's name. */
export function readVariableNames(saved: unknown): string[] | undefined {
  const items = [saved].flat()
  if (!items.every((item) => typeof item === 'string')) return undefined
  // NFKC, because a Chinese input method types full-width commas.
  const words =
    items
      .join(' ')
      .normalize('NFKC')
      .match(/[^\s,;、]+/g) ?? []
  const names = words.map((word) => NAME.exec(word)?.[1])
  return names.every((name) => name !== undefined) ? [...new Set(names)] : undefined
}
