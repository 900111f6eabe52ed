package shell

import "testing"

func TestDirectoryStack(t *testing.T) {
	checkFiles(t, Analyze, []behavior{
		{line: "pushd a; popd; rm x", removes: "/app/x"},
		{line: "pushd a; cd b; popd; rm x", removes: "/app/x"},
		{line: "pushd a; pushd b; popd; rm x; popd; rm y", removes: "/app/a/x /app/y"},
		{line: "pushd a; pushd; rm x; popd; rm y", removes: "/app/x /app/a/y"},
		{line: "pushd a; (popd; pushd b); popd; rm x", removes: "/app/x"},
		{line: "pushd -n a; rm x; popd; rm y", removes: "/app/x /app/a/y"},
		{line: "pushd /a; pushd /b; pushd +1; rm x; popd; rm y", removes: "/a/x /app/y"},
		{line: "pushd /a; pushd /b; pushd -0; rm x", removes: "/app/x"},
		{line: "pushd /a; pushd /b; popd +1; rm x; popd; rm y", removes: "/b/x /app/y"},
		{line: "pushd /a; pushd /b; popd -n; rm x; popd; rm y", removes: "/b/x /app/y"},
		{line: "pushd a; pushd +5; popd -5; rm x", removes: "/app/a/x"},
		{line: "pushd a; dirs -c; popd; rm x", removes: "/app/a/x"},
		{line: "pushd a; popd; popd; rm x", removes: "/app/x"},
		{line: "popd; rm x", removes: "?/x"},
	})
}
