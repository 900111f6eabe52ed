package engine

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"ambit/core/node"
	"ambit/core/setup"
	"ambit/core/words"
	"ambit/readers/doc"
)

// This file finds the skills and agents that a runtime does not load.

// prompt is what the start of a skill's or an agent's file says.
type prompt struct {
	doc.FrontMatter
	hasByteOrderMark bool
	// isCut is set where the header may end beyond the part of the file that was read.
	isCut bool
}

func parsePrompt(head []byte) prompt {
	return prompt{
		FrontMatter:      doc.ParseFrontMatter(head),
		hasByteOrderMark: bytes.HasPrefix(head, []byte("\uFEFF")),
		isCut:            len(head) == frontMatterSize && bytes.HasPrefix(head, []byte("---")),
	}
}

// checkPrompt reports a skill or an agent that the runtime does not load, and returns why not, or "".
func (r *Reading) checkPrompt(kind node.Kind, name string, src Source, parsed prompt) (off string) {
	rules := r.Strictness.Prompts[kind]
	mistake := Mistake{Code: setup.NotLoaded, Source: &src, Entry: kind.ID(name)}
	objection := rules.objectionTo(parsed)
	if misfits := misfitsIn(parsed.Fields, rules.Shapes); objection == "" && len(misfits) > 0 {
		objection = misfits[0].describe()
		mistake.Line = misfits[0].value.Line()
	}
	if objection == "" || src.Off != "" {
		return ""
	}
	mistake.Message = fmt.Sprintf("%s does not load the %s %q, because %s", r.Name, kind, name, objection)
	if rules.StopsRuntime {
		mistake.Code = setup.WontStart
		mistake.Message = fmt.Sprintf("%s does not start, because in the %s %q, %s", r.Name, kind, name, objection)
	}
	r.addPromptMistake(mistake)
	why, _, _ := strings.Cut(objection, ";")
	return r.Name + " does not load it, because " + why
}

// addPromptMistake leaves out a plugin's file, and one that another runtime has already loaded or complained of.
func (r *Reading) addPromptMistake(mistake Mistake) {
	src := mistake.Source
	isReported := slices.ContainsFunc(r.Found.Problems, func(problem setup.Problem) bool {
		return problem.File == src.Path
	})
	isLoadedByOwner := src.Borrowed && slices.ContainsFunc(r.Found.Declarations, func(other setup.Declaration) bool {
		return other.File == src.Path && other.Enabled()
	})
	if src.Via == "" && !isReported && !isLoadedByOwner {
		r.AddMistake(mistake)
	}
}

// objectionTo says why a file is not loaded, and then the fix. It returns "" for a file that is loaded.
func (rules PromptRules) objectionTo(parsed prompt) string {
	fields := parsed.Fields
	switch {
	case rules.RejectsByteOrderMark && parsed.hasByteOrderMark:
		return "it starts with a byte-order mark; " + SaveAsUTF8
	case fields == nil && (parsed.isCut || !rules.NeedsHeader):
		return ""
	case fields == nil:
		return `it has no header; start it with "name" and "description" between two lines of "---"`
	case rules.NeedsHeader && parsed.StartsLate:
		return `its first line is empty; start it with "---"`
	case rules.NeedsValidYAML && parsed.IsInvalidYAML:
		return "its header is not valid YAML; put a description that has a colon in quotes"
	case fields.Kind() == doc.List || fields.GetFirst(rules.ExemptFields...) != nil:
		return ""
	}
	return rules.objectionToFields(fields)
}

func (rules PromptRules) objectionToFields(fields *doc.Node) string {
	for _, field := range rules.Fields {
		if fields.At(field) == nil {
			return fmt.Sprintf("it has no %q; add one", field)
		}
	}
	name := fields.Get("name").Text()
	isSlug := name == strings.ToLower(name) && words.IsAlphanumericWith(name, "-_")
	if rules.NeedsSlug && !isSlug {
		return `its name is not one word; use only lower-case letters, digits, "-" and "_"`
	}
	if rules.MaxDescription > 0 && utf8.RuneCountInString(fields.Get("description").Text()) > rules.MaxDescription {
		return fmt.Sprintf("its description is too long; shorten it to %d characters", rules.MaxDescription)
	}
	return ""
}

// checkMisnamedSkill reports a skill that is not in a file called SKILL.md in a folder of its own.
// file is in a folder of skills.
func (r *Reading) checkMisnamedSkill(file string, src Source) {
	if _, isKnown := r.Strictness.Prompts[node.Skill]; !isKnown || !r.IsThorough() {
		return
	}
	name := strings.TrimSuffix(path.Base(file), ".md")
	src.Path = file
	for _, inside := range r.List(file) {
		if strings.EqualFold(inside, "SKILL.md") {
			src.Path = path.Join(file, inside)
		}
	}
	if path.Ext(strings.ToLower(src.Path)) != ".md" || name == "SKILL" {
		return
	}
	head, _ := r.ReadHead(src.Path, frontMatterSize) // a file that cannot be read is not known to be a skill
	if doc.ParseFrontMatter(head).Fields.Get("description") == nil {
		return
	}
	r.addPromptMistake(Mistake{
		Code:   setup.NotLoaded,
		Source: &src,
		Entry:  node.Skill.ID(name),
		Message: fmt.Sprintf(
			"%s does not load the skill %q, because it reads only files called SKILL.md; move it to %s",
			r.Name, name, path.Join(path.Dir(file), name, "SKILL.md")),
	})
}
