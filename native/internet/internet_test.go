package internet

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"testing"
)

// No test here connects to an address that it names. Each connection goes to the test's own server.

const public = "203.0.113.7"

// standIn is a made-up network. Its resolver knows the hosts, and its dialer notes each address that it is given.
type standIn struct {
	*Client
	dialled []string
}

func newStandIn(t *testing.T, hosts map[string]string, handler http.HandlerFunc) *standIn {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	s := &standIn{Client: &Client{SearchURL: "http://site.example/search"}}
	s.Resolve = func(_ context.Context, host string) ([]netip.Addr, error) {
		var addresses []netip.Addr
		for address := range strings.FieldsSeq(cmp.Or(hosts[host], public)) {
			addresses = append(addresses, netip.MustParseAddr(address))
		}
		return addresses, nil
	}
	s.Dial = func(_ context.Context, address netip.AddrPort) (net.Conn, error) {
		s.dialled = append(s.dialled, address.Addr().String())
		return net.Dial("tcp", server.Listener.Addr().String())
	}
	return s
}

func anyRedirect(string) error { return nil }

func TestALocalOrPrivateAddressIsNeverDialled(t *testing.T) {
	closed := strings.Fields(`127.0.0.1 127.8.9.1 0.0.0.0 0.1.2.3 10.0.0.1 172.16.0.1 192.168.1.1 169.254.169.254
		100.100.100.200 168.63.129.16 192.0.0.192 198.18.0.1 224.0.0.1 255.255.255.255
		::1 :: fe80::1 fd00:ec2::254 fec0::1 ::ffff:127.0.0.1 ::ffff:10.0.0.1 ::7f00:1 64:ff9b::a00:1 2002:7f00:1::`)
	for _, address := range closed {
		hosts := map[string]string{"inner.example": address, "mixed.example": public + " " + address}
		literal := "http://" + net.JoinHostPort(address, "8080") + "/"
		s := newStandIn(t, hosts, func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, r.URL.Query().Get("to"), http.StatusFound)
		})
		for _, target := range []string{literal, "http://inner.example/", "http://mixed.example/"} {
			for _, start := range []string{target, "http://site.example/?to=" + url.QueryEscape(target)} {
				_, err := s.Fetch(t.Context(), start, anyRedirect)
				if err == nil || !strings.Contains(err.Error(), "local or private") {
					t.Errorf("%s, with %s: got %v", start, address, err)
				}
			}
		}
		if want := []string{public, public, public}; !slices.Equal(s.dialled, want) {
			t.Errorf("with %s, it dialled %v", address, s.dialled)
		}
	}
}

func TestANameIsCheckedEachTimeItIsResolved(t *testing.T) {
	hosts := map[string]string{}
	s := newStandIn(t, hosts, func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, "/again", http.StatusFound)
	})
	_, err := s.Fetch(t.Context(), "http://site.example/", func(string) error {
		hosts["site.example"] = "127.0.0.1"
		return nil
	})
	if err == nil || !slices.Equal(s.dialled, []string{public}) {
		t.Errorf("it dialled %v, and got %v", s.dialled, err)
	}
}

func TestOnlyAPlainWebAddressIsTaken(t *testing.T) {
	refused := []string{"file:///etc/passwd", "site.example", "http://me:pw@site.example", "http://ｓite.example"}
	for _, address := range refused {
		if CheckURL(address) == nil {
			t.Errorf("%s is taken", address)
		}
	}
}

func TestAPageBecomesText(t *testing.T) {
	s := newStandIn(t, nil, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=iso-8859-1")
		_, _ = io.WriteString(w, "<title>Caf\xe9</title><script>hidden()</script><!-- hidden --><p>One\n  <b>two</b> "+
			`<a href="/more">more</a><pre>a`+"\n  b</pre><table><tr><td>x<td>y</table>")
	})
	got, err := s.Fetch(t.Context(), "http://site.example/page", anyRedirect)
	if want := "Café\nOne two more (http://site.example/more)\n```\na\n  b\n```\nx | y |"; got != want {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestSearch(t *testing.T) {
	const list = `{"results": [{"title": "Tide tables", "url": "https://tides.example/", "content": "High at six."}]}`
	const page = `<div class="result result--ad"><a class="result__a" href="https://ad.example">Buy</a></div>
		<div class="result"><a class="result__a" href="//duckduckgo.com/l/?uddg=https%3A%2F%2Ftides.example%2F">Tide
		<b>tables</b></a><a class="result__snippet">High at six.</a></div>`
	s := newStandIn(t, nil, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		switch {
		case r.Header.Get("Authorization") == "Bearer tavily-key" && strings.Contains(string(body), `"query":"tide"`):
			fmt.Fprint(w, list)
		case r.URL.Query().Get("q") == "tide":
			_, _ = io.WriteString(w, page)
		default:
			fmt.Fprint(w, "Are you a robot?")
		}
	})
	if _, err := s.Search(t.Context(), "other"); err == nil {
		t.Error("a page with no list counts as no results")
	}
	want := []Result{{Title: "Tide tables", URL: "https://tides.example/", Snippet: "High at six."}}
	for _, key := range []string{"", "tavily-key"} {
		s.TavilyKey = key
		if got, err := s.Search(t.Context(), "tide"); !slices.Equal(got, want) {
			t.Errorf("with the key %q, got %+v, %v", key, got, err)
		}
	}
}
