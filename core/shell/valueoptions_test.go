package shell

import "testing"

func TestAnOptionValueIsNotAFile(t *testing.T) {
	checkFiles(t, Analyze, []behavior{
		{line: "uniq -f 1 a", reads: "/app/a"},
		{line: "uniq --skip-chars 2 -cw 3 a", reads: "/app/a"},
		{line: "xxd -l 0x40 -cols 8 a", reads: "/app/a"},
		{line: "xxd -ps a", reads: "/app/a"},
		{line: "tail --lines 5 a", reads: "/app/a"},
		{line: "sort -S 1G a", reads: "/app/a"},
		{line: "paste -s -d , a", reads: "/app/a"},
		{line: "join -t , -1 2 a b", reads: "/app/a /app/b"},
		{line: "diff -x .env a b", reads: "/app/a/... /app/b/..."},
		{line: "grep --max-count 1 .env a", reads: "/app/a"},
		{line: "mkdir --mode 700 a", writes: "/app/a"},
		{line: "cp a b --suffix .old", reads: "/app/a", writes: "/app/b /app/b/a"},
		{line: "install a b --mode 755", reads: "/app/a", writes: "/app/b /app/b/a"},
	})
}
