package authority

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"ambit/core/rule"
	"ambit/core/words"
)

// A command is tainted if it repeats a phrase from a web or MCP result, since
// whoever wrote that result may have planted the command. Phrases are compared
// by their hashes, so that no text of a result has to be stored.

const (
	wordsPerPhrase = 3
	// longWordLength is the length from which one word counts as a phrase.
	longWordLength = 32
	// longURLLength is the length from which a URL counts as a phrase.
	longURLLength = 24
)

// commonWords lists the words of everyday commands. A phrase of only these
// words is in every README, and shows nothing about where a command came from.
const commonWords = `
	npm npx pnpm yarn bun node deno git gh go cargo make cmake python python3 pip pip3 uv poetry pytest
	docker compose kubectl mvn gradle gradlew bundle rake rails rspec dotnet composer php tsc eslint prettier
	jest vitest playwright ruff mypy black cd ls cat echo pwd grep mkdir head tail which source
	run build test tests install ci dev start lint format fmt vet check clean init add commit push pull fetch
	status diff log show checkout switch branch merge rebase stash pop origin main master all up down ps logs
	mod tidy sync update typecheck watch serve preview exec generate clippy package verify pr list view get pods
	sudo apt apt-get brew rm cp mv remote rev-parse reset restore tag clone config audit fix upgrade uninstall
	migrate manage.py http.server runserver node_modules coverage unit e2e release new create docs
	10 3000 8000 8080 requirements.txt package.json readme.md src dist app venv .venv .venv/bin/activate
	. .. ./... ./gradlew 1 2 /dev/null true the a an to of and for in is on it with`

func (p *Policy) denyByTaint(call *analysis) *Verdict {
	if p.Rules.Taint != rule.SetToDeny {
		return nil
	}
	return p.taintVerdict(call, Deny)
}

// askByTaint also serves the setting "deny", for which it can only find that the results cannot be read.
func (p *Policy) askByTaint(call *analysis) *Verdict {
	if p.Rules.Taint == rule.SetOff {
		return nil
	}
	return p.taintVerdict(call, Ask)
}

func (p *Policy) taintVerdict(call *analysis, decision Decision) *Verdict {
	phrase, err := p.taintedPhrase(call)
	if err != nil && decision == Ask {
		return call.whole().verdict(Verdict{
			Decision: Ask,
			Layer:    TaintLayer,
			Rule:     "unreadable",
			Reason:   "cannot be compared with this session's web and MCP results: " + err.Error(),
			Remedy:   `remove that file, or set taint = "off" under [permissions] in ambit.toml`,
		})
	}
	if phrase == "" {
		return nil
	}
	return call.whole().verdict(Verdict{
		Decision: decision,
		Layer:    TaintLayer,
		Rule:     "taint",
		Reason:   `repeats "` + displayText(phrase) + `" from a web or MCP result`,
		Remedy:   `run it by hand, or set taint = "off" under [permissions] in ambit.toml`,
		Trail:    Trail{Reason: "repeats text from a web or MCP result"},
	})
}

// taintedPhrase returns an unusual phrase that a call's commands share with a web or MCP result, or "".
func (p *Policy) taintedPhrase(call *analysis) (string, error) {
	if p.FindTainted == nil {
		return "", nil
	}
	var hashes []uint64
	phrases := map[uint64][]string{}
	for _, text := range commandTexts(call) {
		eachPhrase(p.Session, text, func(hash uint64, phrase []string) {
			hashes = append(hashes, hash)
			phrases[hash] = phrase
		})
	}
	if len(hashes) == 0 {
		return "", nil
	}
	tainted, err := p.FindTainted(hashes)
	isUsual := map[string]bool{}
	// Finding the call's own words may read files, so it waits for the first unusual word.
	ownWords := sync.OnceValue(func() map[string]bool { return p.ownWords(call) })
	for _, hash := range tainted {
		for _, word := range phrases[hash] {
			if !isUsual[word] && p.isUnusualWord(word) && !ownWords()[word] {
				return strings.Join(phrases[hash], " "), nil
			}
			isUsual[word] = true
		}
	}
	return "", err
}

// commandTexts returns each command of a call as it would run, with its
// variables and quotes resolved, and then all the commands as they are written.
func commandTexts(call *analysis) []string {
	var expanded, written []string
	for _, part := range call.parts {
		if part.command != nil {
			expanded = append(expanded, strings.Join(part.command.Argv, " "))
			written = append(written, part.text)
		}
	}
	return append(slices.Compact(expanded), strings.Join(slices.Compact(written), " "))
}

// isUnusualWord reports whether a word is neither a common one nor the path of something in the project.
func (p *Policy) isUnusualWord(word string) bool {
	if isCommonWord(word) {
		return false
	}
	if slices.ContainsFunc(p.ProjectRoots, func(root string) bool { return words.IsWithin(word, root) }) {
		return false
	}
	mayLeaveProject := strings.HasPrefix(word, "/") || strings.HasPrefix(word, "~") || strings.Contains(word, "..")
	return mayLeaveProject || !p.Exists(p.Dir+"/"+word)
}

// isCommonWord reports whether a word is a short option, or is made of commonWords, as "test:unit" is.
func isCommonWord(word string) bool {
	if strings.HasPrefix(word, "-") && len(word) < longURLLength {
		return true
	}
	for piece := range strings.SplitSeq(strings.ToLower(word), ":") {
		if !words.InList(commonWords, piece) {
			return false
		}
	}
	return true
}

// PhraseHashes returns the hashes of the phrases in a web or MCP result. The caller stores them for Policy.FindTainted.
func PhraseHashes(session, text string) []uint64 {
	var hashes []uint64
	eachPhrase(session, text, func(hash uint64, _ []string) { hashes = append(hashes, hash) })
	return hashes
}

// eachPhrase calls visit for every run of three words in text, and for every word that is a phrase by itself.
func eachPhrase(session, text string, visit func(hash uint64, phrase []string)) {
	salt := hashWords(fnvOffsetBasis, []string{session})
	textWords := splitWords(text)
	for i, word := range textWords {
		isLongURL := len(word) >= longURLLength && strings.Contains(word, "://")
		if isLongURL || len(word) >= longWordLength {
			phrase := textWords[i : i+1]
			visit(hashWords(salt, phrase), phrase)
		}
		if i+wordsPerPhrase <= len(textWords) {
			phrase := textWords[i : i+wordsPerPhrase]
			visit(hashWords(salt, phrase), phrase)
		}
	}
}

// splitWords splits a command or a result into words, without the punctuation that a shell or prose puts around them.
func splitWords(text string) []string {
	textWords := strings.FieldsFunc(text, func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune("\"'`;|&()<>[]{},\\“”‘’", r)
	})
	for i, word := range textWords {
		// This trims Markdown's emphasis and the end of a sentence. A word such as ".." is kept whole.
		trimmed := strings.TrimRight(strings.TrimLeft(word, "*"), ".:!?*")
		textWords[i] = cmp.Or(trimmed, word)
	}
	return textWords
}

// The parameters of the 64-bit FNV-1a hash.
const (
	fnvOffsetBasis = 14695981039346656037
	fnvPrime       = 1099511628211
)

// hashWords continues an FNV-1a hash over some words, with a space after each.
// Unlike hash/fnv, it can go on from a salt without hashing that again for every phrase.
func hashWords(hash uint64, phrase []string) uint64 {
	for _, word := range phrase {
		for i := range len(word) {
			hash = (hash ^ uint64(word[i])) * fnvPrime
		}
		hash = (hash ^ ' ') * fnvPrime
	}
	return hash
}
