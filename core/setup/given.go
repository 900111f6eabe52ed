package setup

// TickedFile is the file that a server is said to be in if the person has only ticked it in the catalog.
const TickedFile = "(ticked)"

// GivenFile says what a file that the person named or pasted was read as.
type GivenFile struct {
	Name string  `json:"name"`
	Use  FileUse `json:"use"`
	// Runtime and Basis are set for a config whose runtime is known or guessed.
	Runtime RuntimeID  `json:"runtime,omitempty"`
	Basis   OwnerBasis `json:"basis,omitempty"`
	// TakesServers is set if the runtime is known to read servers from this file.
	TakesServers bool `json:"-"`
}

// FileUse is what a given file is read as.
type FileUse string

// The uses.
const (
	AsConfig FileUse = "config"
	// AsProjectFile is for a file such as package.json, which shows the services that a project uses.
	AsProjectFile FileUse = "project"
	AsAmbitToml   FileUse = "ambit"
	// NotRead is for a file that does not parse, or is no config.
	NotRead FileUse = "unread"
)

// OwnerBasis says how Ambit knows which runtime a given file belongs to.
type OwnerBasis string

// The bases, the surest first.
const (
	OwnerStated OwnerBasis = "stated"
	// OwnerByPath is for a path or a name that only one runtime has.
	OwnerByPath OwnerBasis = "path"
	// OwnerByContent is for a key or a syntax that only one runtime has.
	OwnerByContent OwnerBasis = "content"
	// OwnerLikely is for a file that several runtimes could have, the person's own among them.
	OwnerLikely OwnerBasis = "likely"
	// OwnerGuessed is for a file that several runtimes could have, and that looks most like one's.
	OwnerGuessed OwnerBasis = "guess"
)
