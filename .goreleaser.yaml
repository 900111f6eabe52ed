# Run by "make dist", which sets the variables and writes dist/extras first.
version: 2
project_name: ambit
dist: dist/release

builds:
  - &program
    id: ambit
    binary: ambit
    main: ./native/ambit
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X ambit/native/cli.Version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
  - <<: *program
    id: ambit-hook
    binary: ambit-hook
    main: ./native/ambit-hook

archives:
  - formats: [tar.gz]
    format_overrides:
      - { goos: windows, formats: [zip] }
    files:
      - LICENSE
      - README.md
      - { src: dist/extras/man/*, dst: man, strip_parent: true }
      - { src: dist/extras/completions/*, dst: completions, strip_parent: true }

checksum:
  name_template: checksums.txt

# GoReleaser would rather write a cask, but macOS quarantines a cask's unsigned binary.
brews:
  - description: Map of what your AI coding agents can do
    license: MIT
    homepage: "{{ .Env.AMBIT_HOMEPAGE }}"
    url_template: "{{ .Env.AMBIT_DOWNLOADS }}/{{ .ArtifactName }}"
    # No tap exists, but without a name for one no formula is written.
    repository: { name: unpublished }
    skip_upload: true
    install: |
      bin.install "ambit", "ambit-hook"
      man1.install Dir["man/*.1"]
      bash_completion.install "completions/ambit.bash" => "ambit"
      zsh_completion.install "completions/ambit.zsh" => "_ambit"
      fish_completion.install "completions/ambit.fish"
    test: |
      assert_match "capabilities reached", shell_output("#{bin}/ambit --demo")

snapshot:
  version_template: "{{ .Env.AMBIT_SNAPSHOT }}"

changelog:
  disable: true

release:
  disable: true
