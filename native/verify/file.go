package verify

import (
	"errors"
	"os"

	"ambit/core/health"
	"ambit/core/probe"
)

// tryWritingFile checks that a temporary file can be written and read back.
func tryWritingFile() probe.Observation {
	if err := writeAndReadBack(); err != nil {
		return probe.Observation{Cause: health.Exited, Error: err.Error()}
	}
	return probe.Observation{}
}

func writeAndReadBack() error {
	const text = "ambit\n"
	file, err := os.CreateTemp("", "ambit-check-")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, writeErr := file.WriteString(text)
	closeErr := file.Close()
	if err := errors.Join(writeErr, closeErr); err != nil {
		return err
	}
	data, err := os.ReadFile(file.Name())
	if err != nil || string(data) != text {
		return errors.New("a file did not read back as it was written")
	}
	return nil
}
