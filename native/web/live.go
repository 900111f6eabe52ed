package web

import (
	"context"
	"net/http"
	"strconv"
	"sync"
	"time"

	"ambit/core/api"
	"ambit/native/page"
)

// Live serves what an agent does, as it happens. No request changes anything.
type Live struct {
	*Loopback

	mutex sync.Mutex
	// entries are the latest ones. dropped counts those before them.
	entries []api.LiveEntry
	dropped int
	// delivered is how many entries the last request brought a browser up to, or 0 if there was none.
	delivered int
}

// ListenLive binds a free port on 127.0.0.1.
func ListenLive() (*Live, error) {
	loopback, err := listenOnLoopback(0)
	return &Live{Loopback: loopback}, err
}

// Serve answers requests until ctx ends.
func (l *Live) Serve(ctx context.Context) error {
	routes := http.NewServeMux()
	routes.HandleFunc("GET /api/entries", l.serveEntries)
	return l.serve(ctx, assets{html: page.Web.HTML(), script: page.LiveScript, style: page.LiveStyle}, routes)
}

// Add shows an entry, whose texts must be masked.
func (l *Live) Add(entry api.LiveEntry) {
	const maxEntries = 2000
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.entries = append(l.entries, entry)
	if len(l.entries) > maxEntries {
		l.entries = l.entries[1:]
		l.dropped++
	}
}

// serveEntries answers with the entries from the number "from" on.
func (l *Live) serveEntries(w http.ResponseWriter, r *http.Request) {
	from, _ := strconv.Atoi(r.URL.Query().Get("from")) // without it, the answer starts at the first
	l.mutex.Lock()
	start := min(max(from, l.dropped)-l.dropped, len(l.entries))
	answer := api.LiveEntries{
		Entries: append([]api.LiveEntry{}, l.entries[start:]...),
		Next:    l.dropped + len(l.entries),
	}
	l.mutex.Unlock()
	writeJSON(w, r, answer)
	_ = http.NewResponseController(w).Flush() // this fails only if the browser has gone

	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.delivered = answer.Next
}

// AwaitDelivery gives a browser that is watching a moment to get the last entries.
func (l *Live) AwaitDelivery() {
	const (
		maxWait  = 2 * time.Second
		interval = 20 * time.Millisecond
	)
	for start := time.Now(); l.isBrowserBehind() && time.Since(start) < maxWait; {
		time.Sleep(interval)
	}
}

func (l *Live) isBrowserBehind() bool {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.delivered > 0 && l.delivered < l.dropped+len(l.entries)
}
