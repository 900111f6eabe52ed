package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"ambit/core/authority"
	"ambit/core/grant"
	"ambit/core/node"
	"ambit/core/permission"
	"ambit/native/internet"
	"ambit/native/llm"
	"ambit/native/verify"
)

// This file has the web tools. What they bring is marked as data, and recorded for the taint check.

type fetchArguments struct {
	URL      string `json:"url"`
	FromLine int    `json:"from_line"`
}

func (a *Agent) fetchTool() tool {
	const schema = `{"type":"object",` +
		`"properties":{"url":{"type":"string"},"from_line":{"type":"integer"}},` +
		`"required":["url"]}`
	definition := llm.Tool{
		Name:        "fetch_url",
		Description: "Get a public web page as text. Of a long one you get a part, and the line to go on from.",
		Schema:      json.RawMessage(schema),
	}
	fetch := builtInTool(a.Plane, definition, "web-research/fetch_page", a.fetchStep)
	fetch.dataSource = "the web"
	return fetch
}

func (a *Agent) fetchStep(arguments fetchArguments) (step, error) {
	if err := internet.CheckURL(arguments.URL); err != nil {
		return step{}, err
	}
	call := authority.Call{URLs: []string{arguments.URL}}
	checkRedirect := func(address string) error { return a.checkRedirect(arguments.URL, address) }
	return a.webStep("fetch "+arguments.URL, call, func(ctx context.Context) (string, error) {
		text, err := a.Internet.Fetch(ctx, arguments.URL, checkRedirect)
		return a.excerptForModel(a.Plane.Mask(text), arguments.FromLine), err
	}), nil
}

// checkRedirect holds a redirect against the rules, so that no page can lead to a host that they close.
func (a *Agent) checkRedirect(first, next string) error {
	verdict := a.Plane.Policy().Decide(authority.Call{URLs: []string{next}})
	// A question about the first host has just been answered.
	isApproved := verdict.Decision == authority.Ask && permission.HostOf(first) == permission.HostOf(next)
	if verdict.Decision == authority.Allow || isApproved {
		return nil
	}
	return fmt.Errorf("it redirects to the host %s, and the rule %s stops that", permission.HostOf(next), verdict.Rule)
}

func (a *Agent) webSearchTool() tool {
	definition := llm.Tool{
		Name:        "web_search",
		Description: "Search the web, and get the title, the address and a snippet of each result.",
		Schema:      json.RawMessage(querySchema),
	}
	search := builtInTool(a.Plane, definition, "web-research/search", a.webSearchStep)
	search.dataSource = "the web"
	return search
}

func (a *Agent) webSearchStep(arguments queryArguments) (step, error) {
	if strings.TrimSpace(arguments.Query) == "" {
		return step{}, errors.New("it has no query")
	}
	call := authority.Call{
		URLs:        []string{a.Internet.SearchURL},
		DeclaredUse: &grant.Use{Capability: node.WebResearch, Action: "search"},
	}
	return a.webStep("search the web for "+arguments.Query, call, func(ctx context.Context) (string, error) {
		results, err := a.Internet.Search(ctx, arguments.Query)
		var entries []string
		for _, result := range results {
			entries = append(entries, result.Title+"\n"+result.URL+"\n"+result.Snippet)
		}
		return cmp.Or(strings.Join(entries, "\n\n"), "[No results.]"), err
	}), nil
}

// webStep returns a step whose output is what get brings from the web.
func (a *Agent) webStep(description string, call authority.Call, get func(context.Context) (string, error)) step {
	made := ownToolStep(description, func(ctx context.Context) (string, error) {
		text, err := get(ctx)
		if ctx.Err() != nil {
			return "", ctx.Err()
		}
		if failure, isFromTransport := errors.AsType[*url.Error](err); isFromTransport {
			return "", errors.New(verify.DescribeNetworkError(failure))
		}
		if err != nil {
			return "", err
		}
		return text, a.Plane.Gate.RecordResult(a.Plane.Session, call, []string{text})
	})
	made.Call = call
	made.Target = permission.HostOf(call.URLs[0])
	if a.maskKeys(description) != description {
		made.OutOfBounds = "it would send a key to the web"
	}
	return made
}
