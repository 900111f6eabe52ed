package shell

import (
	"path"
	"slices"
	"strings"
)

// link is a link that the script makes. It is not on disk yet, so the caller cannot resolve it.
// Both paths are clean and absolute.
type link struct {
	path   string
	target string
}

// rememberLinks notes the links that a call of ln makes. Where the arguments do not
// show whether the last one is the link or a folder to put it in, both count.
func (w *walker) rememberLinks(call copyCall) {
	destination := w.cleanPath(call.target)
	for _, source := range call.sources {
		if !w.spendSteps(1 + len(w.links)/linksPerStep) {
			return
		}
		isFolder := call.intoFolder ||
			isWithin(w.dir, destination) ||
			isWithin(w.environment.Home, destination) ||
			isWithin(w.cleanPath(source), destination)
		if !isFolder {
			w.addLink(call, destination, source)
		}
		base := path.Base(source)
		if isDefiniteName(base) && !call.options.Has("-T --no-target-directory") {
			w.addLink(call, path.Join(destination, base), source)
		}
	}
}

func (w *walker) addLink(call copyCall, linkPath, source string) {
	added := link{path: linkPath, target: w.cleanPath(source)}
	if call.options.Has("-s --symbolic") && !call.options.Has("-r --relative") {
		// A symbolic link is resolved from the folder that holds it.
		added.target = path.Clean(AbsolutePath(path.Dir(linkPath), source))
	}
	if call.options.Has("-f --force") && w.writeIsCertain() {
		w.links = slices.DeleteFunc(w.links, func(earlier link) bool { return earlier.path == linkPath })
	}
	if !slices.Contains(w.links, added) {
		w.links = append(w.links, added)
	}
}

// linkTargets returns the other paths that cleanPath leads to through the script's links. If
// keepsLastLink is set, only links among its folders are followed. No link is followed twice,
// so a cycle ends.
func (w *walker) linkTargets(cleanPath string, keepsLastLink bool) []string {
	if len(w.links) == 0 {
		return nil
	}
	paths := []string{cleanPath}
	followed := make([]bool, len(w.links))
	for next := 0; next < len(paths) && w.spendSteps(len(w.links)/linksPerStep); next++ {
		for i, link := range w.links {
			if followed[i] || !isWithin(paths[next], link.path) {
				continue
			}
			belowLink := paths[next][len(link.path):]
			if keepsLastLink && belowLink == "" {
				continue
			}
			followed[i] = true
			target := path.Join(link.target, belowLink)
			if w.spendSteps(1) && !slices.Contains(paths, target) {
				paths = append(paths, target)
			}
		}
	}
	return paths[1:]
}

// isWithin reports whether file is dir or lies under it. Both are clean paths.
func isWithin(file, dir string) bool {
	rest, hasPrefix := strings.CutPrefix(file, dir)
	return hasPrefix && (rest == "" || rest[0] == '/' || dir == "/")
}
