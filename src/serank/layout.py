"""Where the compendium's own files are, in a checkout and in an installed wheel alike."""

from pathlib import Path

PACKAGE = Path(__file__).parent
_BUNDLED = PACKAGE / "compendium"

HOME = _BUNDLED if _BUNDLED.is_dir() else PACKAGE.parents[1]
NOTEBOOKS = HOME / "notebooks"
PUBLISHED = HOME / "data" / "published"
EXAMPLES = HOME / "data" / "examples"
SOURCES = HOME / "data" / "sources.csv"
