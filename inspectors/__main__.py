"""`python -m inspectors` is the `servescope` command."""

import sys

from inspectors.cli import main

sys.exit(main())
