package guard

import (
	"path"
	"strings"

	"ambit/core/words"
)

// This file sorts files and folders by their names. Each list holds lower-case patterns, in which "*" is any text.

const (
	// cacheFolderNames are made by a tool, wherever they are.
	cacheFolderNames = `node_modules bower_components __pycache__ .pytest_cache .mypy_cache .ruff_cache .tox .nox
		.venv .eggs *.egg-info .next .nuxt .svelte-kit .angular .turbo .vite .parcel-cache .sass-cache .docusaurus
		.expo .dart_tool .terraform .terragrunt-cache .nyc_output .zig-cache .stack-work deriveddata .gocache`
	// buildFolderNames are build output at a project's top or beside a manifest, and may be anything elsewhere.
	buildFolderNames = `dist dist-* build build-* _build .build cmake-build-* out .output target bin obj coverage
		htmlcov tmp .tmp temp cache .cache log logs venv vendor deps pods .gradle _site storybook-static
		test-results playwright-report zig-out`
	manifestNames = `package.json Cargo.toml go.mod pyproject.toml setup.py pom.xml build.gradle build.gradle.kts
		Makefile CMakeLists.txt Gemfile composer.json mix.exs pubspec.yaml Package.swift .git`
	// dataFolderNames hold what people keep out of git because it is large or private, and not because a tool made it.
	dataFolderNames = `data *-data *_data dataset datasets pgdata db database uploads media recordings backup backups
		secrets notes checkpoints`

	// cacheFileNames are worth nothing, wherever they are.
	cacheFileNames = `.ds_store thumbs.db ._* *.pyc *.pyo *.swp *.swo *.tmp *.pid .zcompdump* .eslintcache *.tsbuildinfo
		index.lock head.lock`
	// outputFileNames are made again by a project's tools.
	outputFileNames = `*.log *.log.* *.out *.o *.a *.so *.dylib *.dll *.exe *.class *.test *.prof *.orig *.rej *.bak *~
		*.aux .coverage .coverage.* coverage.xml coverage.txt lcov.info ` + lockFileNames
	lockFileNames = `*.lock *.lockb package-lock.json pnpm-lock.yaml go.sum`

	databaseNames = `*.db *.db3 *.sqlite *.sqlite3 *.db-wal *.sqlite-wal *.sqlite3-wal *.duckdb *.mdb *.accdb *.rdb
		*.aof *.realm *.kdbx *.dump pg_version ibdata1`
	keyNames = `*.pem *.key *.p8 *.p12 *.pfx *.ppk *.jks *.keystore id_rsa* id_dsa* id_ecdsa* id_ed25519*
		credentials.json secrets.json secrets.yaml secrets.yml secrets.toml service-account*.json`
	envNames      = `.env .env.* *.env .envrc .dev.vars`
	templateNames = `*.example *.sample *.template *.dist *.pub example.* sample.*`
	stateNames    = `*.tfstate *.tfstate.* *.tfvars`
)

// isNamed reports whether the last name in a path matches one of a list's patterns.
func isNamed(list, file string) bool {
	name := strings.ToLower(path.Base(file))
	for pattern := range strings.FieldsSeq(list) {
		if words.MatchWildcard(pattern, name) {
			return true
		}
	}
	return false
}

// hasPartNamed reports whether any name in a path matches one of a list's patterns.
func hasPartNamed(list, file string) bool {
	for name := range strings.SplitSeq(file, "/") {
		if name != "" && isNamed(list, name) {
			return true
		}
	}
	return false
}

// IsCacheFolder reports whether a folder's name shows that a tool made all that is in it.
func IsCacheFolder(folder string) bool { return isNamed(cacheFolderNames, folder) }

// stateFileNoun returns "database" or the like for a file that is hard to make again, and otherwise "".
func stateFileNoun(file string) string {
	switch {
	case isNamed(templateNames, file), isNamed(cacheFileNames, file):
		return ""
	case isNamed(stateNames, file):
		return "state file"
	case isNamed(databaseNames, file):
		return "database"
	case isNamed(envNames, file):
		return ".env file"
	case isNamed(keyNames, file):
		return "key file"
	}
	return ""
}

// PackageCaches lists where package managers keep downloads, relative to the home folder.
func PackageCaches() []string {
	return []string{
		".cache",
		".npm",
		".bun/install/cache",
		".local/share/pnpm/store",
		".cargo/registry",
		".cargo/git",
		"go/pkg",
		".m2/repository",
		".gradle/caches",
		"Library/Caches",
	}
}

const (
	// otherCaches lists the further caches and temporary folders, relative to the home folder.
	otherCaches = `.pnpm-store .yarn/cache .yarn/berry/cache .node-gyp .nuget/packages .composer/cache .ivy2/cache
		.gradle/daemon .gradle/wrapper .pub-cache .cocoapods/repos .ccache .conda/pkgs .kube/cache .kube/http-cache
		.terraform.d/plugin-cache Library/pnpm/store Library/Developer/Xcode/DerivedData AppData/Local/Temp
		AppData/Local/npm-cache AppData/Local/pip/cache`
	// systemScratchFolders hold no one's work. The last ones hold no files at all.
	systemScratchFolders = `/tmp /var/tmp /private/tmp /private/var/tmp /var/folders /private/var/folders /var/cache
		/var/lib/apt/lists /var/lock /var/run /run/user /run/lock /Library/Caches C:/Windows/Temp /dev /proc /sys`
	scratchVariables = `TMPDIR TMP TEMP XDG_CACHE_HOME XDG_RUNTIME_DIR RUNNER_TEMP GOCACHE`
)
