package authority

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"ambit/core/rule"
	"ambit/core/words"
)

const (
	wordsInPhrase = 3
	// A word this long is a phrase by itself, as is a shorter URL.
	longWord, longURL = 32, 24
)

// stock is the words of everyday commands. A phrase of nothing else is in every
// README, and shows nothing about where a command came from.
const stock = ` npm npx pnpm yarn bun node deno git gh go cargo make cmake python python3 pip pip3 uv poetry pytest docker compose kubectl mvn gradle gradlew
 bundle rake rails rspec dotnet composer php tsc eslint prettier jest vitest playwright ruff mypy black cd ls cat echo pwd grep mkdir head tail which source
 run build test tests install ci dev start lint format fmt vet check clean init add commit push pull fetch status diff log show checkout switch branch merge rebase
 stash pop origin main master all up down ps logs mod tidy sync update typecheck watch serve preview exec generate clippy package verify pr list view get pods
 sudo apt apt-get brew rm cp mv remote rev-parse head reset restore tag clone config audit fix upgrade uninstall migrate manage.py http.server runserver
 node_modules coverage unit e2e release new create docs 10 3000 8000 8080
 requirements.txt package.json readme.md src dist app venv .venv .venv/bin/activate . .. ./... ./gradlew 1 2 /dev/null true the a an to of and for in is on it with `

func isStock(word string) bool {
	isOption := word[0] == '-' && len(word) < longURL
	return isOption || !slices.ContainsFunc(strings.Split(strings.ToLower(word), ":"), func(part string) bool { return !words.InList(stock, part) })
}

func phraseWords(text string) []string {
	found := strings.FieldsFunc(text, func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune("\"'`;|&()<>[]{},\\“”‘’", r)
	})
	for i, word := range found {
		// The end of a sentence, or Markdown's emphasis.
		found[i] = cmp.Or(strings.TrimRight(strings.TrimLeft(word, "*"), ".:!?*"), word)
	}
	return found
}

// eachPhrase tells of every run of three words in text, and every long one.
func eachPhrase(session, text string, tell func(hash uint64, phrase []string)) {
	const basis, prime = 14695981039346656037, 1099511628211
	mix := func(hash uint64, word string) uint64 {
		for i := range len(word) {
			hash = (hash ^ uint64(word[i])) * prime
		}
		return (hash ^ ' ') * prime
	}
	salt, found := mix(basis, session), phraseWords(text)
	for i, word := range found {
		if len(word) >= longWord || len(word) >= longURL && strings.Contains(word, "://") {
			tell(mix(salt, word), found[i:i+1])
		}
		if i+wordsInPhrase <= len(found) {
			tell(mix(mix(mix(salt, word), found[i+1]), found[i+2]), found[i:i+wordsInPhrase])
		}
	}
}

// Phrases returns the hashes to keep of a result.
func Phrases(session, text string) (hashes []uint64) {
	eachPhrase(session, text, func(hash uint64, _ []string) { hashes = append(hashes, hash) })
	return hashes
}

// taint is the layer for one setting.
func (p *Policy) taint(decision Decision) func(*examined) *Verdict {
	return func(call *examined) *Verdict {
		if p.Heard == nil || string(cmp.Or(p.Rules.Taint, rule.TaintAsk)) != string(decision) {
			return nil
		}
		var written, run []string
		for _, part := range call.parts {
			if part.command != nil {
				written, run = append(written, part.text), append(run, strings.Join(part.command.Argv, " "))
			}
		}
		var hashes []uint64
		phrases := map[uint64]string{}
		everyday := func(word string) bool {
			return isStock(word) || slices.ContainsFunc(p.Roots, func(root string) bool { return Within(word, root) }) || !strings.Contains(word, "..") && strings.IndexAny(word, "/~") != 0 && p.Exists(p.Dir+"/"+word)
		}
		for _, text := range append(slices.Compact(run), strings.Join(slices.Compact(written), " ")) {
			eachPhrase(p.Session, text, func(hash uint64, phrase []string) {
				hashes, phrases[hash] = append(hashes, hash), strings.Join(phrase, " ")
			})
		}
		if hashes == nil {
			return nil
		}
		for _, hash := range p.Heard(hashes) {
			if slices.ContainsFunc(strings.Fields(phrases[hash]), func(word string) bool { return !everyday(word) }) {
				return call.whole().verdict(decision, TaintLayer, "taint", `repeats "`+shown(phrases[hash])+`" from a web or MCP result`,
					`run it yourself, or set taint = "off" under [permissions] in ambit.toml`)
			}
		}
		return nil
	}
}
