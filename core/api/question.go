package api

import (
	"cmp"
	"fmt"

	"ambit/core/rule"
	"ambit/core/words"
)

// Topic names a question.
type Topic string

// The topics, named as the commands are.
const (
	AskReadout     Topic = "readout"
	AskStatus      Topic = "status"
	AskSetup       Topic = "setup"
	AskDoctor      Topic = "doctor"
	AskNext        Topic = "next"
	AskGoal        Topic = "goal"
	AskImpact      Topic = "impact"
	AskGraph       Topic = "graph"
	AskCombos      Topic = "combos"
	AskFragility   Topic = "fragility"
	AskCredentials Topic = "credentials"
	AskCompare     Topic = "compare"
	AskPage        Topic = "page"
	AskPermissions Topic = "permissions"
	// AskPermissionTest is "ambit permissions test".
	AskPermissionTest Topic = "permissions_test"
)

var allTopics = []Topic{
	AskReadout, AskStatus, AskSetup, AskDoctor, AskNext, AskGoal, AskImpact,
	AskGraph, AskCombos, AskFragility, AskCredentials, AskCompare, AskPage, AskPermissions, AskPermissionTest,
	AskReport, AskFix, AskConvert,
}

// DefaultSteps is how many next steps are given unless more are asked for.
const DefaultSteps = 5

// Question is a question as data, for surfaces that speak JSON.
type Question struct {
	Ask Topic `json:"ask"`
	// About is the id, name or sentence that AskGoal and AskImpact take, or the subject of AskPermissionTest.
	About string `json:"about,omitempty"`
	// Kind is the kind of call that AskPermissionTest is about. With none it is a command.
	Kind rule.Kind `json:"kind,omitempty"`
	// Limit is how many steps AskNext gives.
	Limit int `json:"limit,omitempty"`
}

// Answer calls the method that the question's topic names, and returns its answer.
func (m *Map) Answer(q Question) (any, error) {
	switch q.Ask {
	case AskReadout:
		return m.Readout(), nil
	case AskStatus:
		return m.Status(), nil
	case AskSetup:
		return m.Setup(), nil
	case AskDoctor:
		return m.Doctor(false), nil
	case AskNext:
		return m.Next(cmp.Or(q.Limit, DefaultSteps)), nil
	case AskGoal:
		return m.Goal(q.About)
	case AskImpact:
		return m.Impact(q.About)
	case AskGraph:
		return m.Graph(), nil
	case AskCombos:
		return m.Combos(), nil
	case AskFragility:
		return m.Fragility(), nil
	case AskCredentials:
		return m.Credentials(), nil
	case AskCompare:
		return m.Compare(), nil
	case AskPage:
		return m.Page(nil, ""), nil
	}
	return m.answerAboutPermissions(q)
}

func (m *Map) answerAboutPermissions(q Question) (any, error) {
	if q.Ask == AskPermissions {
		return m.Permissions(), nil
	}
	if q.Ask == AskPermissionTest {
		call, err := ParseCall(q.Kind, q.About)
		if err != nil {
			return nil, err
		}
		return m.TestPermission(call, "", nil), nil
	}
	names := each(allTopics, func(topic Topic) string { return string(topic) })
	return nil, fmt.Errorf("no question %q; ask %s", q.Ask, words.List(names, "or"))
}
