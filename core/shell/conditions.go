package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"ambit/core/words"
)

// This file follows what a branch can be sure of: how the commands before it ended,
// and that a file is missing, as in "[ -f .env ] || cp .env.example .env".

// condition is the left side of an "&&" or an "||".
type condition struct {
	commands []*Command
	// succeeded is set for "&&".
	succeeded bool
}

// RunsOnlyIfSucceeded reports whether the command is skipped if an earlier one fails.
func (c *Command) RunsOnlyIfSucceeded(earlier *Command) bool {
	return c.hasCondition(earlier, true) || earlier.exitsOnError && !c.RunsOnlyIfFailed(earlier)
}

// RunsOnlyIfFailed reports whether the command is the fallback for an earlier one.
func (c *Command) RunsOnlyIfFailed(earlier *Command) bool { return c.hasCondition(earlier, false) }

func (c *Command) hasCondition(earlier *Command, succeeded bool) bool {
	return slices.ContainsFunc(c.conditions, func(known condition) bool {
		return known.succeeded == succeeded && slices.Contains(known.commands, earlier)
	})
}

// existenceTest is a test of whether a file exists.
type existenceTest struct {
	// file is a clean path. It is empty if the statement is no such test.
	file      string
	isNegated bool
}

// walkIf walks every branch of an "if".
func (w *walker) walkIf(clause *syntax.IfClause, stdin string) string {
	stdout := w.whileChecked(func() string { return w.walkConditional(clause.Cond, stdin) })
	var test existenceTest
	if len(clause.Cond) == 1 {
		test = w.existenceTestOf(clause.Cond[0])
	}
	stdout += w.afterTest(test, true, func() string { return w.walkConditional(clause.Then, stdin) })
	if clause.Else != nil {
		stdout += w.afterTest(test, false, func() string { return w.walkIf(clause.Else, stdin) })
	}
	return limitLength(stdout)
}

// walkAndOr walks both sides of "&&" or "||".
func (w *walker) walkAndOr(pair *syntax.BinaryCmd, stdin string) string {
	start := len(w.Commands)
	left := w.whileChecked(func() string { return w.walkStatement(pair.X, stdin) })
	// After "a || b" has succeeded, it is not known which of the two did.
	inner, isPair := pair.X.Cmd.(*syntax.BinaryCmd)
	if !isPair || inner.Op != syntax.OrStmt {
		outer := w.conditions
		added := condition{commands: w.Commands[start:], succeeded: pair.Op == syntax.AndStmt}
		w.conditions = append(slices.Clip(outer), added)
		defer func() { w.conditions = outer }()
	}
	right := w.afterTest(w.existenceTestOf(pair.X), pair.Op == syntax.AndStmt, func() string {
		return w.walkConditional([]*syntax.Stmt{pair.Y}, stdin)
	})
	return limitLength(left + right)
}

// whileChecked calls walk for a statement whose failure decides what runs next.
func (w *walker) whileChecked(walk func() string) string {
	outer := w.isChecked
	w.isChecked = true
	defer func() { w.isChecked = outer }()
	return walk()
}

// afterTest calls walk for a branch that runs only if a test succeeds, or only if it fails.
func (w *walker) afterTest(test existenceTest, succeeds bool, walk func() string) string {
	if test.file != "" && test.isNegated == succeeds {
		outer := w.absentFiles
		w.absentFiles = append(slices.Clip(outer), test.file)
		defer func() { w.absentFiles = outer }()
	}
	return walk()
}

// existenceTestOf reads a statement that has just been walked.
func (w *walker) existenceTestOf(statement *syntax.Stmt) existenceTest {
	var args []string
	switch node := statement.Cmd.(type) {
	case *syntax.CallExpr:
		if len(node.Args) > 0 && words.InList("test [", node.Args[0].Lit()) && len(w.Commands) > 0 {
			args = without(w.Commands[len(w.Commands)-1].Argv, "test", "[", "]")
		}
	case *syntax.TestClause:
		for test, ok := node.X.(*syntax.UnaryTest); ok; test, ok = test.X.(*syntax.UnaryTest) {
			args = append(args, test.Op.String())
			if word, isWord := test.X.(*syntax.Word); isWord {
				args = append(args, w.expandWord(word))
			}
		}
	}
	test := existenceTest{isNegated: statement.Negated}
	if len(args) > 0 && args[0] == "!" {
		test.isNegated = !test.isNegated
		args = args[1:]
	}
	if len(args) == 2 && words.InList("-e -f -s", args[0]) {
		test.file = w.cleanPath(args[1])
	}
	return test
}

// isKnownAbsent reports whether the statement runs only where a file is missing or empty.
func (w *walker) isKnownAbsent(file string) bool {
	return len(w.absentFiles) > 0 && slices.Contains(w.absentFiles, w.cleanPath(file))
}
