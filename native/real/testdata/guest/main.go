// Command guest tries one thing that a limit may stop. It is built for Linux and for WASI.
package main

import (
	"fmt"
	"net"
	"os"
	"time"
)

func main() {
	action := os.Args[1]
	target := os.Args[len(os.Args)-1]
	if err := try(action, target); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func try(action, target string) error {
	switch action {
	case "write":
		return os.WriteFile(target, []byte("written"), 0o600)
	case "read":
		data, err := os.ReadFile(target)
		fmt.Printf("%s", data)
		return err
	case "dial":
		_, err := net.DialTimeout("tcp", target, time.Second)
		return err
	case "spin":
		for {
			_ = time.Now()
		}
	case "grow":
		fillGigabyte()
	}
	return nil
}

// fillGigabyte writes to every page that it allocates, since an untouched page counts against no limit.
func fillGigabyte() {
	const pageSize = 4096
	var blocks [][]byte
	for range 1024 {
		block := make([]byte, 1<<20)
		for i := 0; i < len(block); i += pageSize {
			block[i] = 1
		}
		blocks = append(blocks, block)
	}
	fmt.Println(len(blocks))
}
