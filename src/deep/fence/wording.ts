// What errors say, in English and Chinese. Words only tell what an error is about; verdict.ts decides whose it is.

/** Node's errors that name the file which asked for a module. Captures what is missing, and that file. */
export const FAILED_IMPORT =
  /^(?:Cannot find (?:module|package)|Directory import|Package subpath) '([^'\n]+)'[^\n]*?(?: imported from |\nRequire stack:\s+- )(.+)/

/** Captures an addon that is there and cannot be loaded. */
export const FAILED_ADDON =
  /^(?:The module '|The specified module could not be found\.\s+)?(.+\.node)(?:'\s+was compiled against|: (?:invalid ELF|file too short|undefined symbol)| is not a valid Win32|\s*$)/

export const FAILED_INJECTION = /^cannot get property "[^"]+" without inject$/
/** Captures what may be one of DSH's services. */
export const FAILED_INTERFACE = /^(?:this\.)?ctx\.(\w+)\.[\w.]+ is not a function$/

/** Each captures a file in which something went wrong. */
export const LOCATIONS = [
  /(?:^|[\s('"])((?:file:\/+)?(?:[a-z]:)?[^\s:('"]+\.[a-z]{1,6})(?::\d+:|\(\d+,\d+\))/gim,
  /File "([^"<]+)", line \d/g,
  /(?: imported from |Require stack:\s+- )(.+)/g,
]

/** Each captures what is missing, if it names it. */
export const LACKS_SOFTWARE = [
  /(?:Cannot find (?:module|package)|No module named|does not provide an export named|Named export|找不到模块) ?['"“]?([\w@][^\s'"”]*)/,
  /\bspawn(?:Sync)? (.+?) (?:ENOENT|EACCES)/,
  /(?:sh|env): (?:(?:line |行 |第 )?\d+(?: 行)?[:：] ?)?['‘"]?([^\s:：'’"]+)['’"]?[:：] ?(?:(?:command )?not found|未找到命令|No such file|没有那个文件)/,
  /'([^']+)' (?:is not recognized as an internal|不是内部或外部命令)/,
  /([^\s:：]+)[:：] ?(?:cannot open shared object file|无法打开共享(?:对象|目标)文件)/,
  /Library not loaded|DLL load failed|ERR_DLOPEN_FAILED|MODULE_NOT_FOUND|without inject|MCP error -32601\b/,
  /\bnot installed\b|\b(?:please|npm|pip|npx \S+) install\b|\b(?:not found|find \S+) (?:in|on) (?:the |your )?\$?PATH\b/i,
  /\b(?:executable|binary|binaries|bindings?)\b.{0,30}\b(?:not found|be found|missing|(?:does not|doesn't) exist)|(?:find|locate|load).{0,30}\b(?:executable|binary|bindings?)\b/i,
  /^Cannot find ([a-z][\w-]*)$/,
  /未安装|请先?安装|(?:找不到|缺少)(?:指定的)?(?:模块|依赖)|(?:模块|依赖)(?:不存在|缺失)/,
]

/** Captures the full path of a file that an error's first line says is not there. */
export const MISSING_FILE =
  /^(?=.*(?:ENOENT|[Nn]ot found|[Nn]o such file|not exist|找不到|未找到|不存在)).*?(?<![^\s('"：])((?:[A-Za-z]:)?\/[^\s/'")][^/'")\n]*\/[^'")\n]+)/

export const LACKS_KEY = [
  /\b([A-Z][A-Z\d_]*_(?:KEY|TOKEN|SECRET))\b/,
  /\b(?:api|app|access|secret)[ _-]?(?:key|id|secret)|\baccess[ _-]?token|\bcredentials?\b|\bnot configured\b/i,
  /\bunauthori[sz]ed\b|\bauthentication (?:failed|required)|\b(?:HTTP|status(?: code)?):? 401\b/i,
  /[密秘公私]钥|凭[证据]|鉴权失败|认证失败|未配置|未登录|请先?(?:配置|登录)/,
]

/** Trouble on the way to a service, or in it. */
export const OUTAGE = [
  /\bE(?:CONN(?:REFUSED|RESET|ABORTED)|NOTFOUND|AI_AGAIN|TIMEDOUT|HOSTUNREACH|NETUNREACH|PIPE)\b|\bnet::ERR_/,
  /fetch failed|socket hang up|network error|not connected|connection (?:error|refused|reset|aborted|(?:is )?closed)/i,
  /\b(?:request|connect(?:ion)?) timed? ?out|due to timeout|timeout of \d+ ?ms|rate limit|too many requests/i,
  /\b(?:HTTP|status(?: code)?):? (?:5\d\d|429)\b|internal server error|bad gateway|service unavailable/i,
  /连接(?:失败|超时|被拒绝)|拒绝连接|无法连接|请求超时|网络(?:错误|异常)|服务器?(?:内部错误|异常|繁忙|不可用)|系统繁忙/,
]

/** A program's own slips. Their words sound like blame, and are none. */
export const CRASH = [
  /Cannot (?:read|set|destructure) propert|is not (?:a function|a constructor|defined|iterable)|\bReceived undefined/,
  /\b(?:Attribute|Name|Import|UnboundLocal)Error\b|unexpected keyword argument|required positional argument/,
  /Unexpected token '<', "<(?:!DOCTYPE|html)/i,
]

/** Words that lay the failure on the input, or that are a negative answer to it. */
export const BLAMES_INPUT = [
  // Its form
  /invalid|illegal|malformed|unsupported|unrecogni[sz]ed|incorrect|\bbad\b|\bunknown (?!error)|\bnot (?:an? )?valid\b/i,
  /\b(?:missing|required|must|should|expected|syntax|validation|format)\b|\b(?:unexpected|unterminated) (?!error|status)|\bpars(?:e|ing)\b/i,
  /out of (?:range|bounds)|\btoo (?:long|short|large|big|small|many|few)\b|not supported|mismatch|\b(?:line|position|column) \d/i,
  /参数|格式|语法|无效|非法|不合法|不正确|有误|不支持|不匹配|不符合|未知(?!错误|异常)|超出|超过|过[长短大小]|必须|必填|不能|缺少|请(?:输入|提供|指定)|解析/,
  /\b(?:does not|doesn't|do not|did not) (?:look|seem|appear|match|contain|fit|start|begin|end)|\b(?:at (?:least|most)|exceed|maximum|minimum)/i,
  /\b(?:cannot|can't|could not|unable to) (?:be|have|calculate|compute|convert|divide|decode|identify|interpret)\b/i,
  /\b(?:expired|corrupt|truncated|wrong|ambiguous|circular|undeclared|unmatched|unclosed|unbalanced|by zero|zero|negative)|\b(?:Value|Lookup|Key|Index|Decode)Error\b/i,
  /应[当该为是]|期望|预期|不像|不允许|无法(?:识别|转换|计算|解码)|过期|损坏|至少|最多|只能|仅支持|除以?零|未(?:定义|声明|终止|结束|闭合)|意外的|第 ?\d+ ?行/,
  // What it names
  /\bE(?:NOENT|NOTDIR|ISDIR|EXIST|NOTEMPTY|NAMETOOLONG)\b|\b(?:not|is) an? (?!function|constructor)|outside (?:of )?the/i,
  /\bnot found\b|\bno (?:such|results?|match|data)|\bno .{1,40} found\b|\bnothing (?:to|found)\b|\bempty\b|\b(?:could not|couldn't|cannot|can't) find\b/i,
  /(?:does not|doesn't) exist|\balready\b|constraint|duplicate|conflict|\b(?:tests?|checks?|build|assertion) failed\b/i,
  /路径|未找到|找不到|没有|不存在|已存在|无结果|查无|暂无|为空|重复|冲突|不是/,
  // Refusals, and a program's own exit
  /\bE(?:ACCES|PERM|ROFS)\b|\b(?:denied|forbidden|declined|rejected|aborted|cancell?ed)\b|not (?:allowed|permitted)|拒绝|权限|无权|取消/i,
  /\b(?:HTTP|status(?: code)?):? 4\d\d\b|MCP error -32602\b/i,
  /\bexit(?:ed)?(?: with)?(?: (?:code|status))?[:= ]+-?[1-9]|non-?zero exit|^Command failed|退出码/i,
]
