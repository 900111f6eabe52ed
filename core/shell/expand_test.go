package shell

import "testing"

func TestQuotesAndEscapes(t *testing.T) {
	checkLastCommand(t, map[string]string{
		`'r'"m" a\ b "" ''`: "rm [a b] [] []",
		`\rm "\$a \b" '\$'`: `rm [$a \b] \$`,
		"r\\\nm a":          "rm a",
		`echo $'\x41\u0042\U00000043\104\0105\n'`: "echo ABCDE\n",
		`/bin/r? a`: "? a",
		`[ -f a ]`:  "[ -f a ]",
	})
}

func TestBracesTildesAndWildcards(t *testing.T) {
	checkLastCommand(t, map[string]string{
		"{rm,a}":                      "rm a",
		"echo x{a,b{c,d}} {1..9}":     "echo xa xbc xbd 1 9",
		"echo ~ ~/a ~me/a ~+":         "echo /home/me /home/me/a /home/me/a /app",
		"echo ~root ~you/a":           "echo /root /home/you/a",
		`echo "~" '~' a~ of=~/a -o=~`: "echo ~ ~ a~ of=/home/me/a -o=~",
		"HOME=/x; echo ~/a":           "echo /x/a",
		"echo *.go !(a)":              "echo *.go *",
	})
}

func TestVariables(t *testing.T) {
	checkLastCommand(t, map[string]string{
		"echo $HOME $PWD $OUT $NONE $SHELL $$":   "echo /home/me /app build <unset> sh 1",
		`x='a  b'; echo $x "$x"`:                 "echo a b [a  b]",
		`x='a b'; y=$x; echo "$y"`:               "echo [a b]",
		"rm${IFS}a":                              "rm a",
		"IFS=,; x=rm,a; $x":                      "rm a",
		"x=r; x+=m; y+=a; $x $y":                 "rm a",
		`export x=a "y=b"; export x; echo $x $y`: "echo a b",
		"x=a; unset x; echo $x":                  "echo",
		"x=a ls; echo $x":                        "echo <unset>",
		"x=a; (x=b); echo $x":                    "echo a",
		"x=a; ls && x=b; echo $x":                "echo ?",
		"x=a; ls && x=a; echo $x":                "echo a",
		"if ls; then x=a; x=b; echo $x; fi":      "echo b",
		`x=(a 'b c'); x+=(d); echo "${x[@]}" $x`: "echo a [b c] d a",
		"x=(a b); echo ${x[1]}":                  "echo ?",
		`set -- a b c; set -e; shift; echo "$@"`: "echo b c",
		"read x <<< a; echo $x":                  "echo a",
		"read x y <<< 'a b'; echo $x":            "echo ?",
		"printf -v x %s a; echo $x":              "echo a",
	})
}

func TestParameterOperators(t *testing.T) {
	checkLastCommand(t, map[string]string{
		"echo ${NONE:-a} ${OUT:-a}":      "echo a build",
		`echo "${NONE:+a}" ${OUT:+a}`:    "echo [] a",
		"echo ${NONE:?} ${OUT:?}":        "echo ? build",
		"echo ${OUT%ld} ${OUT%l*}":       "echo bui ?",
		"echo ${#OUT} ${OUT:1} ${!OUT}":  "echo ? ? ?",
		"x=$(curl a); echo ${x/old/new}": "echo ?<net>",
	})
	checkFiles(t, Analyze, []behavior{
		{line: "echo ${x:-$(rm a)} ${x/y/$(rm b)} ${x[$(rm c)]}", removes: "/app/a /app/b /app/c"},
	})
}

func TestCommandSubstitution(t *testing.T) {
	checkLastCommand(t, map[string]string{
		"echo $(echo -n a b) `pwd`":              "echo a b /app",
		"echo $(generate)":                       "echo ?",
		"echo $(dirname /a/b) $(realpath ../c)":  "echo /a /c",
		"echo $(whoami) $(mktemp -d)":            "echo me /tmp/tmp.XXXXXXXXXX",
		"echo $(ls) $(ls *.log)":                 "echo * *.log",
		"echo $(which ambit) $(command -v make)": "echo /opt/bin/ambit make",
		"echo $(printf '%s-' a b)":               "echo a-b-",
	})
}

func TestVariablesThatAlterPrograms(t *testing.T) {
	checkFlag(t, func(command *Command) bool { return command.EnvAltered }, map[string]bool{
		"PATH=. ls":                     true,
		"export LD_PRELOAD=a; x=1; ls":  true,
		"env NODE_OPTIONS=-r npm test":  true,
		"git -c core.hooksPath=a fetch": true,
		"CI=1 ls":                       false,
		"PATH=. ls; ls":                 false,
	})
}

func TestFieldSeparators(t *testing.T) {
	checkLastCommand(t, map[string]string{
		"IFS=é; x=rméaèb; $x":           "rm aèb",
		"IFS=,→; x=rm→a,b; $x":          "rm a b",
		"IFS=; x='a b'; echo $x":        "echo [a b]",
		"unset IFS; x='rm a'; $x":       "rm a",
		"IFS=$NONE; x='rm a'; $x $NONE": "rm a <unset>",
	})
}
