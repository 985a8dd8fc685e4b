// The manual's links lead somewhere, and its Chinese pages keep in step with the English ones.
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'

const ROOT = join(import.meta.dirname, '..')
const CODE_BLOCK = /^ *```[^]*?^ *```/gm

const pages = [
  ...readdirSync(ROOT),
  ...readdirSync(join(ROOT, 'docs'), { recursive: true, encoding: 'utf8' }).map((name) => join('docs', name)),
  'test/windows/lab/README.md',
].filter((name) => name.endsWith('.md'))
const translated = pages.filter((page) => /^(?:README|docs[\\/]guide[\\/][\w-]+)\.md$/.test(page))

function read(page: string): string {
  return readFileSync(join(ROOT, page), 'utf8').replaceAll('\r\n', '\n')
}

function proseOf(page: string): string {
  return read(page).replace(CODE_BLOCK, '')
}

function headingsOf(page: string): string[] {
  return proseOf(page).match(/^#+ .+/gm) ?? []
}

/** As GitHub makes it. */
function anchorOf(heading: string): string {
  return heading
    .replace(/^#+ /, '')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}_ -]/gu, '')
    .replaceAll(' ', '-')
}

function linksOf(page: string): string[] {
  const withoutCode = proseOf(page).replace(/`[^`\n]*`/g, '')
  return withoutCode.match(/(?<=\]\()(?!https?:)[^)]+/g) ?? []
}

function leadsSomewhere(page: string, link: string): boolean {
  const [path, anchor] = decodeURI(link).split('#')
  const target = path ? join(dirname(page), path) : page
  return existsSync(join(ROOT, target)) && (anchor === undefined || headingsOf(target).map(anchorOf).includes(anchor))
}

function outlineOf(page: string): object {
  return {
    headingLevels: headingsOf(page).map((heading) => heading.indexOf(' ')),
    codeBlocks: read(page).match(CODE_BLOCK),
    tableRows: proseOf(page).match(/^\|/gm)?.length,
  }
}

test('every relative link, picture and anchor resolves', () => {
  const links = pages.flatMap((page) => linksOf(page).map((link) => ({ page, link })))
  expect(links).toContainEqual({ page: 'README.md', link: 'docs/images/chip.png' })
  expect(links.filter(({ page, link }) => !leadsSomewhere(page, link))).toEqual([])
})

test.each(translated)('%s has a Chinese twin with the same headings, code blocks and table rows', (page) => {
  expect(outlineOf(page.replace(/\.md$/, '.zh.md'))).toEqual(outlineOf(page))
})
