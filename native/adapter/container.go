package adapter

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"ambit/core/words"
)

const (
	// statusEngineFailed is the exit status of "docker run" when the engine failed, and not the step.
	statusEngineFailed = 125
	removalTimeout     = 20 * time.Second
)

// container runs each step in a new Docker or Podman container, which is removed afterwards.
type container struct {
	Bounds
	image   string
	network string
	// workdir is the host's folder that the step can read at /work, or empty.
	workdir string
	// engine is the path of docker or podman, whichever has the image. Ready sets it.
	engine string
}

func newContainer(bounds Bounds) *container {
	c := &container{
		Bounds:  bounds,
		image:   cmp.Or(bounds.Env["AMBIT_DOCKER_IMAGE"], "alpine:3"),
		network: cmp.Or(bounds.Env["AMBIT_DOCKER_NETWORK"], "none"),
	}
	folder := bounds.Env["AMBIT_DOCKER_WORKDIR"]
	if folder != "" {
		c.workdir = bounds.RealPath(folder)
	}
	return c
}

// WantsNetwork reports whether the adapter is a container with network access, which needs a grant.
func WantsNetwork(adapter Adapter) bool {
	c, ok := adapter.(*container)
	return ok && c.network == "bridge"
}

func (c *container) String() string {
	settings := []string{c.image}
	if c.network != "none" {
		settings = append(settings, "network "+c.network)
	}
	if c.workdir != "" {
		settings = append(settings, "reading "+c.workdir)
	}
	return Docker + " (" + strings.Join(settings, ", ") + ")"
}

func (c *container) Ready(ctx context.Context, _ []string) error {
	if err := c.checkSettings(); err != nil {
		return err
	}
	engine, err := c.findEngine(ctx)
	if err != nil {
		return err
	}
	// A step in the background may be reading the field.
	if c.engine != engine {
		c.engine = engine
	}
	return nil
}

func (c *container) program(argv ...string) program {
	return program{argv: argv, env: c.Env, dir: c.Dir}
}

func (c *container) checkSettings() error {
	switch {
	case c.network != "none" && c.network != "bridge":
		return fmt.Errorf("AMBIT_DOCKER_NETWORK must be none or bridge, not %q", c.network)
	case strings.HasPrefix(c.image, "-"):
		return fmt.Errorf("AMBIT_DOCKER_IMAGE is not an image name: %q", c.image)
	case strings.ContainsAny(c.workdir, ",\"\n"):
		return errors.New("AMBIT_DOCKER_WORKDIR has a comma or a quote in it, which an engine cannot mount")
	case c.workdir == "":
		return nil
	}
	if _, err := c.mountableFolder(c.workdir); err != nil {
		return fmt.Errorf("AMBIT_DOCKER_WORKDIR is not mounted: %w", err)
	}
	return nil
}

// findEngine returns the path of the first of docker and podman that already has the image.
func (c *container) findEngine(ctx context.Context) (string, error) {
	var reasons []string
	for _, name := range []string{"docker", "podman"} {
		engine, err := c.findTrustedProgram(name)
		if err != nil {
			continue
		}
		err = c.program(engine, "image", "inspect", c.image).runQuietly(ctx)
		if err == nil {
			return engine, nil
		}
		reasons = append(reasons, fmt.Sprintf("%s says %q", name, err))
	}
	if len(reasons) == 0 {
		return "", errors.New("neither docker nor podman is installed")
	}
	return "", fmt.Errorf("no engine has the image %s, and Ambit never pulls one: %s",
		c.image, words.List(reasons, "and"))
}

func (c *container) Run(ctx context.Context, argv []string, stdout, stderr io.Writer) (int, error) {
	name := "ambit-" + strings.ToLower(rand.Text())
	status, err := c.program(c.runCommand(name, argv)...).run(ctx, stdout, stderr)
	if err != nil || status == statusEngineFailed {
		// Ending the engine's client does not stop the container that it started.
		c.remove(ctx, name)
	}
	return status, err
}

// runCommand returns the engine's command line that runs argv in a container of the given name.
func (c *container) runCommand(name string, argv []string) []string {
	command := []string{
		c.engine, "run",
		"--name", name,
		"--network", c.network,
		"--entrypoint", argv[0],
		"--rm",
		"--pull", "never",
		"--read-only",
		"--tmpfs", "/tmp",
		"--cap-drop", "ALL",
		"--security-opt", "no-new-privileges",
		"--user", "65534:65534",
		"--memory", "512m",
		"--memory-swap", "512m",
		"--cpus", "1",
		"--pids-limit", "128",
		"--ulimit", "nofile=1024:1024",
		"--ulimit", "nproc=256:256",
		"--stop-timeout", "0",
	}
	if c.workdir != "" {
		command = append(command, "--mount", "type=bind,readonly,dst=/work,src="+c.workdir, "--workdir", "/work")
	}
	command = append(command, c.image)
	return append(command, argv[1:]...)
}

// remove deletes a container, even after ctx has been cancelled.
func (c *container) remove(ctx context.Context, name string) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), removalTimeout)
	defer cancel()
	// The error is ignored because the container may never have been created.
	_ = c.program(c.engine, "rm", "--force", name).runQuietly(ctx)
}
