package chat

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ambit/core/authority"
	"ambit/core/rule"
	"ambit/core/secret"
	"ambit/core/words"
	"ambit/native/adapter"
	"ambit/native/ops"
	"ambit/native/term"
	"ambit/native/tui"
)

// This file has the commands that change what the agent may do.

func (s *session) modeCommand(ctx context.Context, typed string) error {
	mode, err := s.chooseWord(ctx, "mode", typed, string(s.agent.Plane.CurrentMode()), []tui.Option{
		{Label: string(authority.Plan), Detail: "only read"},
		{Label: string(authority.Default), Detail: "ask before an edit, or a command that may change something"},
		{Label: string(authority.AcceptEdits), Detail: "edit the project unasked, and ask about commands"},
		{Label: string(authority.Yolo), Detail: "ask only where the floor, taint or your rules do"},
	})
	if err != nil {
		return err
	}
	s.agent.Plane.SetMode(authority.Mode(mode))
	s.say("The mode is %s, for this chat.", mode)
	return nil
}

func (s *session) sandboxCommand(ctx context.Context, typed string) error {
	plane := s.agent.Plane
	if name := adapter.NameOf(plane.Adapter); name != adapter.Sandbox {
		return fmt.Errorf("this chat has the adapter %s, and no sandbox to change", name)
	}
	level, err := s.chooseWord(ctx, "sandbox", typed, string(plane.Level), []tui.Option{
		{Label: string(adapter.Workspace), Detail: "commands write the project and caches, and use the network"},
		{Label: string(adapter.Strict), Detail: "commands write the project, with no network"},
		{Label: string(adapter.Off), Detail: "commands have all your rights"},
	})
	if err != nil {
		return err
	}
	plane.SetSandbox(adapter.SandboxLevel(level))
	s.say("The sandbox is %s, for this chat.", level)
	if running := len(s.agent.RunningJobs()); running > 0 {
		s.warn("That does not change %s in the background.", words.Count(running, "command"))
	}
	return s.agent.CheckAdapter(ctx)
}

func (s *session) permissionsCommand(ctx context.Context, arguments string) error {
	const usage = "/permissions allow, ask, deny or remove, and then a rule such as sh(make test)"
	if arguments != "" {
		list, text := cutWord(arguments)
		if !words.InList("allow ask deny remove", list) || text == "" {
			return errors.New("write " + usage)
		}
		change := ops.SetRuleInput{Rule: strings.Trim(text, `'"`), List: list}
		if list == "remove" {
			change.List = ""
		}
		if _, err := ops.SetRule.Call(ctx, s.Person, change); err != nil {
			return err
		}
	}
	policy := s.agent.Plane.Policy()
	rows := slices.Concat(
		s.ruleRows(term.Red.Of("deny"), policy.Rules.Deny),
		s.ruleRows(term.Yellow.Of("ask"), policy.Rules.Ask),
		s.ruleRows(term.Green.Of("allow"), policy.Rules.Allow),
	)
	heading := fmt.Sprintf("Your rules. Where none applies, the mode %s decides.", policy.Mode)
	if rows == nil {
		heading = fmt.Sprintf("You have no rules, so the mode %s decides.", policy.Mode)
	}
	s.showTable(heading, rows, "To change them, write "+usage+".")
	s.warnOfUntrusted()
	if policy.LoadProblem != "" {
		return errors.New(policy.LoadProblem)
	}
	return nil
}

func (s *session) ruleRows(list term.Text, rules []rule.Rule) []term.Row {
	var rows []term.Row
	for _, listed := range rules {
		place := words.AbbreviateHome(fmt.Sprintf("%s:%d", listed.File, listed.Line), s.machine.Home)
		rows = append(rows, term.Row{list, term.Plain.Of(secret.MaskCommand(listed.Text)), term.Dim.Of(place)})
	}
	return rows
}

func (s *session) warnOfUntrusted() {
	if waiting := s.agent.DescribeUntrusted(); waiting != "" {
		s.warn(`%s "ambit trust" shows them, and lets you trust them.`, waiting)
	}
}
