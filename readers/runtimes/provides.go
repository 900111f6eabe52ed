package runtimes

import "ambit/core/node"

func shellAndEditor() []node.ID { return []node.ID{node.ShellExecution, node.FileEditing} }

func shellEditorAndLanguageServer() []node.ID { return append(shellAndEditor(), node.CodeIntelligence) }
