"""`python -m arena` is the `arena` command."""

from ._command import main

main()
