package internet

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"

	"ambit/core/words"

	"golang.org/x/net/html"
)

const maxResults = 8

// Result is one page that a search found.
type Result struct {
	Title   string `json:"title"`
	URL     string `json:"url"`
	Snippet string `json:"content"`
}

// Search asks Tavily if the client has its key, and otherwise DuckDuckGo.
func (c *Client) Search(ctx context.Context, query string) ([]Result, error) {
	if c.TavilyKey != "" {
		return c.searchTavily(ctx, query)
	}
	return c.searchDuckDuckGo(ctx, query)
}

func (c *Client) searchTavily(ctx context.Context, query string) ([]Result, error) {
	body, err := json.Marshal(map[string]any{"query": query, "max_results": maxResults})
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.SearchURL, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Authorization", "Bearer "+c.TavilyKey)
	data, err := c.askSearchService(request)
	if err != nil {
		return nil, err
	}
	var answer struct{ Results []Result }
	if err := json.Unmarshal(data, &answer); err != nil {
		return nil, fmt.Errorf("the answer of Tavily is not a list of results: %w", err)
	}
	return answer.Results, nil
}

// searchDuckDuckGo reads the page that DuckDuckGo serves to a browser without scripts. It has no API for results.
func (c *Client) searchDuckDuckGo(ctx context.Context, query string) ([]Result, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, c.SearchURL+"?q="+url.QueryEscape(query), nil)
	if err != nil {
		return nil, err
	}
	data, err := c.askSearchService(request)
	if err != nil {
		return nil, fmt.Errorf("%w; DuckDuckGo turns away some programs, and TAVILY_API_KEY avoids that", err)
	}
	document, err := html.Parse(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	results := duckDuckGoResults(document)
	if results == nil && !bytes.Contains(data, []byte("no-results")) {
		return nil, errors.New("DuckDuckGo sent a page with no list of results; TAVILY_API_KEY avoids that")
	}
	return results[:min(len(results), maxResults)], nil
}

func duckDuckGoResults(document *html.Node) []Result {
	var results []Result
	for node := range document.Descendants() {
		switch {
		case isInAdvertisement(node):
		case hasClass(node, "result__a"):
			title := words.OneLine(innerText(node))
			results = append(results, Result{Title: title, URL: linkTarget(attribute(node, "href"))})
		case hasClass(node, "result__snippet") && results != nil:
			results[len(results)-1].Snippet = words.OneLine(innerText(node))
		}
	}
	return results
}

func isInAdvertisement(node *html.Node) bool {
	for ancestor := range node.Ancestors() {
		if hasClass(ancestor, "result--ad") {
			return true
		}
	}
	return false
}

// linkTarget takes the real address out of DuckDuckGo's own redirect.
func linkTarget(href string) string {
	link, err := url.Parse(href)
	if err != nil {
		return href
	}
	return cmp.Or(link.Query().Get("uddg"), href)
}

// askSearchService follows no redirect, so that neither the query nor a key goes elsewhere.
func (c *Client) askSearchService(request *http.Request) ([]byte, error) {
	response, err := c.do(request, func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse })
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s answered HTTP %d", request.URL.Host, response.StatusCode)
	}
	return io.ReadAll(io.LimitReader(response.Body, maxBodyBytes))
}
