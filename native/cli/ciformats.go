package cli

import (
	"fmt"
	"net/url"
	"strings"

	"ambit/core/api"
	"ambit/core/setup"
	"ambit/core/words"
)

// This file writes the doctor's problems in the formats that CI services read.

// sarifLog is as much of SARIF 2.1.0 as code scanning needs.
type sarifLog struct {
	Schema  string     `json:"$schema"`
	Version string     `json:"version"`
	Runs    []sarifRun `json:"runs"`
}

type sarifRun struct {
	Tool struct {
		Driver sarifDriver `json:"driver"`
	} `json:"tool"`
	Results []sarifResult `json:"results"`
}

type sarifDriver struct {
	Name    string      `json:"name"`
	Version string      `json:"version"`
	Rules   []sarifRule `json:"rules"`
}

type sarifRule struct {
	ID      setup.ProblemCode `json:"id"`
	Title   sarifText         `json:"shortDescription"`
	Cost    sarifText         `json:"fullDescription"`
	Default struct {
		Level setup.Severity `json:"level"`
	} `json:"defaultConfiguration"`
}

type sarifText struct {
	Text string `json:"text"`
}

type sarifResult struct {
	RuleID    setup.ProblemCode `json:"ruleId"`
	Level     setup.Severity    `json:"level"`
	Message   sarifText         `json:"message"`
	Locations []sarifLocation   `json:"locations"`
}

type sarifLocation struct {
	Physical struct {
		Artifact struct {
			URI string `json:"uri"`
		} `json:"artifactLocation"`
		Region struct {
			Line   int `json:"startLine"`
			Column int `json:"startColumn,omitempty"`
		} `json:"region"`
	} `json:"physicalLocation"`
}

func sarifLogOf(answer api.Doctor) sarifLog {
	run := sarifRun{Results: []sarifResult{}}
	run.Tool.Driver = sarifDriver{Name: "Ambit", Version: Version}
	for _, kind := range setup.ProblemKinds() {
		rule := sarifRule{ID: kind.Code, Title: sarifText{kind.Title}, Cost: sarifText{kind.Cost}}
		rule.Default.Level = kind.Severity
		run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, rule)
	}
	// In a SARIF message, square brackets make a link, and braces stand for an argument.
	escapeText := strings.NewReplacer("[", `\[`, "]", `\]`, "{", "{{", "}", "}}")
	for _, problem := range answer.Problems {
		var location sarifLocation
		location.Physical.Artifact.URI = fileURI(fromProjectRoot(answer, problem.File))
		location.Physical.Region.Line = max(problem.Line, 1)
		location.Physical.Region.Column = problem.Column
		run.Results = append(run.Results, sarifResult{
			RuleID:    problem.Code,
			Level:     problem.Severity,
			Message:   sarifText{escapeText.Replace(fromProjectRoot(answer, problem.Message))},
			Locations: []sarifLocation{location},
		})
	}
	return sarifLog{Schema: "https://json.schemastore.org/sarif-2.1.0.json", Version: "2.1.0", Runs: []sarifRun{run}}
}

// fromProjectRoot writes the paths in text from the project's root, which is how a CI service knows a file.
func fromProjectRoot(answer api.Doctor, text string) string {
	if len(answer.ProjectRoot) <= len("/") {
		return text
	}
	return strings.ReplaceAll(text, answer.ProjectRoot+"/", "")
}

func fileURI(file string) string {
	if words.IsAbsolutePath(file) {
		return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(file, "/")}).String()
	}
	return (&url.URL{Path: file}).String()
}

// gitHubAnnotations returns a workflow command for each problem, which GitHub shows at its line.
func gitHubAnnotations(answer api.Doctor) string {
	commands := map[setup.Severity]string{setup.Error: "error", setup.Warning: "warning", setup.Note: "notice"}
	escapeProperty := strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
	var lines strings.Builder
	for _, problem := range answer.Problems {
		// Printable leaves no line end, with which a file's text could start a command of its own.
		file := words.Printable(fromProjectRoot(answer, problem.File))
		message := words.Printable(fromProjectRoot(answer, problem.Message))
		fmt.Fprintf(&lines, "::%s file=%s,line=%d,title=%s::%s\n",
			commands[problem.Severity], escapeProperty.Replace(file), max(problem.Line, 1), problem.Code,
			strings.ReplaceAll(message, "%", "%25"))
	}
	return lines.String()
}
