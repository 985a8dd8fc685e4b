// Commands for comparing BusyBox with bash. `§` stands for the dollar sign of a `${`, `´` for a backtick and `¶` for a line break.
const lines = (text: string) =>
  text
    .trim()
    .split('\n')
    .map((line) => line.replaceAll('§', '$').replaceAll('´', '`').replaceAll('¶', '\n'))

/** Each finds a file named `file`. */
export const TRANSLATED = lines(String.raw`
cleanup() { local rc=$?; echo "ended with $rc"; }; trap cleanup EXIT; f=cleanup; (exit 3); $f; (exit 4); ( $f >out ); set -e; false
echo 'report() { echo $?; }' >lib.sh; . ./lib.sh; false; report; trap report ERR; (exit 5); SHELL -c 'f() { echo $?; }; trap f EXIT; exit 6'
set -e; trap 'echo failed $? $LINENO' ERR; f() { grep -q '[，]' file || return 5; }; if f; then :; fi; ! popd; cat <<END | sed s/一/二/¶一¶END¶f; echo no
trap 'echo failed $?' ERR; false; true; exit
x='a b/c*'; s=/ e= r=持备; echo "§{x/b/持}" §{x//b/$r} "§{x/b/"$r"}" "§{x/$s/-}" "§{x//$e/z}" "§{none/a/持}" §{x/ /持 备} "§{x/$(echo b)/分}"; set -u; echo "§{x:-§{none/a/持}}"
c=ab; p=(1); p[0]=§{c//b/"$c"}; p+=(§{c/a/持}); echo "§{p[@]}" "§{c/§{c/b/$e}/§{c/a/备}}"; cat <<<§{c/b/持}
p=; k=备持; for i in {1..300}; do p+=a; f=$p/$k/正$k; [ "§{f/备/新新新}" = "$p/新新新持/正$k" ] || echo $i; r=§{f//"$k"}; [ "$r" = "$p//正" ] || echo q$i; done
p=; declare -A m; for i in {1..150}; do p+=a; m[$p持备]=$i; IFS=、 read -r a b <<<"$p、$i"; [ "§{m[$p持备]}" = "$b" ] || echo $i; done
set -eo pipefail; trap 'echo failed $? $LINENO' ERR; if true; then¶! true | cat¶echo $? | cat¶false | cat¶fi
set -e; trap 'echo failed $?' ERR; echo -e '\u4e00'; popd; echo no
set -E; trap 'echo failed $?' ERR; grep -r --include='*.x' a .; popd; a=($(exit 3)); f() { return 4; }; f; printf %q a; echo $?
{ while read -r x; do echo "$x"; done < <(echo {a,b}); } >out; echo after; false; while read -r x; do echo $x $LINENO; done < <(echo $?)
for n in 1 2; do while read -r a && read -r b <&3; do while read -r c; do echo $a$b$c; done < <(seq 2); done < <(seq 3) 3< <(seq 4 9); done >out; echo after
{ for f in <(echo 一) <(echo 二); do cat "$f"; done; ( cat ) < <(echo 三); } >out; echo after; { { echo hi; } > >(tr a-z A-Z); } | cat
set -e; f() { while read -r x; do return 3; done < <(yes); }; { f || echo $?; { cat; cat <&3; } <<< a 3< <(echo b); } 2>err; echo after >&2
printf '%q\n' 'a b' '' "it's" 中文，好 '#a#' '~/a~ b=~:~' '!"$&()*,;<>?[\]^´{|}%+-./:=@_' $'a\n\t\'\\ b\e'; printf '[%q]'; printf '%d %-6q|%%|%s\n' 1 'a b' 'c d' 2
set -eu; printf -v line '%q ' touch 'a b' '$(c)'; eval "$line"; f='%*s%q\n'; printf "$f" 3 a 'b c'; printf '100%%q %s\n' 'a b'
printf '%.2f %.0f %.0f %.1f %5.*f|%f\n' 8.125 2.5 0.5 -0.25 1 0.75 1.0000005; printf '%.2f ' {0..9}.{0,3,6}{0,4,7}5 0.0050 1e3; printf '%.0f\n' 3.5
printf '[%(%Y-%m-%d)T|%6(%m月)T] %s\n' 1700000000 1600000000 好; printf -v year '%(%Y)T'; [ $year = $(date +%Y) ] && printf '%(%%)T\n' -1
a=(1.x '二 2.x'); printf '[%s]' §{a[@]%.x} "§{a[@]/#/-}" "§{a[*]^^}" "§{a[0]:1}" "§{a[@]#?}" "§{none[@]%x}"; f() { local c=("§{@//|/\\|}"); echo "§{c[@]}" "§{*%$1}" "§{@@Q}"; }; f b 'a|b'
[[ v1.22 =~ ([0-9]+)\.([0-9]+)(x)? ]] && v=("§{BASH_REMATCH[@]:1}"); i=2; echo §{#v[@]} "§{v[*]}" §{BASH_REMATCH[i]}; r='(a)(b)'; [[ ab =~ $r ]]; echo §{#BASH_REMATCH[@]}; [[ a =~ b ]]; echo §{#BASH_REMATCH[@]}
(sleep 0.3; exit 3) & sleep 3 & wait -n; echo $?; kill $!; wait; for i in 1 2; do (sleep $i; exit $i) & done; wait -n; echo $?; wait -n; echo $?; wait -n; echo $?; set -e; false & wait -n; echo no
for i in 1 2; do sleep 3 & done; echo $(jobs -p | wc -l) $(( $(jobs -rp | wc -l) + 1 )); jobs -r | wc -l; while (( $(jobs -r | wc -l) >= 1 )); do sleep 0.2; done; echo $(jobs -r)
touch a; sleep 0.05; touch b; [ b -nt a ]; echo $?; [[ b -ot a ]]; echo $?; [ a -nt a ]; echo $?; ls -t a b file; ls -tr
x='ōu yáng 中é'; echo §{x^} §{x^^}; x=ǍЖa; echo §{x,} §{x,,}; declare -A n; k=甲; for i in 1 2; do (( n[$k]++, total++, b[1] += 2 )); done; echo §{n[甲]} $total §{b[1]}
declare -A m; k='a b'; : "§{m[$k]:=1}" §{m[x]=2}; : §{m[x]:=3}; a=(); echo "§{a[2]:=好 的}" §{#a[@]} "§{m[a b]}" §{m[x]}
f() { :; }; declare -F f ls; echo $?; declare -f f >/dev/null && compgen -G 'fil*'; compgen -G '*.none' || echo none
a=(1 2); { while read -r line; do echo "$line"; done < <(echo §{#a[@]} "§{a[1]}" $[1+1] x{a,b}); } >out
mkdir '一 d'; touch "一 d/it's.md" a.js; echo *.no; shopt -s nullglob; d='一 d' p='*.no'; a=("$d"/*.{md,no} *.js "x*"); echo §{#a[@]} "§{a[@]}" *.no [ab].js; for f in $p *.no $d; do echo "[$f]"; done; f() { ls "$1"/*.md; }; f "$d"; shopt -u nullglob; echo *.no
mkdir -p s/{一/'b c',.h,a-b}; touch s/{,一/,'一/b c/',.h/,a-b/}x.js s/y.ts; echo s/**/*.js; shopt -s globstar; e=ts; set -- s; printf '[%s]' s/**/*.{js,$e} **/x.js "$1"/** "$1/"**/ s/**/*.no; echo **; shopt -s nullglob; a=(./**/*.js no/**/*); echo "§{a[@]}" **/
f() { :; }; command -v f no-such cd; echo $?; command -v no-such no-more; echo $?; type -t f cd if sort; type -t no-such; echo $?; type -P no-such || type -a f >/dev/null; echo $?
{ time :; } 2>&1 | head -2 | tr 0-9 x; TIMEFORMAT='%0R|%0lR %%'; t=$( { time :; } 2>&1 ); echo "[$t]"; TIMEFORMAT=%R; { time :; } 2>&1 | tr 0-9 x; TIMEFORMAT=; { time :; } 2>&1; { time -p :; } 2>&1 | head -1 | tr 0-9 x
echo 1 >一.log; echo 2 >> *.log; wc -l < *.log; d=.; while read -r n; do echo $n; done <"$d"/*.log 2>&1
set -u; d=none; trap 'rm -f "$d"' EXIT; re="(a)(b)"; [[ ab =~ $re ]] && echo "§{BASH_REMATCH[2]}"
e() { local LC_ALL=C i c; for ((i = 0; i < §{#1}; i++)); do c=§{1:i:1}; printf '%%%02X' "'$c"; done; printf ' %X' "'张"; }; e 'a 张'; printf " %'.2f %'6d %'d" 15369.27 1234 5
c=中; printf '%d %x %s %d\n' "'$c" "'😀" "'é" \'é
x="it's 一" y=$'a\nb' z=; echo §{x@Q} §{y@Q} §{z@Q} "[§{nope@Q}]"; f() { echo "§{1@Q}"; }; f 'a b'
f() { local -i a=2 b; b=a*3; b+=1; b+="$1"; a=; echo $a $b; }; g() { local b=x; b+=y; echo $b; }; f '1 + 1'; g; b=1; b+=1; echo $b
echo 一，二，三，亼 | { IFS=， read -r a b; echo "$a|$b"; }; IFS='的' read -ra parts <<< 爸爸的的妈妈; echo §{#parts[@]} "§{parts[*]}"; IFS=： read -r a </dev/null; echo $?
alias echo='echo no' two=true; unalias -a; alias echo='echo no'¶echo yes; two 2>/dev/null; echo $?
{ cat & wait; } <file; echo a | (cat | cat & wait); f() { true && cat & wait $!; }; echo b | f; while read -r x; do cat <file & wait; done <file; cat & wait
echo 'f() { return 3; }; g() { grep -q "[，]" file; }' >lib.sh; . ./lib.sh; set -e; trap 'echo failed $?' ERR; g || :; f; echo no
mkdir -p d{1,2}/{a,b}; cp file{,.bak}; echo {1..3} {08..11} {-2..2..2} {c..a} {5..1..2} {-01..1} x{a,{b,c}d}y
x=1 xa=2; echo $x{a,b} "$x"{a,'b c'} {#a,b} {a},b} {a}{b,c} {,a}{,} {1..a}{x,y} {}a,b} fi{l,x}* {1,2}>out
for n in {1..2} "$(echo a{b,c})"; do echo $n; done; export v={1,2}; echo $v {W..b..3}
eval 'echo {a,b}'; trap 'echo {c,d}' EXIT; echo ´echo {e,f}´
x=a; x+=b; y+='c d'; export x+=z; x+=1 y+=2; echo $x "$y"; set -u; z+=1; echo $z
x=3; ((x>2)) && echo big; (( x = x * 2, x-- )); echo $? $x; ((0)); echo $?; (( )); echo $?; (( 1/0 )); echo $?
n=0; set -e; ((n++)) || echo zero; ((n++)); (("$n" == 2)); ((n -= 2)); echo unreached
n=0 t=8; echo $((n ? t / n : 4)) $((n && t % n)) $((!n || t / n)); n=2; ((n > 0 && t / n == 4)) && echo $((n ? t / n : 0))
for ((i=0;i<2;i++)); do for (( j = 2; j; j-- )) do ((j == 2)) && continue; echo $i$j; done; done; for ((;;)); do break; done; echo $i
(exit 3); for ((i = 0; i < 2; i++)); do echo $?; (exit 4); done; echo $?
f() { local i; for ((i = 0; i < $1; i++)); do f $(($1 - 1)); echo $1$i; done; }; f 2 | cat
for ((i = 0;¶ i < 1;¶ i++))¶do echo $LINENO; done > out; [[ a &&¶ b ]]; echo $LINENO $[1+2]
x=; [[ -n $x ]] || echo empty; x='a *'; [[ $x == 'a *' && $x ]] && echo same; [[ ! $x != a\ * ]]; echo $?
p='a*'; [[ abc == "$p" ]]; echo $?; [[ abc == $p ]]; echo $?; [[ fine == fi* ]]; echo $?; [[ esac = esac ]]; echo $?
[[ b > a ]]; echo $?; [[ ! ( a < b || -z x ) ]]; echo $?; [[ "" -eq 0 && 1+1 -ge 2 && 010 -eq 8 ]]; echo $?
[[ -v HOME ]]; echo $?; [[ -v nope ]]; echo $?; [ -v HOME ]; echo $?; [ ! -v nope ]; echo $?; [[ -o errexit ]]; echo $?
[[ file -nt none ]]; echo $?; [ file -nt none ]; echo $?; [ none -ot file ]; echo $?; test ! none -nt file; echo $?
[[ -n a || -n "$(touch made)" ]]; (exit 3); [[ $? -eq 1 || $? -eq 3 ]]; echo $?; f() [[ -f file ]]; f; echo $?
set -e; trap 'echo trapped' ERR; [[ a == b ]] || echo no; ! [[ a == a ]]; [[ a == b && c ]]; echo unreached
[[ abc =~ "a.c" ]]; echo $?; [[ a.c =~ ^a\.c$ ]]; echo $?; [[ 'a b' =~ ^(a|x)\ [b-d]+$ ]]; echo $?; [[ '\' =~ [\.] ]]; echo $?
r='^[0-9]{2}$' q='a.'; [[ 12 =~ $r ]]; echo $?; [[ ab =~ ^"$q" ]]; echo $?; [[ a.1 =~ ^"$q"[0-9] ]]; echo $?; [[ ab =~ $q ]]; echo $?
[[ 一个 =~ ^..$ ]]; echo $?; r='^.{2}$'; [[ 一个 =~ $r ]]; echo $?; [[ 一 =~ [二三] ]]; echo $?; [[ 一 =~ ^[[:alpha:]]$ ]]; echo $?
[[ v1.22-一个 =~ ^v([0-9]+)\.([0-9]+)(x)?-(.) ]] && echo "$BASH_REMATCH" §{BASH_REMATCH[1]} $((§{BASH_REMATCH[2]} + BASH_REMATCH[1])) "[§{BASH_REMATCH[3]}]" §{BASH_REMATCH[4]}; [[ a =~ b ]]; echo "[§{BASH_REMATCH[0]}]"
r='([a-z]+)=(.*)'; [[ $'1 key=a/b&\nc' =~ $r ]] && echo "§{BASH_REMATCH[2]}" §{#BASH_REMATCH[1]} §{BASH_REMATCH[1]^^}
[[ 一个 == ?? ]]; echo $?; [[ 是 == [是否] ]]; echo $?; for x in 一 一个 a 是; do case $x in [是否]) echo yes ;; ?) echo one ;; *) echo more ;; esac; done
cat <<<text; x='a  *'; cat <<<$x; read -r a b <<<"$x"; echo "$b"; cat 3<<<three <&3; cat <<<$'a\r\n\n' | od -c; cat <<<1 <<<2
while read -r l; do IFS=, read -r a b <<< "$l"; echo $b$a; done <<< "$(printf '1,2\n3,4')"; exec <<<kept; cat
false; cat <<<$?; set -e; cat <<<"$(false)"; f() { cat; } <<<body; f; f
echo $"text" $'\e[0m\u4e00\U0001F600\cA\E\?\\e\x411' $'a\0b'c "§{x:-$'a\tb'}" | od -c
x='abc 一d'; echo §{x^^} "§{x^}" §{x,,}; y=$'ABC\n'; echo "§{y,}§{y,,}" §{none^^}; false; echo §{x^} $?
x=一个😀ab i=1; echo §{#x} §{x:1:2} §{x:i+1} §{x: -3:1} §{x:1:-1} §{x::1} "[§{x:9}§{x: -9}]" §{x:§{#i}:$i}
x=一个ab二; echo §{x#?} §{x%?} §{x%??} §{x#*[!一]} §{x%%[[:alpha:]]} §{x//?/.} §{x//[^a-z]/_} §{x//[一二]} §{x/[个二]*/ }.
x=$(seq 3000 | sed 's/$/中，/')$'\r\n\n' r='\1&/'; echo "§{x//[，。]/"$r"}" | cksum; echo "§{x/?，/}§{x%%[，]*}§{x##*[中]?}§{x#*[中]}§{x%[无]*}" | cksum
x=$'a\nb\\n'; [[ $x =~ a[[:space:]](.) ]]; echo $? §{BASH_REMATCH[1]} §{x//[[:space:]]/_} "§{x//[![:space:]]/.}" §{x%[\\一]n}
x=abca p=a; echo §{x/#a/Z} §{x/%a/Z} §{x/#b/Z} §{x/#/<} "§{x/%/ >}" §{x/#$p/Y} §{x/b/\&} "§{x/b/'&'}"; e=; echo "[§{e/*/a}]"
x=a/b; echo "§{x//"/"/-}" "§{x//\//_}"; p='?'; echo §{x#$p}; r='&'; echo "§{x/a/"$r"}"
x=a/b.c p=b.d; echo §{x/§{p%.*}/z} "§{x//"§{p:1:1}"/§{p:2}}" §{x/§{none:-a/}}
x=y y=1 n=none; echo §{!x} "§{!n:-unset}" §{!n+set}; set -- aa 'b b' cc; echo §{#@} §{!#} "§{@: -1}" "§{*:2}" "§{@:2:1}"; printf '[%s]' "§{@:9:1}" x
(echo a; exit 3) | cat |& tail -n 1; echo "§{PIPESTATUS[0]} $? §{PIPESTATUS[@]} [§{PIPESTATUS[5]}]" $PIPESTATUS $((PIPESTATUS[0] + 1)); cd . && false | cat¶if [[ §{PIPESTATUS[0]} -ne 0 ]]; then echo failed; fi; cd . && false && true | cat; echo §{PIPESTATUS[*]}
set -o pipefail; f() { echo f; exit 4; }; x=ab; f | grep §{x:1} || echo §{PIPESTATUS[@]} $?; echo in | { read -r l; echo $l; } >out; rc=§{PIPESTATUS[1]}; ! false | true; echo $rc $? §{PIPESTATUS[0]}; time cat none 2>&1 | wc -l; exit §{PIPESTATUS[0]}
set -e; false | cat; echo §{PIPESTATUS[0]}; set -o pipefail; false | cat; echo §{PIPESTATUS[0]} unreached
echo $(<file) "$(< file)" ´<file´; x=$(<none); echo $?
f() { echo out; echo err >&2; }; f |& sort; f &>>log; f 2>/dev/null |& cat; echo 2&>>log; cat log
SECONDS=100; echo $((SECONDS / 50)) $(($SECONDS / 50)); ((SECONDS < 150)); echo $? §{UID:+u} §{EUID:+e} §{OSTYPE:+o} §{BASH_VERSION:+v} "$((§{BASH_VERSINFO[0]} > 3))"
time { echo a; }; time echo b | cat; time false; echo $?; set -e; time ! true; echo on
declare a=1 b; declare -x c='2 3'; declare -r d=$(false); echo $? $a; printenv c; f() { declare a=5; declare -g g=6; local -r r=7; local -x e=8; printenv e; }; f; f; echo $a $g "[$r]"
f() { eval 'declare v=1'; echo $v; }; f; echo "[$v]"; eval 'typeset w=2'; echo $w
mkdir -p d/e; pushd d >/dev/null; pushd e | wc -w; pushd none; echo $?; pushd >/dev/null; ls; popd >/dev/null; ls; popd; echo $?
printf -v x '%s-%03d\n\n' a 7; printf -vy %s b; echo "$x$y"; f() { local v; printf -v v %s in; echo $v; }; f; echo "[$v]"
echo -e '\u0041\u4e00\U0001F600\u00e9 \101 \0101 \\u41 \E' | od -c; x='\u2713'; echo -e "$x"; printf "$x %s\n" '\u41'; printf '{\"a\":%s}\n' 1; printf '%b\n' "$x"; printf "%'d\n" 1000
x=$'a\r\nb'; printf -v y %s "$x"; { echo -e "$x"; printf "$x"; echo "$y§{x^^}§{x:1}"; } | od -c
echo ab | { read -rn1 c; echo $c; }; set +H; builtin echo hi; true & disown; echo PREFIX=~/bin | grep -c '~'
set -e; while read -r l; do :; done <file; echo on; while read -r l; do :; done <none; echo unreached
touch ab a一.txt; echo ?? a*.tx[t] | cat
cat <<END¶$(x=ab; echo §{x^^}) §{HOME:0:0}¶END¶x=ab; cat <<END; echo §{x:1}¶§{x^^}¶END
code='echo {a,b} $1'; set -- one; false; eval "echo \$?; $code"; n=code; eval "v=\$$n"; echo "$v"; trap "echo {1,2}$1" EXIT
echo 'A=1; echo {a,b} $1 $LINENO §{BASH_SOURCE[0]}; shift; return 3' >env.sh; set -- p q; source env.sh; echo $? $A $1; . ./env.sh z
echo 'echo a; false; echo b' >s; set -e; source none || source ./s || echo no; f() { . ./s; }; if f; then echo yes; fi; source ./s; echo unreached
source none 2>/dev/null || source ./none || echo $?; source <(echo 'echo {a,b}'); f=vars; echo 'x=1' >$f; source "$f"; echo $x
mkdir d; echo 'where() { echo "§{BASH_SOURCE[0]%/*}"; }; declare v=1' >d/lib.sh; echo '. d/lib.sh; echo $BASH_SOURCE' >main.sh; . ./main.sh; where; echo $v
`)

