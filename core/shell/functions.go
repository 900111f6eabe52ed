package shell

import (
	"maps"
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// function is a shell function that the script has declared.
type function struct {
	body *syntax.Stmt
	// scriptText is the script that holds the declaration. The positions in body refer to it.
	scriptText string
	wasCalled  bool
	isRunning  bool
	// forkDepth is the walker's forkDepth at the start of the running call.
	forkDepth int
	// forkedCalls counts how often the running call has called the function again in a new process.
	forkedCalls int
}

func (w *walker) declareFunction(declaration *syntax.FuncDecl) {
	name := declaration.Name.Value
	// This is the last chance to walk an earlier function of the same name.
	w.walkIfUncalled(name)
	w.functions[name] = &function{body: declaration.Body, scriptText: w.scriptText}
}

// callFunction walks the function's body. It does not follow a recursive call,
// but a function that starts more than one copy of itself is a fork bomb.
func (w *walker) callFunction(callee *function, argv []string, stdin string) string {
	if callee.isRunning {
		if w.forkDepth > callee.forkDepth {
			callee.forkedCalls++
		}
		if callee.forkedCalls > 1 {
			w.recordHazard(ForkBomb)
		}
		return Unknown
	}

	callee.wasCalled = true
	callee.isRunning = true
	callee.forkDepth = w.forkDepth
	callee.forkedCalls = 0

	outerScript := w.scriptText
	outerArguments := w.arguments
	w.scriptText = callee.scriptText
	w.arguments = argv
	w.depth++
	defer func() {
		w.scriptText = outerScript
		w.arguments = outerArguments
		w.depth--
		callee.isRunning = false
	}()
	return w.walkStatement(callee.body, stdin)
}

// walkUncalledFunctions walks the functions that the script declared and never
// called, because another process or a later command line may call them.
func (w *walker) walkUncalledFunctions() {
	for _, name := range slices.Sorted(maps.Keys(w.functions)) {
		w.walkIfUncalled(name)
	}
}

func (w *walker) walkIfUncalled(name string) {
	declared := w.functions[name]
	if declared != nil && !declared.wasCalled {
		w.writesInDoubt = true
		w.callFunction(declared, []string{name, Unknown, Unknown}, "")
	}
}
