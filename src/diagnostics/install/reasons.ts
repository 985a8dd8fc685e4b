import type { BusyboxRelease } from '../../shared/busybox.ts'
import type { Reason } from '../../shared/reason.ts'

export const noRelease: Reason = {
  code: 'no-release',
  en: 'This installs BusyBox for Windows on x64 or arm64. Elsewhere, install busybox with your package manager.',
  zh: '此功能只为 x64 或 arm64 的 Windows 安装 BusyBox。在其他系统上，请用包管理器安装 busybox。',
}

export const cancelled: Reason = {
  code: 'cancelled',
  en: 'Cancelled. Nothing was installed.',
  zh: '已取消，没有安装任何内容。',
}

export function badProxy(variable: string): Reason {
  return {
    code: 'bad-proxy',
    en: `${variable} is not a proxy address that can be used. It should look like http://127.0.0.1:7890`,
    zh: `${variable} 不是可用的代理地址。正确的形式如 http://127.0.0.1:7890`,
  }
}

export function unreachable(host: string, cause: string, proxyVariable: string | undefined): Reason {
  return {
    code: 'unreachable',
    en: `${host} could not be reached (${cause}). Check the network${proxyVariable ? `, and the proxy in ${proxyVariable}` : ''}.`,
    zh: `无法连接 ${host}（${cause}）。请检查网络${proxyVariable ? `，以及 ${proxyVariable} 中的代理` : ''}。`,
  }
}

export function refusedByServer(host: string, status: number): Reason {
  return {
    code: 'refused',
    en: `${host} did not give the file (HTTP ${status}). It may give it to a browser.`,
    zh: `${host} 没有提供文件（HTTP ${status}）。用浏览器下载或许可以成功。`,
  }
}

export function cutShort(received: number, bytes: number): Reason {
  return {
    code: 'cut-short',
    en: `The download broke off after ${received} of ${bytes} bytes. Nothing was installed.`,
    zh: `下载在 ${received} 字节处中断（共 ${bytes} 字节）。没有安装任何内容。`,
  }
}

export function wrongSize(received: number, release: BusyboxRelease): Reason {
  const [name, { bytes }] = [fileNameOf(release), release]
  const isLarger = received > bytes
  return {
    code: isLarger ? 'too-large' : 'too-small',
    en: `The file has ${isLarger ? 'more than' : `only ${received} of`} the ${bytes} bytes of ${name}. Nothing was installed.`,
    zh: `${name} 应为 ${bytes} 字节，而这个文件${isLarger ? '更大' : `只有 ${received} 字节`}。没有安装任何内容。`,
  }
}

export function wrongHash(sha256: string, release: BusyboxRelease): Reason {
  return {
    code: 'wrong-hash',
    en: `The file is not ${fileNameOf(release)}: its SHA-256 is ${sha256}, and should be ${release.sha256}. Nothing was installed.`,
    zh: `这个文件不是 ${fileNameOf(release)}：它的 SHA-256 是 ${sha256}，应为 ${release.sha256}。没有安装任何内容。`,
  }
}

export function diskFull(folder: string): Reason {
  return {
    code: 'disk-full',
    en: `The disk that holds ${folder} is full. Free 1 MB, and try again.`,
    zh: `${folder} 所在的磁盘已满。请腾出 1 MB 空间后重试。`,
  }
}

export function notWritten(path: string, cause: string): Reason {
  return {
    code: 'not-written',
    en: `${path} could not be written (${cause}). Check that you may write there, and that no virus scanner blocks it.`,
    zh: `无法写入 ${path}（${cause}）。请确认你有写入权限，且没有被杀毒软件拦截。`,
  }
}

export function removed(path: string): Reason {
  return {
    code: 'removed',
    en: `${path} was written, and is gone. If you did not delete it, a virus scanner did: allow that file there, and install again.`,
    zh: `${path} 写入后消失了。如果不是你删除的，那就是被杀毒软件清除了：请在杀毒软件中允许该文件，然后重新安装。`,
  }
}

function fileNameOf({ url }: BusyboxRelease): string {
  return url.slice(url.lastIndexOf('/') + 1)
}