export const ARRAYS = lines(String.raw`
a=(file 'no such'); x=ab; cat - "§{a[@]}" <<END 2>/dev/null | tr a-z A-Z¶§{x^^} $x §{a[1]}¶END¶echo $? $LINENO; y=$(cat "§{a[@]:0:1}" - <<-'END' >&1¶	§{x^^} '¶	END¶) || exit; echo "$y"; cat <<END - "§{a[@]}" || echo failed¶好¶END
a=(one 'two 2' '' 三 f* {x,y}); printf '[%s]' "§{a[@]}" §{a[@]} "§{a[*]}" "<§{a[@]}>" $a §{a[1]} "§{a[-1]}" §{#a[@]} §{#a[3]} "§{!a[@]}"; IFS=,; echo "§{a[*]}"
a=(); set -u; printf '[%s]' x "§{a[@]}" §{a[@]+"§{a[@]}"} "§{a[@]+"§{a[@]}"}" "§{a[@]:-}" "§{a[*]}" "y§{a[@]}" §{#a[@]} "§{a[*]:-none}" "§{a[0]:-unset}" §{a[@]:+some}; "§{a[@]}"
IFS=$'\n\t'; a=('p q' r); a+=(s) b=(1); a+=x; a[1]+=y; printf '[%s]' §{a[@]+"§{a[@]}"} "§{a[@]:-}" "§{a[@]:1}" "§{a[@]:0:2}" "§{a[@]: -1}" "§{a[*]:1:1}" "§{a[@]:9}" "§{a[@]: -9}" "§{b[@]}"
a[5]=e; a[2]=b; a[0]=z; a[9]=i; a+=(j); unset 'a[5]'; i=9; unset "a[$i]" a[0]; echo §{!a[@]} §{a[@]} §{#a[@]} "[$a]" §{a[@]:3}; unset 'a[-1]'; a+=(k); echo §{!a[*]}; unset a; echo §{#a[@]} "[§{a[2]}]"
a=(x.js 文件.md); i=0; echo §{a[i]%.*} §{a[i+1]:0:1} §{a[$i]^^} §{a[7]:-none} §{a[$((i + 1))]/md/txt} "§{a[§{#a[@]}-1]}"; n=0; b[n++]=p; b[n++]=*; b[n]=$(echo 'q  r'); b[n]+=§{a^^}; echo $n "§{b[@]}"
a=(3 4 5); for ((i = 0; i < §{#a[@]}; i++)); do ((sum += a[i])); done; echo $sum $((a[1] * §{a[2]})); ((a[0]++)); ((a[1] -= 4)); echo $? §{a[@]}; ((a[2] > 4)) && [[ §{a[0]} -eq 4 && " §{a[*]} " == *' 5 '* ]] && echo yes
declare -A m=([名 字]=值 ["a/b"]='c d' [0]=zero); k='*'; m[$k]=star; m[Z]+=z; echo "§{m[名 字]}" §{m[a/b]} "§{m[$k]}" "[§{m[x]}]" $m §{#m[@]}; for k in "§{!m[@]}"; do echo "$k=§{m[$k]}"; done | LC_ALL=C sort
declare -A c; for w in 好 a.b 好 aZb 好 a_b; do ((c[$w]++)); c[n$w]=$((§{c[n$w]:-0} + 2)); done; k=a.b; unset 'c[$k]' "c[na.b]"; [[ -v c[好] && ! -v c[$k] && §{c[aZb]+x} ]] && printf '%s\n' "§{!c[@]}" "§{c[@]}" | LC_ALL=C sort
f() { local a=("$@") n; local -A m; m[k$1]=1; (($1 > 0)) && f $(($1 - 1)) x; a+=(end); echo "§{a[@]}" "§{!m[@]}"; }; a=(g1 g2 g3); f 2; echo "§{a[@]}"; g() { local a; a+=(1); h; echo §{a[@]}; }; h() { a+=(2); }; g; g; echo §{a[@]}
f() { for i in 1 2; do local -a acc; acc+=($i); done; echo §{acc[@]}; declare -ga kept=(1 2); readonly fixed=(p q); }; f; echo "[§{acc[*]}]" §{kept[1]} §{fixed[1]}; declare -ra r=(s t) u; echo §{r[@]} §{#u[@]}
set -e; a=(1 2); for x in "§{a[@]}" 3; do for y in "§{a[@]}"; do [ $y = 2 ] && continue 2; echo $x$y 'it'\''s' $LINENO; done; done¶for x in "§{a[@]}"; do¶  [ $x = 1 ] && echo $LINENO¶done; echo on $?; trap 'echo trapped' ERR; test "§{a[@]:1}" = 1; echo unreached
f() { for x in "§{a[@]}"; do [ $x = b ] && return 3; shift; done; }; a=(a b c); f 1 2; echo $?; set -- "§{a[@]}" d; echo $# $4; printf '[%s]' "§{@:2}" "§{@:2:2}" "<§{@: -2}>" §{*:4} "§{@:9}"; x=§{@:3}; echo "$x"
cmd=(printf '%s|'); o=(-n); "§{cmd[@]}" a 'b c' | cat; echo "§{o[@]}" x >out; A=1 "§{cmd[@]}" "$(echo "§{o[@]}" y)"; mkdir d; cmd=(cd d); "§{cmd[@]}"; echo §{PWD##*/}; cat <<<"§{cmd[@]}"; case "§{cmd[*]}" in 'cd d') cat <<END ;; esac¶§{cmd[@]} §{cmd[1]}¶END
a=(¶  one # first¶  "two"¶); echo $LINENO §{a[@]}; a=("§{a[@]:1}" "$a"); echo §{a[@]}; a=($(echo 'p q'; exit 3)); echo $? §{a[1]}; b=("$(false)" "$(true)"); echo $?; set -e; c=($(false)); echo unreached
mapfile -t l < <(printf 'a\n\n b \n尾'); printf '[%s]' "§{l[@]}"; readarray <file; printf '[%s]' "§{MAPFILE[@]}"; mapfile -d '' -t z < <(printf 'p\0q\nr\0'); echo §{#z[@]} "§{z[1]}"; mapfile -t l </dev/null; echo §{#l[@]}
IFS=, read -ra p <<<'a,,中 文,'; printf '[%s]' "§{p[@]}" "$IFS"; read -r -a p <file; echo §{p[1]} §{#p[@]}; printf 'x *' | { read -a p; echo $? "§{p[@]}"; }; s=one; echo §{s[0]} §{#s[@]} "§{s[@]}"; s[1]=two; s=uno; echo §{s[@]}
echo 'list+=(c); show() { echo "§{list[@]}"; }' >lib.sh; list=(a b); source ./lib.sh; show; (list+=(d); show); eval 'list[0]=z'; echo 'unset list' >u.sh; show; source ./u.sh; show
`)

