package shell

import "testing"

func TestOverwritingAndAppending(t *testing.T) {
	checkRemovals(t, map[string]string{
		"printf 'echo ' >s; echo rm a >s; sh s":                  "/app/a",
		"printf 'echo ' >s; echo rm a >|s; sh s":                 "/app/a",
		"printf 'echo ' >s; echo rm a &>s; sh s":                 "/app/a",
		"printf 'echo ' >s; echo rm a | tee s; sh s":             "/app/a",
		"printf 'echo ' >s; >s; echo rm a >>s; sh s":             "/app/a",
		"printf 'echo ' >s; : 2>s; echo rm a >>s; sh s":          "/app/a",
		"printf 'echo ' >s; rm s; echo rm a >>s; sh s":           "/app/s /app/a",
		"printf 'echo ' >s; truncate -s0 s; echo rm a >>s; sh s": "/app/a",
		"printf 'rm ' >s; echo a >>s; sh s":                      "/app/a",
		"printf 'rm ' >s; echo a &>>s; sh s":                     "/app/a",
		"printf 'rm ' >s; echo a | tee -a s; sh s":               "/app/a",
		"echo rm a >s; echo rm b >s; sh s":                       "/app/b",
		`echo rm a >s; echo "$(cat s) b" >s; sh s`:               "/app/a /app/b",
		"{ echo rm a >>s; } >s; sh s":                            "/app/a",
		"echo rm a <>s | sh":                                     "/app/a",
	})
}

func TestAWriteThatMayNotHappen(t *testing.T) {
	checkRemovals(t, map[string]string{
		"echo rm a >s; x && echo rm b >s; sh s":                            "/app/a /app/b",
		"echo rm a >s; x && echo rm b >s; cat s | sh":                      "/app/b /app/a",
		"if x; then echo rm a >s; else echo rm b >s; fi; ./s":              "/app/a /app/b",
		"printf 'echo ' >s; x && echo rm a >s; sh s":                       "/app/a",
		"x && printf 'echo ' >s; echo rm a >>s; sh s":                      "/app/a",
		"x && printf 'echo ' >>s; echo rm a >>s; sh s":                     "/app/a",
		"echo rm a >s; set -C; echo ls >s; sh s":                           "/app/a",
		"echo rm a >s; chmod -w s; echo ls >s; sh s":                       "/app/a",
		"echo rm a >s; trap 'echo ls >s' EXIT; sh s":                       "/app/a",
		"echo rm a >s; (exit; echo ls >s); sh s":                           "/app/a",
		"echo rm a >s; echo ls >s & sh s":                                  "/app/a",
		"echo rm a >s; echo ls >t; cp -n t s; sh s":                        "/app/a",
		"echo rm a >s; for i in {a,b,c}{d,e,f}; do echo $i >s; done; sh s": "/app/a",
	})
}

// checkRemovals compares only the files that each command line removes.
func checkRemovals(t *testing.T, wantByLine map[string]string) {
	t.Helper()
	for line, want := range wantByLine {
		got := describe(line, Analyze(line, testEnvironment)).removes
		if got != want {
			t.Errorf("%s\n got %s\nwant %s", line, got, want)
		}
	}
}
