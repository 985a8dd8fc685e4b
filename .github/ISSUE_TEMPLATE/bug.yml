name: Something does not work / 问题反馈
description: A command, a card or a setting does the wrong thing. 命令、卡片或设置的行为不对。
body:
  - type: textarea
    id: what
    attributes:
      label: What happened? / 发生了什么？
      description: The command or the steps, what you expected, and what came. 命令或操作步骤、预期结果和实际结果。
    validations:
      required: true
  - type: textarea
    id: report
    attributes:
      label: The report / 检查报告
      description: |
        In DSH, open Settings → General → Terminal tool → Advanced. Click Run checks, and then Copy report.
        If DSH does not start, paste the output of `dsh plugin --profile web exec dsh-shell-switch doctor --verify`.
        Your name and home folder are taken out. Other folder names are not, so read it before you send it.

        在 DSH 中打开“设置 → 通用设置 → 终端工具 → 高级”，点击“开始检查”，再点击“复制报告”。
        如果 DSH 无法启动，请粘贴 `dsh plugin --profile web exec dsh-shell-switch doctor --verify` 的输出。
        报告已去掉你的用户名和主目录，但保留了其他文件夹名，提交前请先看一遍。
      render: text
    validations:
      required: true