/** `SHELL` stands for the name that starts the shell under test. */
export const SCRIPTS = lines(String.raw`
cat >s.sh <<'END'¶set -E; report() { echo "$1 $2: $BASH_COMMAND"; }; trap 'report $? $LINENO' ERR¶cat  "no ne" 2>/dev/null; true | grep -q x >&2¶[[ a == b ]]; x=$(exit 3) || :; f() { false; :; }; f¶END¶SHELL s.sh
cat >s.sh <<'END'¶declare -i n=1+1; add() { n+=$1; }; add 2; n=n*2; echo $n¶END¶SHELL s.sh
echo 'trap "echo failed" ERR' >lib.sh; echo 'set -e; . ./lib.sh; f() { return 2; }; f; echo no' >s.sh; SHELL s.sh
printf '%s\n' '#!/bin/bash' 'mkdir -p out/{a,b}; n=7' 'for f in a.js b.ts; do [[ "$f" == *.js ]] && echo $f; done' '(( n > 5 )) && echo big' >s.sh; SHELL s.sh
echo 'echo "$0" §{BASH_SOURCE[0]} $# "$2" $LINENO; read -r l; echo "$l" "[$hidden]"; exit 4' >s.sh; hidden=1; echo in | SHELL ./s.sh a 'b c'; echo $?
printf '%s\n' '' 'echo $LINENO {a,b}; false' 'echo on' >s.sh; SHELL -e s.sh; echo $?; SHELL -n s.sh; echo $?; SHELL -euo pipefail s.sh; SHELL none.sh; echo $?
echo 'echo {a,b}$1' >s.sh; SHELL <s.sh; cat s.sh | SHELL -s x; c=$(cat s.sh); SHELL -c "$c" name y; echo z | xargs -I{} SHELL s.sh {}; timeout 20 SHELL s.sh
echo 'echo {a,b}$1' >s.sh; find . -name file -exec SHELL s.sh {} \; -exec SHELL -c 'echo {c,d}$1' _ {} +; SHELL <<END¶echo {e,f}¶END
mkdir d; echo 'cd "$(dirname "§{BASH_SOURCE[0]}")"; source lib.sh; SHELL inner.sh; [[ §{BASH_SOURCE[0]} == "$0" ]] && greet' >d/s.sh; echo 'greet() { echo {你,好}; }' >d/lib.sh; echo 'cat <<<inner' >d/inner.sh; SHELL d/s.sh
`)

