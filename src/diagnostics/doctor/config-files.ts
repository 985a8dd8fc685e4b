import type { FileSystem } from '../../base/file-system.ts'
import { isRecord, messageOf } from '../../base/unknown.ts'
import type { Words } from '../../shared/words.ts'

/** DSH evaluates `!!js` values. We never do, so they read as unset. */
const EXPRESSION_TAG = { tag: 'tag:yaml.org,2002:js', resolve: (): null => null }

/** Reads DSH's configuration. A missing file gives `undefined`; so does a broken one, which is noted in `faults`. */
export class ConfigFiles {
  readonly faults: Words[] = []

  private constructor(
    private readonly files: FileSystem,
    private readonly parseYaml: (text: string) => unknown,
  ) {}

  /** The parser is loaded here, so that DSH's start does not pay for it. */
  static async open(files: FileSystem): Promise<ConfigFiles> {
    const { parse } = await import('yaml')
    return new ConfigFiles(files, (text) => parse(text, { customTags: [EXPRESSION_TAG], logLevel: 'error' }))
  }

  json(path: string): unknown {
    return this.read(path, JSON.parse)
  }

  yaml(path: string): unknown {
    return this.read(path, this.parseYaml)
  }

  private read(path: string, parse: (text: string) => unknown): unknown {
    const bytes = this.files.read(path)
    try {
      return bytes && parse(new TextDecoder().decode(bytes))
    } catch (error) {
      // The lines after the first quote the file, which may hold keys.
      const cause = messageOf(error).split('\n')[0]?.replace(/:$/, '')
      this.faults.push({ en: `${path} cannot be read: ${cause}`, zh: `无法读取 ${path}：${cause}` })
      return undefined
    }
  }
}

/** The object under these keys, or an empty one. */
export function recordAt(value: unknown, ...keys: string[]): Record<string, unknown> {
  const found = keys.reduce((parent, key) => (isRecord(parent) ? parent[key] : undefined), value)
  return isRecord(found) ? found : {}
}

export function recordsIn(value: unknown): Record<string, unknown>[] {
  return Array.isArray(value) ? value.filter(isRecord) : []
}
