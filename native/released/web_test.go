package released_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// webClient talks to one "ambit web".
type webClient struct {
	t             *testing.T
	origin, token string
}

func (m *machine) startWeb(flags ...string) webClient {
	command := m.command(m.program, append([]string{"web", "--no-open", "--json"}, flags...)...)
	stdout, err := command.StdoutPipe()
	must(m.t, err)
	must(m.t, command.Start())
	m.t.Cleanup(func() {
		must(m.t, command.Process.Signal(os.Interrupt))
		must(m.t, command.Wait())
	})
	var answer any
	must(m.t, json.NewDecoder(stdout).Decode(&answer))
	link := valueAt(answer, "url")
	origin, token, found := strings.Cut(link, "/#token=")
	if !found || !strings.HasPrefix(origin, "http://127.0.0.1:") {
		m.t.Fatalf("the link is %q", link)
	}
	return webClient{m.t, origin, token}
}

// expect sends "METHOD /path" with the token, and checks the status. Each of headers is "Name: value", and one
// with no value is left out.
func (c webClient) expect(status int, route, body string, headers ...string) (http.Header, string) {
	c.t.Helper()
	method, path, _ := strings.Cut(route, " ")
	request, err := http.NewRequest(method, c.origin+path, strings.NewReader(body))
	must(c.t, err)
	request.Header.Set("Authorization", "Bearer "+c.token)
	for _, header := range headers {
		name, value, hasValue := strings.Cut(header, ": ")
		request.Header.Del(name)
		if hasValue {
			request.Header.Set(name, value)
		}
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultClient.Do(request)
	must(c.t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	must(c.t, err)
	if response.StatusCode != status {
		c.t.Errorf("%s %s %q gives %d, not %d", route, body, headers, response.StatusCode, status)
	}
	return response.Header, string(text)
}

func (c webClient) page() any {
	c.t.Helper()
	_, body := c.expect(http.StatusOK, "GET /api/page", "")
	return decode(c.t, body)
}

func TestRoutesServeThePage(t *testing.T) {
	t.Parallel()
	client := newMachine(t).startWeb("--demo")
	for path, kind := range map[string]string{"/": "text/html", "/app.js": "text/javascript", "/app.css": "text/css"} {
		header, _ := client.expect(http.StatusOK, "GET "+path, "", "Authorization")
		if !strings.HasPrefix(header.Get("Content-Type"), kind) {
			t.Errorf("%s is %s", path, header.Get("Content-Type"))
		}
	}
	header, body := client.expect(http.StatusOK, "GET /api/page", "")
	expect(t, "GET /api/page", decode(t, body), pinnedShapes(t)["page"], "changeable false")
	for name, part := range map[string]string{
		"Content-Type":                 "application/json",
		"Content-Security-Policy":      "frame-ancestors 'none'",
		"Cross-Origin-Resource-Policy": "same-origin",
		"X-Content-Type-Options":       "nosniff",
		"Cache-Control":                "no-store",
	} {
		if !strings.Contains(header.Get(name), part) {
			t.Errorf("%s is %q, without %q", name, header.Get(name), part)
		}
	}
	client.expect(http.StatusNotModified, "GET /api/page", "", "If-None-Match: "+header.Get("ETag"))
	client.expect(http.StatusNotFound, "GET /no-such-file", "")
	client.expect(http.StatusNotFound, "GET /api/no-such-route", "")
	client.expect(http.StatusMethodNotAllowed, "DELETE /api/page", "")
	client.expect(http.StatusMethodNotAllowed, "GET /api/decide", "")
	client.expect(http.StatusMethodNotAllowed, "GET /api/switch", "")
	client.expect(http.StatusConflict, "POST /api/decide", `{"approve": true, "hashes": {"p1": "0"}}`)
	client.expect(http.StatusConflict, "POST /api/switch", `{"runtime": "codex", "file": "a", "name": "b", "on": true}`)
}

func TestRoutesAreGuarded(t *testing.T) {
	t.Parallel()
	client := newMachine(t).startWeb("--demo")
	localhost := strings.Replace(client.origin, "http://127.0.0.1", "localhost", 1)
	client.expect(http.StatusOK, "GET /api/page", "", "Origin: "+client.origin)
	client.expect(http.StatusOK, "GET /api/page", "", "Host: "+localhost, "Origin: http://"+localhost)
	for _, route := range []string{"GET /api/page", "POST /api/decide", "POST /api/switch"} {
		client.expect(http.StatusUnauthorized, route, "", "Authorization")
		client.expect(http.StatusUnauthorized, route, "", "Authorization: Bearer wrong")
		client.expect(http.StatusUnauthorized, route+"?token="+client.token, "", "Authorization")
	}
	for _, route := range []string{"GET /", "GET /api/page", "POST /api/decide", "POST /api/switch"} {
		client.expect(http.StatusForbidden, route, "", "Host: other.invalid")
		client.expect(http.StatusForbidden, route, "", "Origin: http://other.invalid")
		client.expect(http.StatusForbidden, route, "", "Origin: null")
	}
}

func TestRoutesDecideAndSwitch(t *testing.T) {
	t.Parallel()
	const config = ".codex/config.toml"
	m := newMachine(t)
	m.write(config, "[mcp_servers.notes]\ncommand = \"fake\"\nargs = [\"server\"]\n")
	hash := valueAt(decode(t, m.ambit("propose", "browser-automation", "--json")), "hash")
	client := m.startWeb()
	page := pinnedShapes(t)["page"]

	const decision = `{"approve": %t, "hashes": {"p1": %q}}`
	client.expect(http.StatusConflict, "POST /api/decide", fmt.Sprintf(decision, true, "stale"))
	client.expect(http.StatusConflict, "POST /api/decide", `{"approve": true, "hashes": {}}`)
	client.expect(http.StatusNoContent, "POST /api/decide", fmt.Sprintf(decision, true, hash))
	expect(t, "after approving", client.page(), page, "changeable true", "proposals.state approved")
	client.expect(http.StatusNoContent, "POST /api/decide", fmt.Sprintf(decision, false, hash))
	expect(t, "after rejecting", client.page(), page, "proposals.state rejected")

	const toggle = `{"runtime": "codex", "file": %q, "name": %q, "on": %t}`
	file := filepath.Join(m.home, config)
	client.expect(http.StatusConflict, "POST /api/switch", fmt.Sprintf(toggle, file, "no-such-server", false))
	for _, on := range []bool{false, true} {
		client.expect(http.StatusNoContent, "POST /api/switch", fmt.Sprintf(toggle, file, "notes", on))
		if strings.Contains(m.read(config), "enabled = false") == on {
			t.Errorf("after a switch to %t the config is\n%s", on, m.read(config))
		}
	}

	for _, route := range []string{"POST /api/decide", "POST /api/switch"} {
		client.expect(http.StatusBadRequest, route, "not JSON")
		client.expect(http.StatusBadRequest, route, `{"no_such_field": 1}`)
	}
}
