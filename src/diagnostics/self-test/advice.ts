import type { Words } from '../../shared/words.ts'

/** What to do when a trial fails. */
export const ADVICE = {
  report: {
    en: 'Until it is fixed, choose another shell for such work. Please open an issue with this report.',
    zh: '修复之前，这类工作请改用其他 shell。请附上这份报告提交 issue。',
  },
  start: {
    en: 'Start this shell yourself in a terminal, and reinstall it if it fails there too. If it fails only in the sandbox, choose Full access or another shell.',
    zh: '请在终端中手动启动这个 shell；如果同样失败，请重新安装。如果只在沙箱内失败，请选择 Full access 或其他 shell。',
  },
  sandbox: {
    en: "Check that the disk has space and is not FAT, and that no virus scanner blocks the write. If DSH's own shell can write, please open an issue with this report.",
    zh: '请确认磁盘有剩余空间、不是 FAT 格式，且写入没有被杀毒软件拦截。如果 DSH 自带的 shell 能写入，请附上这份报告提交 issue。',
  },
  unprotected: {
    en: "If the file was written, DSH's sandbox does not protect files on this machine: treat every conversation as having Full access. Please open an issue with this report.",
    zh: '如果文件被写入了，说明 DSH 的沙箱在这台机器上不能保护文件，请把所有会话都当作 Full access 对待。请附上这份报告提交 issue。',
  },
  git: {
    en: 'Try the command in a terminal. If it fails there too, repair or update Git. Otherwise please open an issue with this report.',
    zh: '请在终端中试一下这条命令。如果同样失败，请修复或更新 Git；否则请附上这份报告提交 issue。',
  },
  encoding: {
    en: 'Set Output encoding (outputEncoding) to auto, or to the code page that "chcp" shows, such as cp936.',
    zh: '请把“输出编码”（outputEncoding）设为 auto，或 "chcp" 显示的代码页，如 cp936。',
  },
  seams: {
    en: 'What needs them will not work. Update the plugin, and if that does not help, please open an issue with this report.',
    zh: '依赖它们的功能无法使用。请更新插件；如果仍未解决，请附上这份报告提交 issue。',
  },
  stopped: {
    en: "Check that DSH's home folder can be written to. If it can, please open an issue with this report.",
    zh: '请确认 DSH 的主目录可以写入。如果可以，请附上这份报告提交 issue。',
  },
  askDsh: {
    en: 'Click Run checks in Settings → General → Terminal tool → Advanced, or give --url the address of a running DSH.',
    zh: '请在“设置 → 通用设置 → 终端工具 → 高级”中点击“开始检查”，或用 --url 给出正在运行的 DSH 的地址。',
  },
} satisfies Record<string, Words>
