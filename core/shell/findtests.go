package shell

import (
	"path"
	"strconv"
	"strings"

	"ambit/core/filetree"
	"ambit/core/words"
)

// This file evaluates the expression of find for one file, as far as the file's path and kind tell.

// truth is the result of a test. Its order makes "and" the minimum of two results, and "or" the maximum.
type truth uint8

const (
	isFalse truth = iota
	// mayBeTrue is the result of a test such as -mtime.
	mayBeTrue
	isTrue
)

func truthOf(holds bool) truth {
	if holds {
		return isTrue
	}
	return isFalse
}

// findVisit is the evaluation of an expression for one file.
type findVisit struct {
	// path is as find prints it.
	path string
	kind filetree.Kind
	// wantedAction is the index of an action among the words of the expression, or printAction.
	wantedAction  int
	reachesAction bool
	isPruned      bool
}

// printAction stands for every action that prints a path.
const printAction = -1

// findTest is a part of an expression. isSure is set if find certainly gets as far as this part.
type findTest func(visit *findVisit, isSure bool) truth

// findExpression is the parsed expression of find.
type findExpression struct {
	test     findTest
	minDepth int
	// maxDepth is negative if there is no limit.
	maxDepth int
	// hasAction is set if the expression says what to do with a file. Otherwise find prints it.
	hasAction bool
}

// filter returns the files under start for which find may get to one action.
func (e findExpression) filter(start string, action int) filetree.Filter {
	return func(relative string, kind filetree.Kind) filetree.Choice {
		visit := findVisit{path: start, kind: kind, wantedAction: action}
		depth := 0
		if relative != "" {
			visit.path = strings.TrimSuffix(start, "/") + "/" + relative
			depth = strings.Count(relative, "/") + 1
		}
		isAtLimit := depth == e.maxDepth
		if depth < e.minDepth {
			return filetree.Choice{Enters: !isAtLimit}
		}
		result := e.test(&visit, true)
		return filetree.Choice{
			Takes:  visit.reachesAction || !e.hasAction && result != isFalse,
			Enters: !isAtLimit && !visit.isPruned,
		}
	}
}

// findParser reads the words of an expression from left to right.
type findParser struct {
	findExpression
	words    []string
	position int
}

func parseFindExpression(expression []string) findExpression {
	const maxWords = 500
	parser := findParser{findExpression: findExpression{maxDepth: -1}, words: expression}
	if len(expression) > maxWords {
		parser.test = constantTest(mayBeTrue)
		return parser.findExpression
	}
	parser.test = parser.parseAlternatives()
	return parser.findExpression
}

func (p *findParser) peek() string {
	if p.position >= len(p.words) {
		return ""
	}
	return p.words[p.position]
}

func (p *findParser) next() string {
	word := p.peek()
	p.position++
	return word
}

func (p *findParser) parseAlternatives() findTest {
	left := p.parseConjunction()
	if !words.InList("-o -or ,", p.peek()) {
		return left
	}
	isComma := p.next() == ","
	right := p.parseAlternatives()
	return func(visit *findVisit, isSure bool) truth {
		first := left(visit, isSure)
		switch {
		case isComma:
			return right(visit, isSure)
		case first == isTrue:
			return isTrue
		}
		return max(first, right(visit, isSure && first == isFalse))
	}
}

func (p *findParser) parseConjunction() findTest {
	if p.position >= len(p.words) || words.InList("-o -or , )", p.peek()) {
		return constantTest(isTrue)
	}
	left := p.parseTerm()
	right := p.parseConjunction()
	return func(visit *findVisit, isSure bool) truth {
		first := left(visit, isSure)
		if first == isFalse {
			return isFalse
		}
		return min(first, right(visit, isSure && first == isTrue))
	}
}

func (p *findParser) parseTerm() findTest {
	index := p.position
	word := p.next()
	switch word {
	case "!", "-not":
		negated := p.parseTerm()
		return func(visit *findVisit, isSure bool) truth { return isTrue - negated(visit, isSure) }
	case "(":
		grouped := p.parseAlternatives()
		p.next()
		return grouped
	case "-exec", "-execdir", "-ok", "-okdir":
		command, _ := cutExecCommand(p.words[p.position:])
		p.position += len(command) + 1
		return p.actionTest(index, mayBeTrue)
	case "-delete":
		return p.actionTest(index, isTrue)
	case "-printf":
		p.next()
		return p.actionTest(printAction, isTrue)
	case "-print", "-print0", "-ls":
		return p.actionTest(printAction, isTrue)
	case "-prune":
		return func(visit *findVisit, isSure bool) truth {
			visit.isPruned = visit.isPruned || isSure
			return isTrue
		}
	}
	return p.parseTest(word)
}

func (p *findParser) actionTest(action int, result truth) findTest {
	p.hasAction = true
	return func(visit *findVisit, _ bool) truth {
		visit.reachesAction = visit.reachesAction || visit.wantedAction == action
		return result
	}
}

func (p *findParser) parseTest(word string) findTest {
	switch word {
	case "-name", "-iname", "-path", "-ipath", "-wholename", "-iwholename":
		return patternTest(word, p.next())
	case "-type":
		return typeTest(p.next())
	case "-maxdepth":
		if depth, err := strconv.Atoi(p.next()); err == nil {
			p.maxDepth = depth
		}
		return constantTest(isTrue)
	case "-mindepth":
		p.minDepth, _ = strconv.Atoi(p.next()) // a depth that is not known leaves nothing out
		return constantTest(isTrue)
	case "-a", "-and", "-true", "-depth", "-xdev", "-mount", "-follow", "-daystart", "-noleaf":
		return constantTest(isTrue)
	case "-false", "-empty":
		// What is empty has nothing in it to read or to lose.
		return constantTest(isFalse)
	}
	if !words.InList("-readable -writable -executable -nouser -nogroup -quit", word) && isOption(word) {
		p.next()
	}
	return constantTest(mayBeTrue)
}

func constantTest(result truth) findTest { return func(*findVisit, bool) truth { return result } }

// patternTest returns a test such as -name or -ipath. In a pattern of find, "*" also matches a slash.
func patternTest(test, pattern string) findTest {
	if !IsKnown(pattern) {
		return constantTest(mayBeTrue)
	}
	prepare := func(text string) string {
		if strings.HasPrefix(test, "-i") {
			text = strings.ToLower(text)
		}
		return strings.ReplaceAll(text, "/", "\x00")
	}
	pattern = prepare(strings.ReplaceAll(pattern, "[!", "[^"))
	isAboutName := test == "-name" || test == "-iname"
	return func(visit *findVisit, _ bool) truth {
		text := visit.path
		if isAboutName {
			text = path.Base(text)
		}
		matches, err := path.Match(pattern, prepare(text))
		if err != nil {
			return mayBeTrue
		}
		return truthOf(matches)
	}
}

func typeTest(letters string) findTest {
	if !IsKnown(letters) {
		return constantTest(mayBeTrue)
	}
	return func(visit *findVisit, _ bool) truth {
		switch visit.kind {
		case filetree.Folder:
			return truthOf(strings.Contains(letters, "d"))
		case filetree.Link:
			return truthOf(strings.Contains(letters, "l"))
		case filetree.Special:
			return truthOf(strings.ContainsAny(letters, "bcps"))
		}
		return truthOf(strings.Contains(letters, "f"))
	}
}
