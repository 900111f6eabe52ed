package language

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"ambit/core/permission"
	"ambit/core/rule"
	"ambit/core/shell"
	"ambit/core/words"
)

// LastMatch has one list of rules, of which the last that matches decides.
type LastMatch struct {
	permission.Folders
	// Rules starts with the defaults, which have no File.
	Rules []OrderedRule
	// Keys has the key that each kind of call is filed under, but for MCP tools, whose key is "server_tool".
	Keys map[rule.Kind]string
	// OutsideKey is the key for any use of a folder outside the project.
	OutsideKey string
	// PathCommands are those whose operands count as such a use.
	PathCommands string
}

// OrderedRule is a rule for the calls whose key fits Key and whose text fits Pattern.
type OrderedRule struct {
	*permission.Rule
	Key     string
	Pattern string
}

// Predict implements permission.Language.
func (l LastMatch) Predict(call permission.Call) permission.Prediction {
	key := l.Keys[call.Kind]
	switch call.Kind {
	case rule.Shell:
		return l.predictCommand(call.Subject)
	case rule.Server:
		return l.lastMatch(InToolName(call.Server)+"_"+InToolName(call.Subject), "*")
	case rule.Fetch:
		return l.lastMatch(key, call.Subject)
	}
	onFile := l.lastMatch(key, relativePath(l.Root, call.Subject))
	if l.isWithheld(key) {
		return onFile
	}
	return l.afterOutsideCheck(onFile, []string{path.Dir(call.Subject)})
}

func (l LastMatch) lastMatch(key, text string) permission.Prediction {
	for _, ordered := range slices.Backward(l.Rules) {
		if !matchesLoosely(ordered.Key, key) || !matchesLoosely(ordered.Pattern, text) {
			continue
		}
		if ordered.File == "" {
			return permission.ByDefault(ordered.Decision, ordered.Written.Reveal())
		}
		return permission.ByRule(ordered.Rule)
	}
	return permission.ByDefault(ask, "no rule allows it")
}

// isWithheld reports whether the last rule for a key denies all of it, which takes its tool from the model.
func (l LastMatch) isWithheld(key string) bool {
	for _, ordered := range slices.Backward(l.Rules) {
		if matchesLoosely(ordered.Key, key) {
			return ordered.Pattern == "*" && ordered.Decision == deny
		}
	}
	return false
}

// matchesLoosely takes "*" for any text, slashes too, and "?" for any one character.
func matchesLoosely(pattern, text string) bool {
	if !strings.Contains(pattern, "?") {
		return words.MatchWithOptionalArguments(pattern, text)
	}
	asGlob := strings.NewReplacer("/", "\x00", "[", `\[`, "{", `\{`, `\`, `\\`).Replace(pattern)
	text = strings.ReplaceAll(text, "/", "\x00")
	return doublestar.MatchUnvalidated(asGlob, text) ||
		doublestar.MatchUnvalidated(strings.TrimSuffix(asGlob, " *"), text)
}

// afterOutsideCheck puts the rules for folders outside the project first. A
// question there comes before the call's own rule is looked at.
func (l LastMatch) afterOutsideCheck(prediction permission.Prediction, folders []string) permission.Prediction {
	checks := []permission.Prediction{permission.ByDefault(allow, "")}
	for _, folder := range folders {
		if !words.IsWithin(folder, l.Root) {
			checks = append(checks, l.lastMatch(l.OutsideKey, strings.TrimSuffix(folder, "/")+"/*"))
		}
	}
	if outside := permission.Strictest(checks...); outside.Decision != allow {
		return outside
	}
	return prediction
}

func (l LastMatch) predictCommand(line string) permission.Prediction {
	key := l.Keys[rule.Shell]
	outline := shell.OutlineOf(line)
	if l.isWithheld(key) || outline.Constructs.Has(shell.Unparsed) {
		return l.lastMatch(key, line)
	}
	var predictions []permission.Prediction
	var folders []string
	for _, statement := range outline.Statements {
		folders = append(folders, l.foldersUsedBy(statement)...)
		if statement.Program() == "" || words.InList("cd pushd popd [", statement.Program()) {
			continue
		}
		// The parser gives the redirect at the end of a chain to the whole chain, which is not judged.
		text := statement.FullText
		if statement.EndsChain {
			text = statement.Text
		}
		predictions = append(predictions, l.lastMatch(key, text).About(text))
	}
	predictions = append(predictions, permission.ByDefault(allow, "it runs no command that is judged"))
	return l.afterOutsideCheck(permission.Strictest(predictions...), folders)
}

func (l LastMatch) foldersUsedBy(statement *shell.Statement) []string {
	if !words.InList(l.PathCommands, statement.Program()) {
		return nil
	}
	var folders []string
	for _, word := range statement.Words[1:] {
		isDynamic := word.Constructs.Has(shell.Variable | shell.HomeVariable | shell.Substitution)
		if isDynamic || strings.HasPrefix(word.Value, "-") {
			continue
		}
		file := l.Absolute(word.Value)
		isFolder := file == l.Root || l.IsFolder(file)
		if !isFolder {
			file = path.Dir(file)
		}
		folders = append(folders, file)
	}
	return folders
}

// relativePath returns the path from a folder to a file, with ".." where the file lies outside it.
func relativePath(folder, file string) string {
	up := ""
	for !words.IsWithin(file, folder) && folder != path.Dir(folder) {
		folder = path.Dir(folder)
		up += "../"
	}
	return up + strings.TrimPrefix(strings.TrimPrefix(file, folder), "/")
}
