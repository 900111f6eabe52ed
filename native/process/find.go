package process

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// FindExecutables returns every executable file that program could mean, in the order of
// the PATH in env. Relative paths start at dir. exec.LookPath will not do, since
// it knows only this process's own PATH.
func FindExecutables(program string, env map[string]string, dir string) ([]string, error) {
	folders := filepath.SplitList(cmp.Or(env["PATH"], env["Path"], "/usr/bin:/bin"))
	notFound := fmt.Errorf("%s is not on PATH", program)
	if strings.ContainsAny(program, "/"+string(filepath.Separator)) {
		folders = []string{""}
		notFound = fmt.Errorf("%s does not exist", program)
	}
	var executables []string
	for _, file := range candidateFiles(program, folders, extensionsFor(program, env), dir) {
		info, err := os.Stat(file)
		if err != nil || !info.Mode().IsRegular() {
			continue
		}
		if runtime.GOOS != "windows" && info.Mode()&0o111 == 0 {
			notFound = fmt.Errorf("%s is not executable", file)
			continue
		}
		executables = append(executables, file)
	}
	if len(executables) == 0 {
		return nil, notFound
	}
	return executables, nil
}

// extensionsFor returns the endings to try on a program's name. Only Windows adds any.
func extensionsFor(program string, env map[string]string) []string {
	if runtime.GOOS != "windows" || filepath.Ext(program) != "" {
		return []string{""}
	}
	extensions := cmp.Or(env["PATHEXT"], ".com;.exe;.bat;.cmd")
	return strings.Split(strings.ToLower(extensions), ";")
}

// candidateFiles returns the path of program in each folder with each extension. Relative paths start at dir.
func candidateFiles(program string, folders, extensions []string, dir string) []string {
	var files []string
	for _, folder := range folders {
		for _, extension := range extensions {
			file := filepath.Join(folder, program+extension)
			if !filepath.IsAbs(file) {
				file = filepath.Join(dir, file)
			}
			files = append(files, file)
		}
	}
	return files
}

// Interpreter returns NAME for a script that starts with "#!/usr/bin/env NAME", and otherwise "".
func Interpreter(file string) string {
	const maxLineBytes = 128
	if runtime.GOOS == "windows" {
		return ""
	}
	script, err := os.Open(file)
	if err != nil {
		return ""
	}
	defer script.Close()
	head := make([]byte, maxLineBytes)
	count, _ := script.Read(head)
	firstLine, _, _ := strings.Cut(string(head[:count]), "\n")
	words := strings.Fields(firstLine)
	if len(words) != 2 || words[0] != "#!/usr/bin/env" {
		return ""
	}
	return words[1]
}
