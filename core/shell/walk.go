package shell

import (
	"maps"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// walkScript parses text and walks its statements in the current scope.
func (w *walker) walkScript(text, stdin string) string {
	outerScript := w.scriptText
	outerStatement := w.statementText
	w.depth++
	defer func() {
		w.scriptText = outerScript
		w.statementText = outerStatement
		w.depth--
	}()

	w.checkCodeOrigin(text)
	if exceedsParserLimits(text) || !w.spendSteps(len(text)/bytesPerStep) {
		w.recordHazard(TooComplex)
		return Unknown
	}
	w.scriptText = text
	if isOnlyMarks(text) {
		// Marks tell a person nothing, so this command keeps the source of the statement that runs it.
		return w.runCommand([]string{text}, stdin)
	}

	statements, unparsed := parseScript(text)
	stdout := w.walkStatements(statements, stdin)
	if unparsed != "" {
		// Some shell may accept what the parser does not, so the rest counts as
		// an unknown command, and its words are searched for commands too.
		w.statementText = strings.TrimSpace(unparsed)
		w.runCommand([]string{Unknown}, "")
		w.scanWords(unparsed)
	}
	return stdout
}

func (w *walker) walkStatements(statements []*syntax.Stmt, stdin string) string {
	stdout := ""
	for _, statement := range statements {
		stdout = limitLength(stdout + w.walkStatement(statement, stdin))
	}
	return stdout
}

// walkConditional walks statements that may or may not run.
func (w *walker) walkConditional(statements []*syntax.Stmt, stdin string) string {
	w.conditionalDepth++
	defer func() { w.conditionalDepth-- }()
	return w.walkStatements(statements, stdin)
}

func (w *walker) walkStatement(statement *syntax.Stmt, stdin string) string {
	if !w.spendSteps(1) {
		return Unknown
	}
	outerStatement := w.statementText
	defer func() { w.statementText = outerStatement }()
	w.statementText = statementSource(w.scriptText, statement)

	redirects := w.newCommand(nil)
	redirects.PassThrough = true
	stdin, outputs := w.applyRedirects(redirects, statement.Redirs, stdin)

	var stdout string
	switch {
	case statement.Background:
		w.writesInDoubt = true
		stdout = w.inFork(func() string { return w.walkCommand(statement.Cmd, stdin) })
	case statement.Cmd != nil:
		stdout = w.walkCommand(statement.Cmd, stdin)
	default:
		// A redirect without a command copies its input, as in "$(<file)".
		stdout = stdin
	}

	if redirects.Accesses != nil {
		w.Commands = append(w.Commands, redirects)
	}
	if len(outputs) > 0 {
		w.writeOutputs(outputs, stdout)
		return ""
	}
	return stdout
}

func (w *walker) walkCommand(node syntax.Command, stdin string) string {
	switch node := node.(type) {
	case nil:
		return "" // A background statement may consist of redirects alone.
	case *syntax.CallExpr:
		return w.walkCall(node, stdin)
	case *syntax.BinaryCmd:
		if node.Op == syntax.Pipe || node.Op == syntax.PipeAll {
			return w.walkPipe(node, stdin)
		}
		return w.walkAndOr(node, stdin)
	case *syntax.IfClause:
		return w.walkIf(node, stdin)
	case *syntax.Block:
		return w.walkStatements(node.Stmts, stdin)
	case *syntax.Subshell:
		return w.inSubshell(func() string { return w.walkStatements(node.Stmts, stdin) })
	case *syntax.ForClause:
		return w.walkFor(node, stdin)
	case *syntax.WhileClause:
		return w.walkWhile(node, stdin)
	case *syntax.FuncDecl:
		if node.Name == nil {
			return w.walkNested(node, stdin) // An anonymous zsh function runs at once.
		}
		w.declareFunction(node)
		return ""
	case *syntax.DeclClause:
		for _, assignment := range node.Args {
			w.assign(assignment)
		}
		return ""
	default:
		return w.walkNested(node, stdin)
	}
}

// walkNested walks every statement inside root as a branch that may be taken.
// It serves "case" and all other syntax that needs no more care than that.
func (w *walker) walkNested(root syntax.Node, stdin string) string {
	stdout := ""
	syntax.Walk(root, func(node syntax.Node) bool {
		statement, ok := node.(*syntax.Stmt)
		if !ok {
			return true
		}
		stdout = limitLength(stdout + w.walkConditional([]*syntax.Stmt{statement}, stdin))
		return false
	})
	return stdout
}

// walkPipe attributes new hazards to the whole pipeline, because neither side
// of "curl URL | sh" shows the hazard alone.
func (w *walker) walkPipe(pipe *syntax.BinaryCmd, stdin string) string {
	earlierHazards := maps.Clone(w.Hazards)
	pipelineText := w.statementText
	if w.pipelineText == "" {
		w.pipelineText = pipelineText
		defer func() { w.pipelineText = "" }()
	}
	piped := w.inFork(func() string { return w.walkStatement(pipe.X, stdin) })
	stdout := w.inFork(func() string { return w.walkStatement(pipe.Y, piped) })
	for hazard := range w.Hazards {
		if _, isEarlier := earlierHazards[hazard]; !isEarlier {
			w.Hazards[hazard] = pipelineText
		}
	}
	return stdout
}

// walkFor walks the body once for each value. With no values, or too many, it
// walks the body once with an unknown value.
func (w *walker) walkFor(loop *syntax.ForClause, stdin string) string {
	const maxIterations = 32
	iterator, ok := loop.Loop.(*syntax.WordIter)
	if !ok {
		return w.walkNested(loop, stdin)
	}
	values := w.expandFields(iterator.Items...)
	if !iterator.InPos.IsValid() {
		values = w.positionalArguments() // "for x" means "for x in $@".
	}
	if len(values) == 0 || len(values) > maxIterations {
		values = []string{unknownFrom(values...)}
	}
	stdout := ""
	for _, value := range values {
		w.variables[iterator.Name.Value] = []string{value}
		stdout = limitLength(stdout + w.walkConditional(loop.Do, stdin))
	}
	return stdout
}

// walkWhile walks the body twice, because the second round sees the variables
// that the first one set. A deeply nested loop gets one round only, since each
// level doubles the work.
func (w *walker) walkWhile(loop *syntax.WhileClause, stdin string) string {
	const maxDepthForSecondRound = 2
	firstRound := w.walkConditional(slices.Concat(loop.Cond, loop.Do), stdin)
	if w.conditionalDepth > maxDepthForSecondRound {
		return firstRound
	}
	secondRound := w.walkConditional(loop.Do, stdin)
	return firstRound + unknownFrom(secondRound)
}

// walkCall walks a simple command: assignments, then a program and its arguments.
func (w *walker) walkCall(call *syntax.CallExpr, stdin string) string {
	argv := w.expandFields(call.Args...)
	assignAndRun := func() string {
		for _, assignment := range call.Assigns {
			w.assign(assignment)
		}
		return w.runCommand(argv, stdin)
	}
	if len(argv) > 0 && len(call.Assigns) > 0 {
		// In "A=1 program", the assignment lasts for that program only.
		return w.withTemporaryVariables(assignAndRun)
	}
	return assignAndRun()
}
