package guard

import (
	"path"
	"slices"
	"strings"

	"ambit/core/filetree"
	"ambit/core/shell"
	"ambit/core/words"
)

const (
	privateKeyNames = `id_rsa* id_dsa* id_ecdsa* id_ed25519* ssh_host_*_key *.p12 *.pfx *.ppk *.jks master.key`
	// mayBeKeyNames are private keys only if their text says so.
	mayBeKeyNames = `*.pem *.key *.p8 *.asc *credential*.json *service*account*.json *-key.json *_key.json`
	// credentialNames hold passwords or tokens, wherever they are.
	credentialNames = `.netrc _netrc .git-credentials .pgpass .vault-token .s3cfg .mylogin.cnf`
	// signInNames hold tokens if they are among a program's settings in the home folder.
	signInNames = `credentials credentials.* .credentials* *credentials.json *_creds.json auth.json *-auth.json token
		access_tokens.db *tokens.json *oauth-tokens* *token_cache* secrets.json rclone.conf`
	// mayHoldTokenNames are settings that hold a token or a password only if their text says so.
	mayHoldTokenNames = `.npmrc .yarnrc.yml .pypirc .my.cnf .pg_service.conf .databrickscfg`
	// mayHoldTokenPaths are such settings too, by their paths from the home folder.
	mayHoldTokenPaths = `.docker/config.json .config/gh/hosts.yml .config/glab-cli/config.yml .fly/config.yml
		.config/doctl/config.yaml .config/stripe/config.toml`
	// testFolderNames hold made-up keys.
	testFolderNames = `test tests testdata fixtures __fixtures__ __tests__ spec examples`
	// summarizingPrograms print nothing of what a file holds.
	summarizingPrograms = `wc cmp cksum md5sum shasum sha1sum sha256sum sha512sum mv ln`
)

// readLoss returns the loss of a command that reads a private key or a credentials file, or nil.
func (i *Inspector) readLoss(command *shell.Command) *Loss {
	onlyTests := command.Name() == "grep" && shell.ParseOptions(command.Argv[1:], "-e").Has("-q -c -l -L")
	if words.InList(summarizingPrograms, command.Name()) || onlyTests {
		return nil
	}
	for _, access := range command.Accesses {
		if access.Effect != shell.Reads {
			continue
		}
		if loss := i.credentialsIn(access); loss != nil {
			return loss
		}
	}
	return nil
}

// credentialsIn returns the loss of a read that reaches a private key or a credentials file, or nil.
func (i *Inspector) credentialsIn(access shell.FileAccess) *Loss {
	for _, file := range i.filesReadBy(access) {
		noun := i.credentialsNoun(file)
		if noun == "" {
			continue
		}
		loss := &Loss{
			Kind:     Credentials,
			Stake:    "reads " + noun + ", which the model could then see; give its path to the program instead",
			Examples: i.displayPath(file),
			Names:    []string{path.Base(access.Path)},
			Files:    []string{file},
		}
		if i.Disk == nil {
			loss.Condition = "the file exists"
		}
		return loss
	}
	return nil
}

// filesReadBy returns the real paths that a read is aimed at. A search of a folder
// counts only among the settings in the home folder, as any project may hold a key somewhere.
func (i *Inspector) filesReadBy(access shell.FileAccess) []string {
	written := access.Start()
	if !shell.IsKnown(written) {
		return nil
	}
	roots := []string{i.Resolve(written)}
	if strings.ContainsAny(written, "*?[") && !strings.Contains(written, "**") {
		found, _ := i.Glob(roots[0]) // a file that is not listed is not what the read is aimed at
		for _, file := range found {
			roots = append(roots, i.Resolve(file))
		}
	}
	files := slices.Clone(roots)
	for _, root := range roots {
		if (access.Recursive || access.Selection != nil) && i.Disk != nil && i.isAmongSettings(root) {
			files = append(files, shallowFiles(access.Selection.Search(i.Disk, root, access.Recursive))...)
		}
	}
	return files
}

// shallowFiles returns the files of a search that lie at most two folders down.
func shallowFiles(search filetree.Search) []string {
	var files []string
	search.Walk(search.Root, func(file string, kind filetree.Kind) filetree.Step {
		if kind != filetree.Folder {
			files = append(files, file)
		} else if strings.Contains(filetree.Relative(search.Root, file), "/") {
			return filetree.Skip
		}
		return filetree.Continue
	})
	return files
}

// isAmongSettings reports whether a path is in a folder of the home folder that programs keep their settings in.
func (i *Inspector) isAmongSettings(file string) bool {
	rest, isInHome := strings.CutPrefix(file, i.knownPlaces().home+"/")
	first, _, _ := strings.Cut(rest, "/")
	isInSettings := strings.HasPrefix(first, ".") || first == "Library" || first == "AppData"
	return isInHome && isInSettings && i.projectOf(file) == ""
}

// credentialsNoun returns "a private key" or "a credentials file" for a file that exists and is one, and otherwise "".
func (i *Inspector) credentialsNoun(file string) string {
	noun := ""
	switch {
	case isNamed(templateNames, file):
		return ""
	case i.isPrivateKey(file):
		noun = "a private key"
	case i.isCredentialsFile(file):
		noun = "a credentials file"
	default:
		return ""
	}
	project := i.projectOf(file)
	isForTests := project != "" && hasPartNamed(testFolderNames, filetree.Relative(project, file))
	if isForTests || i.Disk != nil && i.Disk.Stat(file).Kind != filetree.File {
		return ""
	}
	return noun
}

func (i *Inspector) isPrivateKey(file string) bool {
	home := i.knownPlaces().home
	if isNamed(privateKeyNames, file) || strings.HasPrefix(file, home+"/.gnupg/private-keys") {
		return true
	}
	mayBeKey := isNamed(mayBeKeyNames, file) || path.Dir(file) == home+"/.ssh"
	return mayBeKey && i.holdsAny(file, "private key")
}

func (i *Inspector) isCredentialsFile(file string) bool {
	fromHome := filetree.Relative(i.knownPlaces().home, file)
	switch {
	case isNamed(credentialNames, file), file == "/etc/shadow", fromHome == ".kube/config":
		return true
	case isNamed(signInNames, file):
		return i.isAmongSettings(file) && !hasPartNamed(cacheFolderNames, file)
	case isNamed(mayHoldTokenNames, file), words.InList(mayHoldTokenPaths, fromHome):
		return i.holdsAny(file, "token", "password", "_auth", `"auth"`, "api_key")
	}
	return false
}

// holdsAny reports whether a line of a file has one of some lower-case texts, and refers to no variable.
func (i *Inspector) holdsAny(file string, texts ...string) bool {
	if i.Disk == nil {
		return false
	}
	for line := range strings.Lines(strings.ToLower(i.Disk.ReadFile(file))) {
		hasText := slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(line, text) })
		if hasText && !strings.Contains(line, "${") {
			return true
		}
	}
	return false
}
