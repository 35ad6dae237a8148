version: "2"
linters:
  default: standard
  enable: [errorlint, misspell, unconvert, unparam, wastedassign]
  settings:
    misspell:
      ignore-rules: [optimise, quantise]
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
