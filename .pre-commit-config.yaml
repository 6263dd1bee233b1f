# The hooks run the tools in .venv, so that their versions are those of constraints.txt and CI.
repos:
  - repo: local
    hooks:
      - id: setup
        name: set up .venv
        entry: scripts/setup dev
        language: system
        pass_filenames: false
        types: [python]
      - id: ruff-check
        name: ruff check
        entry: .venv/bin/ruff check --fix
        language: system
        types: [python]
      - id: ruff-format
        name: ruff format
        entry: .venv/bin/ruff format
        language: system
        types: [python]
      - id: mypy
        name: mypy
        entry: .venv/bin/mypy
        language: system
        pass_filenames: false
        files: ^entcoref/.*\.py$
