"""`python -m ncrt_core` is the `ncrt` command."""

from ncrt_core.cli import main

raise SystemExit(main())
