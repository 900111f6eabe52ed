package authority

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"ambit/core/rule"
	"ambit/core/shell"
	"ambit/core/words"
)

// fit is whether a rule covers something of which not all may be known.
type fit uint8

const (
	no fit = iota
	maybe
	yes
)

func fitIf(condition bool, f fit) fit {
	if condition {
		return f
	}
	return no
}

// narrows is for deny and ask rules, which take every spelling of a thing.
func (p *Policy) narrows(r rule.Rule, part part, call *examined) (best fit) {
	switch r.Kind {
	case rule.Shell:
		for _, spelling := range part.spellings {
			best = max(best, commandFit(r.Pattern, spelling))
		}
		// A rule about a pipe or a redirect can only be about the text.
		if part.command != nil && strings.ContainsAny(r.Pattern, "|&;>") {
			best = max(best, fitIf(words.MatchWildcard(r.Pattern, oneLine(part.text)) || words.MatchWildcard(r.Pattern, oneLine(call.Command)), yes))
		}
		return max(best, fitIf(part.command != nil && sameOptions(r.Pattern, part), yes))
	case rule.Server:
		return fitIf(part.server != nil && serverFits(r.Pattern, part.server), yes)
	}
	for _, t := range part.touches {
		if r.Kind == rule.Edit && t.Changes() || r.Kind == rule.Read && t.Effect == shell.Reads {
			best = max(best, p.pathFit(r, t))
		}
	}
	return best
}

// widens is for allow rules, which take only what they surely cover.
func (p *Policy) widens(r rule.Rule, part part) bool {
	switch c := part.command; {
	case part.server != nil:
		return r.Kind == rule.Server && serverFits(r.Pattern, part.server)
	case c != nil && c.Argv != nil:
		plainToo := c.Name() == "git" && c.Argv[0] == "git" && commandFit(r.Pattern, part.spellings[len(part.spellings)-1]) == yes
		return r.Kind == rule.Shell && (!c.EnvAltered && shell.IsKnown(c.Argv[0]) && (commandFit(r.Pattern, part.spellings[0]) == yes || plainToo) || r.Pattern == "*")
	case r.Kind != rule.Edit && r.Kind != rule.Read:
		return false
	}
	return !slices.ContainsFunc(part.touches, func(t touch) bool {
		covered := shell.IsKnown(t.real) && slices.ContainsFunc(p.anchored(r), func(pattern string) bool { return doublestar.MatchUnvalidated(pattern, t.real) })
		return t.Changes() && (r.Kind != rule.Edit || !covered) || part.file != nil && !covered
	})
}

func commandFit(pattern, text string) fit {
	if pattern[0] != '*' && text != "" && pattern[0] != text[0] && text[0] < 0x80 {
		return no
	}
	if words.MatchWildcard(pattern, text) || strings.HasSuffix(pattern, " *") && words.MatchWildcard(pattern, text+" ") {
		return yes
	}
	return fitIf(!shell.IsKnown(text) && overlap(pattern, text), maybe)
}

// overlap reports whether a text with marks could turn out to fit a pattern.
func overlap(pattern, text string) bool {
	ours, theirs := strings.Split(pattern, "*"), strings.Split(shell.ReplaceMarks(text, "\x00"), "\x00")
	if len(ours) == 1 {
		// A mark may also be nothing, and take its space with it.
		return words.MatchWildcard(strings.NewReplacer(" \x00", "*", "\x00", "*").Replace(strings.Join(theirs, "\x00")), pattern)
	}
	a, b, y, z := ours[0], theirs[0], ours[len(ours)-1], theirs[len(theirs)-1]
	return (strings.HasPrefix(a, b) || strings.HasPrefix(b, a)) && (strings.HasSuffix(y, z) || strings.HasSuffix(z, y))
}

