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

/** Many tokens are valid names. What gives them away is a stretch that is not made of words. */
export function looksLikeSecret(name: string): boolean {
  const isRandom = (part: string): boolean =>
    part.length >= 16 &&
    (/\d\D+\d+\D+\d/.test(part) || ((part.match(/[A-Z]/g) ?? []).length / part.length > 0.25 && /[a-z]/.test(part)))
  return /^A[KS]IA[A-Z\d]{16}$/.test(name) || name.split('_').some(isRandom)
}
