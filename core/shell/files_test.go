package shell

import "testing"

func TestProgramsThatRead(t *testing.T) {
	checkFiles(t, Analyze, []behavior{
		{line: "ls a; echo b; stat c"},
		{line: "cat a - /dev/null ../b", reads: "/app/a /app/../b"},
		{line: "head -n 5 a", reads: "/app/a"},
		{line: "diff a b", reads: "/app/a/... /app/b/..."},
		{line: "sort -k 2 -o out a", reads: "/app/a", writes: "/app/out"},
		{line: "uniq a out", reads: "/app/a /app/out", writes: "/app/out"},
		{line: "tar -c -f out.tar src", reads: "/app/src/...", writes: "/app/out.tar"},
		{line: "tool --config=a @b", mentions: "/app/a /app/b"},
	})
}

func TestProgramsThatSearch(t *testing.T) {
	checkFiles(t, Analyze, []behavior{
		{line: "grep -A 3 word a", reads: "/app/a"},
		{line: "grep -r -e word src", reads: "/app/src/..."},
		{line: "grep -f words a", reads: "/app/a /app/words"},
		{line: "grep -i word a", reads: "/app/a"},
		{line: "rg word src", reads: "/app/src/..."},
		{line: "jq -r .name a", reads: "/app/a"},
		{line: "yq -i .a=1 a", reads: "/app/a", writes: "/app/a"},
		{line: "sed s/i/j/ a", reads: "/app/a"},
		{line: "sed -Ei.safe s/i/j/ a", reads: "/app/a", writes: "/app/a"},
		{line: "sed -i '' s/i/j/ a", reads: "/app/a", writes: "/app/a"},
		{line: "sed --in-place s/i/j/ a", reads: "/app/a", writes: "/app/a"},
	})
}

func TestProgramsThatWriteAndRemove(t *testing.T) {
	checkFiles(t, Analyze, []behavior{
		{line: "rm a -- -b", removes: "/app/a /app/-b"},
		{line: "rm a -fR", removes: "/app/a/..."},
		{line: "rm --rec a", removes: "/app/a/..."},
		{line: "rimraf a", removes: "/app/a/..."},
		{line: "$TOOL -rf a", removes: "/app/a/..."},
		{line: "$TOOL -r a", mentions: "/app/-r /app/a"},
		{line: "tee -a a b", writes: "/app/a /app/b"},
		{line: "truncate -s 0 a", writes: "/app/a"},
		{line: "chmod -R 700 a", writes: "/app/a/..."},
		{line: "chmod -x a", writes: "/app/a"},
		{line: "dd if=a of=b bs=1", reads: "/app/a", writes: "/app/b"},
		{
			line:    "apply_patch <<END\n*** Update File: a\n*** Move to: b\n*** Delete File: c\n+text\nEND",
			writes:  "/app/a /app/b",
			removes: "/app/c",
		},
	})
}

func TestProgramsThatCopy(t *testing.T) {
	checkFiles(t, Analyze, []behavior{
		{line: "cp a b", reads: "/app/a", writes: "/app/b /app/b/a"},
		{line: "cp -r -t to a *.c", reads: "/app/a/... /app/*.c/...", writes: "/app/to /app/to/a"},
		{line: "mv a b", reads: "/app/a", writes: "/app/b /app/b/a", removes: "/app/a/..."},
		{line: "rsync -t --delete a b", reads: "/app/a", writes: "/app/b /app/b/a"},
		{line: "rsync --delete a/ b", reads: "/app/a/", writes: "/app/b /app/b/a", removes: "/app/b/..."},
		{line: "ln /a b", reads: "/a", writes: "/app/b /app/b/a"},
		{line: "ln -s /a", writes: "/app/. /app/./a"},
	})
}

func TestLinksThatTheScriptMakes(t *testing.T) {
	const linkWrites = "/app/l /app/l/etc"
	checkFiles(t, Analyze, []behavior{
		{line: "ln -s /etc l; cat l/hosts", writes: linkWrites, reads: "/app/l/hosts /etc/hosts"},
		{line: "ln -s /etc l; cat list", writes: linkWrites, reads: "/app/list"},
		{line: "ln -s /etc l; rm -r l", writes: linkWrites, removes: "/app/l/..."},
		{line: "ln -s /etc l; rm -r l/", writes: linkWrites, removes: "/app/l//... /etc/..."},
	})
}

func TestProgramsThatDownload(t *testing.T) {
	checkFiles(t, Analyze, []behavior{
		{line: "curl -H 'A: b' https://example.test/a"},
		{line: "curl -so out https://example.test/a", writes: "/app/out"},
		{line: "curl -O https://example.test/a", writes: "/app/a"},
		{line: "curl -d @a -F f=@b -d me@c -T d https://example.test", reads: "/app/a /app/b /app/d"},
		{line: "curl file:///etc/hosts", reads: "/etc/hosts"},
		{line: "wget https://example.test/a", writes: "/app/a"},
		{line: "wget -O - https://example.test/a"},
	})
}

func TestCommandsThatChangeNothing(t *testing.T) {
	checkFlag(t, (*Command).IsReadOnly, map[string]bool{
		"ls -l":               true,
		"cat a":               true,
		"cd src":              true,
		"git -C src log":      true,
		"git branch -a":       true,
		"sed -n 1,5p a":       true,
		"date +%F":            true,
		"find . -name a":      true,
		"make":                false,
		"./ls":                false,
		"PATH=. ls":           false,
		"cat $NONE":           false,
		"ls >a":               false,
		"sort -o a":           false,
		"rg --pre tool word":  false,
		"tree -o a":           false,
		"git commit":          false,
		"git branch new":      false,
		"git diff --ext-diff": false,
		"sed -n 'w a'":        false,
		"date 0101":           false,
		"find . -delete":      false,
	})
}