// sameOptions lets "rm -rf*" cover "rm -f -r", and "git push --force*" cover "git push origin --force".
func sameOptions(pattern string, part part) bool {
	head, options, has := strings.Cut(strings.TrimSuffix(pattern, "*"), " -")
	if !has || !strings.HasSuffix(pattern, "*") || len(part.spellings) == 0 || !strings.HasPrefix(part.spellings[len(part.spellings)-1], head+" ") {
		return false
	}
	given := shell.ParseOptions(part.command.Argv[1:], "")
	for option := range strings.FieldsSeq("-" + options) {
		wanted := []string{option}
		if !strings.HasPrefix(option, "--") {
			wanted = strings.Fields(strings.Join(strings.Split(option, ""), " -"))[1:]
		}
		if option[0] != '-' || slices.ContainsFunc(wanted, func(name string) bool { return !given.Has(name) }) {
			return false
		}
	}
	return true
}

func serverFits(pattern string, s *Server) bool {
	server, tool := pattern, "*"
	if at := strings.LastIndexByte(pattern, '/'); at >= 0 {
		server, tool = pattern[:at], pattern[at+1:]
	}
	return slices.ContainsFunc(s.Names, func(name string) bool {
		return words.MatchWildcard(Mangled(strings.TrimPrefix(server, "mcp:")), Mangled(name)) && toolMatches(tool, s.Tool) ||
			// Where no config has the server, the line between the two names is a guess.
			s.ID == "" && words.MatchWildcard(Mangled(server+"_"+tool), Mangled(name+"_"+s.Tool))
	})
}

// anchored makes a rule's path absolute, from each project and from where that really is.
func (p *Policy) anchored(r rule.Rule) (patterns []string) {
	pattern, roots := r.Pattern, p.Roots
	if r.Root != "" {
		roots = []string{r.Root}
	}
	if strings.HasSuffix(pattern, "/") {
		pattern += "**"
	}
	if rest, atHome := strings.CutPrefix(pattern, "~/"); atHome {
		pattern, roots = rest, []string{p.Home}
	} else if shell.AbsolutePath("/x", pattern) == pattern {
		base, rest := doublestar.SplitPattern(pattern)
		pattern, roots = rest, []string{base}
	}
	escape := strings.NewReplacer("*", `\*`, "?", `\?`, "[", `\[`, "{", `\{`)
	for _, root := range roots {
		for _, dir := range slices.Compact([]string{root, p.Resolve(root)}) {
			if strings.ContainsAny(dir, "*?[{") {
				dir = escape.Replace(dir)
			}
			patterns = append(patterns, path.Join(dir, pattern))
		}
	}
	return patterns
}

func (p *Policy) fold(text string) string {
	if p.Caseless {
		return strings.ToLower(text)
	}
	return text
}

func (p *Policy) pathFit(r rule.Rule, t touch) (best fit) {
	patterns := p.anchored(r)
	for _, pattern := range patterns {
		// To remove a folder is to change all that is in it.
		if fixed := strings.TrimSuffix(pattern, "/**"); t.Recursive && t.Changes() && slices.ContainsFunc(t.paths, func(dir string) bool { return Within(fixed, dir) }) && p.Exists(fixed) {
			return yes
		}
	}
	if strings.HasPrefix(r.Pattern, "**/") {
		patterns = []string{"/" + r.Pattern}
	} else if !strings.Contains(r.Pattern, "/") && r.Pattern[0] != '*' {
		patterns = []string{"/**/" + r.Pattern}
	}
	for _, pattern := range patterns {
		pattern = p.fold(pattern)
		for _, file := range t.paths {
			switch file = p.fold(file); {
			case !shell.IsKnown(file):
				best = max(best, fitIf(overlap(strings.ReplaceAll(pattern, "**/", "*"), file), maybe))
			case pathFits(pattern, path.Join("/", file)), pathFits(pattern, file):
				return yes
			}
		}
	}
	return best
}

func pathFits(pattern, file string) bool {
	name, typed := path.Base(pattern), path.Base(file)
	switch {
	case doublestar.MatchUnvalidated(pattern, file), pattern == file:
		return true
	case strings.ContainsAny(name, "*?"):
		return false
	}
	// A name covers what is under it, and a wildcard that could only be meant for it.
	return doublestar.MatchUnvalidated(pattern+"/**", file) ||
		strings.IndexAny(typed, "*?[") > 0 && doublestar.MatchUnvalidated(typed, name) && doublestar.MatchUnvalidated(pattern, path.Join(path.Dir(file), name))
}
