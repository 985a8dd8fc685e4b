/** One word for bash or zsh, in printable ASCII on one line, whatever the text and the shell's locale. */
export function quote(text: string): string {
  const bytes = Buffer.from(text).toString('latin1')
  return `$'${bytes.replace(/[^ -~]|['\\]/g, (byte) => `\\x${byte.charCodeAt(0).toString(16).padStart(2, '0')}`)}'`
}
