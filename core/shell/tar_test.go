package shell

import "testing"

func TestTar(t *testing.T) {
	checkFiles(t, Analyze, []behavior{
		{line: "tar czf a.tgz src", reads: "/app/src/...", writes: "/app/a.tgz"},
		{line: "tar -rf a.tar --exclude .env b", reads: "/app/b/...", writes: "/app/a.tar"},
		{line: "tar --update --file=a.tar -- -b", reads: "/app/-b/...", writes: "/app/a.tar"},
		{line: "tar cfC a.tar /src b", reads: "/src/b/...", writes: "/app/a.tar"},
		{line: "tar -cf - a -C /src b -C lib c", reads: "/app/a/... /src/b/... /src/lib/c/..."},
		{line: "tar -c -C /src -T list", reads: "/app/list /src/..."},
		{line: "tar -c --remove-files b", reads: "/app/b/...", removes: "/app/b/..."},
		{line: "tar --delete -f a.tar b", writes: "/app/a.tar"},
		{line: "tar xf a.tar", reads: "/app/a.tar", writes: "/app"},
		{line: "tar -xzf a.tgz -C ~", reads: "/app/a.tgz", writes: "/home/me"},
		{line: "tar -x -C out b", writes: "/app/out /app/out/b"},
		{line: "tar -xOf a.tar b", reads: "/app/a.tar"},
		{line: "tar tf a.tar b", reads: "/app/a.tar"},
		{line: "cd $(pick); tar xf /a.tar", reads: "/a.tar"},
		{line: "tar $(pick) a", reads: "?/... /app/a/..."},
		{line: "tar"},
	})
}