export const REFUSED = lines(String.raw`
a=(1 2); i=0; echo §{a[i++]} $i
a=(1 2); echo $((a[1]++))
a=(1 [5]=2); echo §{!a[@]}
a=(); echo "§{a[@]:-none}"
a=(1); cat - "§{a[@]:1}" <file <<END¶text¶END
x=abc; echo §{x~}
echo a >n; A=$(cat n) printenv A >n; cat n
x=abc; echo §{x@A}
declare -i n; read n <<<1+1; echo $n
echo $BASH_COMMAND
x=abc; echo §{x/b/&&}
mkdir d && cd $_ && basename "$PWD"
{ false | true; }; echo §{PIPESTATUS}
echo ~+ | grep -c /
exec {fd}>log; echo ok
case a in a) echo 1 ;& b) echo 2 ;; esac
my::f() { echo f; }; my::f
mapfile -n 1 list <file; echo $list
touch .a; shopt -s dotglob; echo *
shopt -s nullglob; echo "echo *.none" >s; source ./s
read -N 1 word <file; echo $word
type -ft cd
A=1 eval :; echo "[$A]"
f() { break; }; for i in 1 2; do f; echo $i; done
touch .hidden; echo .*
exec 3>&1; echo a >&3-
[[ a == @(a|b) ]] && echo yes
echo $((0 && (y = 5))) $y
x=一二三 i=0; echo $((i++)) §{x:i:1}
a=一二 b=§{a:0:1}; echo $b
echo 一，二亼 | { IFS=， read a b; echo "$a$b"; }
`)

