package discover

import (
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
)

// Programs are the paths of Ambit's two programs, with "/".
type Programs struct {
	Ambit string
	// Hook is ambit-hook, which lies beside Ambit if it is installed at all.
	Hook string
}

// RunningPrograms returns the paths of the running program and of the other one in its folder.
func RunningPrograms() Programs {
	self, _ := os.Executable() // without a path, the programs are known by name alone
	return programsAt(self)
}

// programsAt returns the paths of both programs, given the path of either.
func programsAt(program string) Programs {
	if program == "" {
		return Programs{}
	}
	program = filepath.ToSlash(program)
	extension := ""
	if strings.HasSuffix(program, ".exe") {
		extension = ".exe"
	}
	hook := path.Join(path.Dir(program), "ambit-hook"+extension)
	if program == hook {
		return Programs{Ambit: path.Join(path.Dir(program), "ambit"+extension), Hook: hook}
	}
	return Programs{Ambit: program, Hook: hook}
}

// ProgramsToConnect returns the paths to write into a runtime's config. If this
// program is on PATH, it prefers that path, because a package manager keeps
// it working through an upgrade. Hook is empty where ambit-hook is not installed.
func ProgramsToConnect() Programs {
	running := RunningPrograms()
	candidates := []Programs{running}
	onPath, err := exec.LookPath("ambit")
	if err == nil && filepath.IsAbs(onPath) && isSameFile(onPath, running.Ambit) {
		candidates = []Programs{programsAt(onPath), running}
	}
	chosen := Programs{Ambit: candidates[0].Ambit}
	for _, candidate := range candidates {
		if _, err := exec.LookPath(candidate.Hook); err == nil {
			chosen.Hook = candidate.Hook
			break
		}
	}
	return chosen
}

func isSameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
