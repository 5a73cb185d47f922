# For https://pre-commit.com, in a project whose groundrules.toml names its rules. See docs/installing.md.
- id: groundrules-fmt
  name: groundrules fmt
  entry: groundrules fmt
  language: system
  files: \.dl$
- id: groundrules-check
  name: groundrules check
  entry: groundrules check --deny-warnings
  language: system
  # A deleted table is not among a commit's files.
  always_run: true
  pass_filenames: false
- id: groundrules-test
  name: groundrules test
  entry: groundrules test .
  language: system
  always_run: true
  pass_filenames: false