/** The cause shows only at run time. */
export const STOPPED = lines(String.raw`
set -e; q=(); echo "§{q[-1]-none}"
printf %q $'\x01'
touch a.log b.log; cat <*.log
x=éł; echo §{x^^}
x=ɑ; echo §{x^^}
x=Ⴀ; echo §{x,,}
x=abc r='&'; echo §{x/b/$r}
p='??'; [[ 一个 == $p ]]
touch 一.txt; echo ?.txt
set -- a b; n=-1; x=§{@:1:n}
echo 一 | { read -n1 c; echo $c; } || exit
`)

export const UNTOUCHED = lines(String.raw`
echo '{a,b}' "{1..3}" \{a,b\} {} {a} @{u} HEAD^{tree}
echo 'a=(1) [[ x ]] <<< |& declare $_ pushd'
echo declare shopt time select # x+=1 {a,b}
[[ -f file ]] && [ -n "$HOME" ] && echo file
x=abc; echo §{x//b/Z} §{x#a} §{x%c} §{#x} §{y:-d} §{x##*[!c]}
set -- a b; echo "$@" $# "§{@:-none}" "$*"
n=1; n=$((n + 1)); echo $((n += 2)) $((2 ** 3)) $((n > 1 ? n / 2 : 0))
set -euo pipefail; false | true || echo failed
cat <(echo a); echo b &>/dev/null
function f { local x=1; echo $x; }; f
pushd() { cd "$1"; }; pushd . && echo mine
UID_MIN=1 my_=2; echo $UID_MIN $my_
printf '%s 100%%q\n' -v; printf '%s\n' '\u0041' "$#"; echo -e 'a\tb\033[0m'
echo $'a\tb\033\\e' [a-f]ile
while IFS= read -r line; do echo "$line"; done <file
( (echo a); echo b )
case 12 in '' | *[!0-9]*) echo no ;; ?*) echo number ;; esac; case .a in .*) echo dot ;; esac
export x=~/a; echo §{x##*/}
cat <<'END'¶{a,b} §{x[0]} ((¶END
cat <<END¶{"a":1,"b":[2]}¶END
`)
