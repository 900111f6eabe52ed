package runtimes

import "ambit/readers/host"

// editorUserDirs are the user folders of VS Code, and of the editors that take its extensions.
func editorUserDirs(m *host.Machine) []string {
	settings := m.DesktopSettings()
	var dirs []string
	for _, editor := range []string{"Code", "Code - Insiders", "VSCodium", "Cursor", "Windsurf"} {
		dirs = append(dirs, settings+"/"+editor+"/User")
	}
	return append(dirs, "~/.vscode-server/data/User")
}

// editorStateFiles names the database in which an editor keeps sign-ins and its extensions' secrets, with its copies.
func editorStateFiles(userDir string) string { return userDir + "/globalStorage/state.vscdb*" }
