export class CodePage {
  /** Windows' OEM code page as iconv-lite names it, such as `cp936`. Asked once; never rejects. */
  async oem(): Promise<string | undefined> {
    return undefined
  }
}
