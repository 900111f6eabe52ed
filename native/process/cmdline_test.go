package process

import (
	"errors"
	"testing"
)

func TestCmdLine(t *testing.T) {
	const npx = `C:\Program Files\nodejs\npx.cmd`
	withNpx := func(arguments string) string { return cmdPrefix + `""` + npx + `" ` + arguments + `"` }
	tests := []struct {
		name string
		file string
		argv []string
		want string
	}{
		{"plain words", npx, []string{"npx", "-y", "@acme/notes"}, withNpx(`-y @acme/notes`)},
		{"a second path with a space", npx, []string{"npx", `D:\My Notes`}, withNpx(`"D:\My Notes"`)},
		{"a final backslash", npx, []string{"npx", `D:\My Notes\`}, withNpx(`"D:\My Notes\\"`)},
		{"an empty argument", npx, []string{"npx", ""}, withNpx(`""`)},
		{"an operator", npx, []string{"npx", "http://a/?b&c"}, withNpx(`"http://a/?b&c"`)},
		{"quotes", npx, []string{"npx", `{"a":"b\"&"}`}, withNpx(`"{""a"":""b\\""&""}"`)},
		{"a variable", npx, []string{"npx", "%OS%"}, withNpx(`"%%cd:~,%OS%%cd:~,%"`)},
		{"an upper-case extension", `C:\a.BAT`, []string{"a"}, cmdPrefix + `""C:\a.BAT""`},
		{"a script", `C:\cmd.exe`, []string{"cmd", "/d", "/s", "/c", `"a b" "c"`}, cmdPrefix + `""a b" "c""`},
		{"cmd as an entry writes it", `C:\cmd.exe`, []string{"cmd", "/c", "npx", "notes"}, ""},
		{"a program", `C:\Program Files\node.exe`, []string{"node", "a b"}, ""},
	}
	for _, test := range tests {
		got, err := cmdLine(test.file, test.argv)
		if err != nil || got != test.want {
			t.Errorf("%s: got %s (%v), want %s", test.name, got, err, test.want)
		}
	}
	if _, err := cmdLine(npx, []string{"npx", "a\nb"}); !errors.Is(err, errLineBreak) {
		t.Errorf("a line break: got the error %v", err)
	}
}
