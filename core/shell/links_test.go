package shell

import "testing"

func TestARedirectThroughALink(t *testing.T) {
	for line, want := range map[string]string{
		"ln -s t l; echo x >l":                    "/app/l /app/t",
		"ln -s ../t d/l; echo x >d/l":             "/app/d/l /app/t",
		"ln -sr t d/l; echo x >d/l":               "/app/d/l /app/t",
		"ln t d/l; echo x >d/l":                   "/app/d/l /app/t",
		"cp -s /t l; echo x >l":                   "/app/l /t",
		"ln -s /e/t; echo x >t":                   "/app/t /e/t",
		"ln -s /e/t .; echo x >u":                 "/app/u",
		"ln -s /e/t /e/u d; echo x >d/t":          "/app/d/t /e/t",
		"ln -s /e/t d; echo x >d/t":               "/app/d/t /e/t/t /e/t",
		"ln -s l m; ln -s /t l; echo x >m":        "/app/m /app/l /t",
		"ln -s l m; ln -s m l; echo x >m":         "/app/m /app/l",
		"ln -s /t l; ln -sf /u l; echo x >l":      "/app/l /u",
		"ln -s /t l; x && ln -sf /u l; echo x >l": "/app/l /t /u",
	} {
		redirects := lastCommand(line)
		got := describe(line, &Script{Commands: []*Command{redirects}}).writes
		if got != want {
			t.Errorf("%s\n got %s\nwant %s", line, got, want)
		}
		for _, access := range redirects.Accesses {
			if !access.Redirect {
				t.Errorf("%s: %s is not marked as a redirect", line, access.Path)
			}
		}
	}
}

func TestAScriptWrittenThroughALink(t *testing.T) {
	checkRemovals(t, map[string]string{
		"ln -s s l; echo rm a >l; sh s":      "/app/a",
		"ln -s s l; echo rm a >s; sh l":      "/app/a",
		"ln -s s l; echo rm a | tee l; sh l": "/app/a",
	})
}
