package shell

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"ambit/core/words"
)

// followInterpreter finds the code that Python, Node or a similar interpreter is given, and scans it.
func (w *walker) followInterpreter(command *Command, stdin string) (string, bool) {
	name := strings.TrimRight(command.Name(), "0123456789.") // "python3.12" is "python".
	codeOptions, ok := codeOptionsOf(name)
	if !ok {
		return "", false
	}
	options := parseLeadingOptions(command.Argv[1:], codeOptions+" -m -W -X -I -M --require --import")
	snippets := options.Values(codeOptions)
	modules := options.Values("-m")
	switch {
	case len(snippets) > 0:
		w.scanInlineCode(command, strings.Join(snippets, "\n"))
		if evaluatesText(snippets[0]) {
			w.checkCodeOrigin(stdin)
		}
	case len(modules) > 0:
		w.recordScriptName(slices.Concat(modules[:1], options.Operands))
	case len(options.Operands) == 0:
		if !slices.ContainsFunc(command.Argv[1:], isInterpreterTask) || options.Has("-i --interactive") {
			w.checkWaitsForInput(stdin)
		}
		w.scanInlineCode(command, stdin)
	default:
		w.scanInlineCode(command, w.fileContent(options.Operand(0), stdin))
	}

	editsInPlace := (name == "perl" || name == "ruby") && options.Has("-i")
	if editsInPlace {
		w.recordFiles(command, Writes, options.Operands...)
	} else {
		w.recordFiles(command, Mentions, options.Operands...)
	}
	if containsAny(strings.Join(snippets, ""), "b64decode", "decode_base64") {
		return unknownFrom(decodedMark), true
	}
	return unknownFrom(stdin), true
}

// isInterpreterTask reports whether an interpreter's argument gives it something to do, and is no mere setting.
func isInterpreterTask(argument string) bool { return !words.InList("- -q -u -B -O -s", argument) }

// codeOptionsOf lists the options whose value an interpreter runs as code. It
// reports false for a program that is not an interpreter.
func codeOptionsOf(program string) (string, bool) {
	switch program {
	case "python", "pypy":
		return "-c", true
	case "php":
		return "-r", true
	case "perl", "ruby":
		return "-e -E", true
	case "node", "nodejs", "deno", "bun", "lua", "osascript":
		return "-e -E -p --eval --print", true
	}
	return "", false
}

// evaluatesText reports whether code calls exec or eval, and so may run its standard input.
func evaluatesText(code string) bool {
	// In JavaScript, ".exec(" matches a regular expression.
	withoutRegexpCalls := strings.ReplaceAll(code, ".exec(", "")
	return strings.Contains(withoutRegexpCalls, "exec(") || strings.Contains(code, "eval(")
}

// scanInlineCode looks for commands and files in code of another language. It
// does not parse the code. It finds the usual calls with literal arguments,
// which is what an agent writes when it is not hiding anything.
func (w *walker) scanInlineCode(command *Command, code string) {
	w.checkCodeOrigin(code)
	mayHoldCall := strings.ContainsAny(code, "( ")
	if !mayHoldCall {
		return
	}
	w.recordInlineHazards(code)
	for _, call := range findInlineCalls(code) {
		switch {
		case !call.startsProcess():
			access := call.fileAccess(code)
			access.Path = w.expandTilde(call.arguments[0])
			w.recordAccess(command, access)
		case len(call.arguments) == 1:
			w.runInNewShell(call.arguments[0], nil, "")
		default:
			w.runCommand(call.arguments, "")
		}
	}
}

func (w *walker) recordInlineHazards(code string) {
	runsText := containsAny(code, "exec(", "eval(", "eval ", "system(", "execSync(")
	decoders := []string{
		"b64decode", "decode_base64", "base64_decode", "decode64", "atob(", "fromhex", "'base64'", `"base64"`,
	}
	if runsText && containsAny(code, decoders...) {
		w.recordHazard(RunsDecoded)
	}
	if runsText && containsAny(code, "urlopen(", "requests.get(") {
		w.recordHazard(RunsDownload)
	}
	if containsAny(code, "fork while fork", "while True: os.fork()", "while 1: os.fork()", "loop { fork }") {
		w.recordHazard(ForkBomb)
	}
}

