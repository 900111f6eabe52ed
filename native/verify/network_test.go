package verify

import (
	"net/http"
	"net/http/httptest"
	"testing"
)

func TestARedirectIsFollowedOnlyWithinOneOrigin(t *testing.T) {
	otherOrigin := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		t.Error("the request, with its headers, reached another origin")
	}))
	defer otherOrigin.Close()

	routes := http.NewServeMux()
	routes.HandleFunc("/mcp", func(http.ResponseWriter, *http.Request) {})
	routes.Handle("/moved", http.RedirectHandler("/mcp", http.StatusTemporaryRedirect))
	routes.Handle("/away", http.RedirectHandler(otherOrigin.URL, http.StatusTemporaryRedirect))
	routes.Handle("/loop", http.RedirectHandler("/loop", http.StatusTemporaryRedirect))
	server := httptest.NewServer(routes)
	defer server.Close()

	for path, want := range map[string]int{
		"/moved": http.StatusOK,
		"/away":  http.StatusTemporaryRedirect,
		"/loop":  http.StatusTemporaryRedirect,
	} {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, server.URL+path, nil)
		if err != nil {
			t.Fatal(err)
		}
		response, err := NewHTTPClient(nil).Do(request)
		if err != nil {
			t.Fatalf("%s: %v", path, err)
		}
		_ = response.Body.Close()
		if response.StatusCode != want {
			t.Errorf("%s: got HTTP %d, want %d", path, response.StatusCode, want)
		}
	}
}
