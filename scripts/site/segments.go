package main

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"
)

// This file joins the data segments of a wasm module. Go's linker starts a new segment after each run of zeros, up
// to 100,000 of them. Their addresses compress far worse than the zeros do, and take a twentieth of the download.

// The parts of the binary format that are used here.
const (
	wasmHeaderSize   = 8
	dataSection      = 11
	dataCountSection = 12
	i32Const         = 0x41
	endOpcode        = 0x0b
)

var errUnknownLayout = errors.New("the wasm is not laid out as Go's linker is known to do it")

// joinDataSegments returns a module that starts with the same memory, from one segment.
func joinDataSegments(module []byte) ([]byte, error) {
	joined := slices.Clone(module[:wasmHeaderSize])
	rest := bytes.NewBuffer(module[wasmHeaderSize:])
	for rest.Len() > 0 {
		id := rest.Next(1)[0]
		content, err := readSized(rest)
		if err == nil && id == dataSection {
			content, err = asOneSegment(content)
		}
		if err != nil || id == dataCountSection {
			return nil, errors.Join(errUnknownLayout, err)
		}
		joined = appendSized(append(joined, id), content)
	}
	return joined, nil
}

// asOneSegment returns a data section with one segment at address 0 in place of all that it has.
func asOneSegment(section []byte) ([]byte, error) {
	rest := bytes.NewBuffer(section)
	count, err := binary.ReadUvarint(rest)
	if err != nil {
		return nil, err
	}
	var memory []byte
	for range count {
		if !bytes.Equal(rest.Next(2), []byte{0, i32Const}) {
			return nil, errors.New("a segment is not at a fixed address")
		}
		// An address is signed, but never negative, and so reads the same as unsigned.
		address, err := binary.ReadUvarint(rest)
		if err != nil || !bytes.Equal(rest.Next(1), []byte{endOpcode}) {
			return nil, errors.New("the address of a segment is not a constant")
		}
		data, err := readSized(rest)
		if err != nil {
			return nil, err
		}
		missing := max(0, int(address)+len(data)-len(memory))
		memory = append(memory, make([]byte, missing)...)
		copy(memory[address:], data)
	}
	return appendSized([]byte{1, 0, i32Const, 0, endOpcode}, memory), nil
}

// readSized reads a length, and then that many bytes.
func readSized(from *bytes.Buffer) ([]byte, error) {
	size, err := binary.ReadUvarint(from)
	if err != nil || size > uint64(from.Len()) {
		return nil, errors.New("it ends too early")
	}
	return from.Next(int(size)), nil
}

func appendSized(to, data []byte) []byte {
	return append(binary.AppendUvarint(to, uint64(len(data))), data...)
}
