"""One module a command: its docstring is the help, `add_arguments(parser)` its options and `run(options)` its work.

`run` returns the exit status. Every command is imported for `--help`, so heavy imports belong inside `run`.
"""
