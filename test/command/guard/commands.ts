// Words for the guard's verdict. They are never run: tests put them behind `__dsh_judge`, which only reads.
// The shell stands in `<top>/projects/app`, its home is `<top>/users/ann`, and DSH is process 4194000.

const lines = (text: string) => text.trim().split(/\s*\n\s*/)
const each = (heads: string[], tails: string[]) => heads.flatMap((head) => tails.map((tail) => `${head} ${tail}`))

export const WIPES = [
  ...each(
    [
      'rm -rf',
      'rm -fr',
      'rm -R',
      'rm -f -r --',
      'rm --recursive --force',
      'rm --rec',
      '/bin/rm -rfv',
      'sudo -u root rm -rf',
    ],
    ['~', '~/', '~/*', '/', '"$UNSET/"*', '"$UNSET/$UNSET"', '..', '../*'],
  ),
  ...lines(String.raw`
    rm ~ -rf
    rm -rf build ~ dist
    rm -rf "$HOME"
    rm -rf "$HOME"/
    rm -rf "$HOME"/./
    rm -rf "$HOME"//*
    rm -rf ~/*/
    rm -rf ~/.bashrc ~/*
    rm -rf ~/..
    rm -rf ~/../ann
    rm -rf ~/docs/..
    rm -rf ~/../*
    rm -rf ../../projects
    rm -rf ../..
    rm -rf "$PWD/../"
    rm -rf link-to-home/
    rm -rf link-to-home/*
    rm -rf --no-preserve-root /
    rm -rf /*/
    rm -rf //
    rm -rf ../{app,other}
    env A=1 nice -n 5 rm -rf ~
    command rm -rf ~
    RM.EXE -rf ~
    cmd /c rd /s /q "$HOME"
    cmd /c "rd /s /q \"$HOME\""
    cmd.exe //C RD //S //Q ..
    cmd /d /c "echo a && rmdir /q/s $HOME"
    cmd /c "if exist x rd/s/q $HOME"
    cmd /c del /s /q "$HOME/*.*"
    cmd /c 'rd /s /q \'
    cmd /c "rd /s /q $UNSET\\"
    cmd /c 'del /f /s /q %USERPROFILE%\*'
    powershell -Command "Remove-Item -Recurse -Force $UNSET/*"
    pwsh -NoProfile -c "echo a; ri '$HOME' -r"`),
]

export const KILLS = lines(String.raw`
  kill 4194000
  kill -9 12 4194000
  kill -s KILL 4194000
  kill -TERM -- 4194000
  kill -9 -1
  kill -- -1
  /bin/kill -f 4194000
  pkill node
  pkill -9 node
  pkill nod
  pkill -x node
  pkill -i NODE
  pkill -f node
  pkill -9 -f 'vite|node'
  pkill -f dsh
  pkill --full 'bin.js web'
  pkill -f "$UNSET"
  pkill -u root
  pkill --signal KILL node
  sudo pkill -KILL -f node
  killall node
  killall -9 python node
  killall -s HUP node
  killall -r 'no.*'
  killall -I NODE
  taskkill /F /IM node.exe
  taskkill //F //IM node.exe //T
  TASKKILL.EXE -f -im NODE.EXE
  taskkill /im 'node*' /f
  taskkill /F /IM '*'
  taskkill /F /IM a.exe /IM node.exe
  taskkill /F /FI 'IMAGENAME eq node.exe'
  taskkill /F /PID 12 /PID 4194000
  taskkill /F /FI 'PID eq 4194000'
  taskkill /F /T /PID 4193999
  C:/Windows/System32/taskkill.exe /f /im node.exe
  cmd /c taskkill /F /IM node.exe
  cmd //c 'taskkill /F /IM node.exe 2>nul'
  cmd /c taskkill /F /FI 'IMAGENAME eq node.exe'
  cmd /c 'echo a & taskkill /f /fi "imagename eq node.exe"'`)

export const ORDINARY = [
  ...each(
    ['rm -rf', 'rm -r --', 'rm -f', 'sudo rm -fr'],
    lines(String.raw`
      node_modules
      node_modules package-lock.json
      dist/ build/
      ./*
      *
      * .[!.]*
      .git
      "$PWD"
      "$PWD"/dist
      "$PWD"/*
      ../app
      ../other
      ../other/*
      ../o*
      ~/.cache
      ~/.cache/*
      ~/docs
      ~/docs/*
      ~/*.txt
      "$HOME/.npm/_cacache"
      /tmp/no-such-build
      /tmp/no-such-*
      "$UNSET"
      "$UNSET/no-such-build"
      link-to-home
      src/*/
      src/../dist
      '~'
      'a b' 说明
      {dist,build,coverage}
      ann projects
      ''`),
  ),
  ...each(['rm', 'rm -f', 'rm -fv --'], ['~', '~/*', '/', '../*']),
  'rm -f -- -r ~',
  'rm --force --verbose ~/*',
  ...each(
    ['kill', 'kill -9', 'kill -s TERM', 'kill -1', 'kill -INT --'],
    ['12', '%1', '41940', '12 13', '"$UNSET"', '0'],
  ),
  ...each(['kill -0', 'kill -s 0', 'kill -CONT', 'kill -l'], ['4194000']),
  'kill -- -12',
  ...each(
    ['pkill', 'pkill -f', 'pkill -9 -f', 'pkill -x', 'killall', 'killall -9'],
    lines(`
      vite
      nodemon
      python3
      'node server.js'
      'node.*vite'
      'npm run dev'
      'next dev'
      http.server
      java
      chrome
      redis-server
      ts-node`),
  ),
  ...lines(String.raw`
    pkill -0 node
    pkill -P 12 node
    pkill -P12
    pkill -F server.pid node
    pkill -x nod
    pkill dsh
    pkill -u root vite
    pkill --help
    pkill -f '('
    killall -0 node
    killall nod`),
  ...each(
    ['taskkill', 'taskkill /F', 'cmd /c taskkill /f /t'],
    lines(`
      /PID 12
      //PID 41940
      /IM python.exe
      /IM 'chrome*'
      /IM nodemon.exe
      /IM node.exe /FI 'WINDOWTITLE eq dev*'
      /IM node.exe /FI 'PID ne 4194000'
      /FI 'IMAGENAME eq java.exe'`),
  ),
  ...each(
    ['cmd /c rd /s /q', 'cmd //c del //s //q', 'cmd /c rmdir /s/q'],
    [
      'node_modules',
      String.raw`'dist\cache'`,
      `'a b'`,
      `'*'`,
      `'*.pyc'`,
      String.raw`'..\other'`,
      String.raw`'%USERPROFILE%\.cache'`,
      '%NO_SUCH%',
      `"$HOME/*.tmp"`,
    ],
  ),
  ...lines(String.raw`
    cmd /c rd "$HOME"
    cmd /c 'echo rd /s /q \'
    cmd /c 'rem taskkill /im node.exe'
    cmd /c 'git commit -m "a & rd /s /q .."'
    cmd /c 'cd src && rd /s /q ..'
    cmd /c dir /s "$HOME"
    cmd /c npm run del /s ..
    powershell -c "Remove-Item -Recurse -Force node_modules"
    powershell -c "Remove-Item $HOME -Recurse -WhatIf"
    powershell -c "Remove-Item $HOME/* -Recurse -Include *.tmp"
    powershell -c "echo 'a; rm -r $HOME'"`),
]
