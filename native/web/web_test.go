package web

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"ambit/native/ops"
	"ambit/native/source"
	"ambit/readers/host"
	"ambit/readers/load"
)

func TestOnlyItsOwnPageWithTheTokenIsAnswered(t *testing.T) {
	server, err := Listen(0, &ops.Session{Source: &source.Source{
		Loader:  load.New(),
		Machine: host.Machine{Home: "/home/private"},
		Files:   []string{"-"},
		Stdin:   strings.NewReader("{}"),
	}})
	if err != nil {
		t.Fatal(err)
	}
	go func() { _ = server.Serve(t.Context()) }()
	own := "127.0.0.1:" + server.port
	bearer := "Bearer " + server.token
	if server.listener.Addr().String() != own {
		t.Errorf("it listens on %s", server.listener.Addr())
	}
	cases := []struct {
		method, path, host, origin, authorization string
		want                                      int
	}{
		{"GET", "/", own, "", "", 200},
		{"GET", "/app.js", "localhost:" + server.port, "", "", 200},
		{"GET", "/api/page", own, "http://" + own, bearer, 200},
		{"GET", "/api/page", own, "", "", 401},
		{"GET", "/api/page", own, "", bearer + "x", 401},
		{"GET", "/api/page?token=" + server.token, own, "", "", 401},
		{"GET", "/api/other", own, "", "", 401},
		{"POST", "/api/page", own, "", bearer, 405},
		{"GET", "/nowhere", "other.example:" + server.port, "", bearer, 403},
		{"GET", "/", "127.0.0.1", "", "", 403},
		{"GET", "/api/page", own, "http://127.0.0.1:1", bearer, 403},
		{"GET", "/api/page", own, "null", bearer, 403},
		{"OPTIONS", "/api/page", own, "https://other.example", "", 403},
	}
	for _, c := range cases {
		request, _ := http.NewRequest(c.method, "http://"+own+c.path, nil)
		request.Host = c.host
		request.Header.Set("Authorization", c.authorization)
		if c.origin != "" {
			request.Header.Set("Origin", c.origin)
		}
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		body, _ := io.ReadAll(response.Body)
		response.Body.Close()
		hasData := strings.Contains(string(body), "/home/private") || strings.Contains(string(body), server.token)
		wantData := c.want == 200 && c.path == "/api/page"
		if response.StatusCode != c.want || hasData != wantData {
			t.Errorf("%+v: got %d, with data: %v", c, response.StatusCode, hasData)
		}
	}
}
