# Hooks for https://pre-commit.com. A problem may lie in a file that a commit does not touch, such as a
# hook whose script it deletes, so each looks at the whole repository.
- id: ambit-doctor
  name: ambit doctor
  description: Finds keys and mistakes in the repository's agent configs. pre-commit builds Ambit with Go.
  entry: ambit doctor --project --exit-code
  language: golang
  pass_filenames: false
  always_run: true
- id: ambit-doctor-installed
  name: ambit doctor
  description: Finds keys and mistakes in the repository's agent configs, with the ambit on your PATH.
  entry: ambit doctor --project --exit-code
  language: system
  pass_filenames: false
  always_run: true