// inlineCall is a call in another language whose first arguments are string literals.
type inlineCall struct {
	// function is the name as it was written, such as "os.system".
	function string
	// arguments holds the text of the leading string literals. There is at least one.
	arguments []string
	// method is a read or write method that is called on the result, as in Path("a").read_text().
	method string
}

// The pieces of the regular expression that finds calls.
const (
	tripleQuotedPattern = `(?s:""".*?"""|'''.*?''')`
	stringPattern       = `"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'`
	// Perl and Ruby need no parenthesis after a function's name.
	functionPattern = `(?P<function>[\w.]+)[ (]\s*`
	// A path is often wrapped in a call such as os.path.expanduser.
	pathHelperPattern = `(?:[\w.]*(?:expanduser|Path|resolve)\()?`
	// The strings may be in a list, as in subprocess.run(["ls", "-l"]).
	argumentsPattern = `\[?(?P<arguments>(?:(?:` + stringPattern + `)[\s,\[]*)+)`
	methodPattern    = `(?:\)\.(?P<method>(?:read|write)_\w+))?`
	callPattern      = functionPattern + pathHelperPattern + argumentsPattern + methodPattern
)

// These are compiled on first use, because most command lines hold no inline code.
var (
	stringRegexp = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(stringPattern) })
	// callRegexp also matches bare strings, so that a call that is only quoted in one is skipped.
	callRegexp = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(tripleQuotedPattern + "|" + stringPattern + "|" + callPattern)
	})
)

func findInlineCalls(code string) []inlineCall {
	pattern := callRegexp()
	var calls []inlineCall
	for _, match := range pattern.FindAllStringSubmatch(code, -1) {
		call := inlineCall{
			function: match[pattern.SubexpIndex("function")],
			method:   match[pattern.SubexpIndex("method")],
		}
		literals := stringRegexp().FindAllString(match[pattern.SubexpIndex("arguments")], -1)
		for _, literal := range literals {
			unquoted := literal[1 : len(literal)-1]
			call.arguments = append(call.arguments, removeBackslashes(unquoted, false))
		}
		if len(call.arguments) > 0 {
			calls = append(calls, call)
		}
	}
	return calls
}

// baseName returns the function's name without its module or object.
func (c inlineCall) baseName() string { return c.function[strings.LastIndexByte(c.function, '.')+1:] }

func (c inlineCall) startsProcess() bool {
	switch c.baseName() {
	case "system", "popen", "execSync", "shell_exec", "getoutput", "Popen", "check_call", "check_output",
		"spawn", "spawnSync", "execFileSync":
		return true
	}
	// "run" and "call" are too common to go by without their module.
	return c.function == "subprocess.run" || c.function == "subprocess.call"
}

// fileAccess returns what the call does to the file in its first argument, with
// no path filled in. code is the whole text that holds the call.
func (c inlineCall) fileAccess(code string) FileAccess {
	if c.function == "os.remove" {
		return FileAccess{Effect: Removes, Recursive: true, Destroys: true}
	}
	switch c.baseName() {
	case "rmtree", "rm_rf", "rmSync":
		return FileAccess{Effect: Removes, Recursive: true, Destroys: true}
	case "unlink", "unlinkSync":
		return FileAccess{Effect: Removes, Destroys: true}
	case "writeFileSync", "writeFile", "appendFileSync", "file_put_contents":
		return FileAccess{Effect: Writes}
	case "readFileSync", "readFile", "file_get_contents":
		return FileAccess{Effect: Reads}
	case "open":
		return FileAccess{Effect: c.openEffect(code)}
	}
	switch c.method {
	case "write_text", "write_bytes":
		return FileAccess{Effect: Writes}
	case "read_text", "read_bytes":
		return FileAccess{Effect: Reads}
	}
	return FileAccess{Effect: Mentions}
}

// openEffect guesses whether a call of open writes. The mode may be given apart
// from the path, as in mode="w", so a writing mode anywhere in code counts.
func (c inlineCall) openEffect(code string) Effect {
	hasReadMode := len(c.arguments) > 1 && c.arguments[1] == "r"
	if !hasReadMode && containsAny(code, `'w'`, `"w"`, `'a'`, `"a"`, `'wb'`) {
		return Writes
	}
	return Reads
}

// containsAny reports whether text contains one of parts.
func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
