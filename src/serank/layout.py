"""Where the compendium's own files are, in a checkout and in an installed wheel alike."""

from pathlib import Path

PACKAGE = Path(__file__).parent
_BUNDLED = PACKAGE / "compendium"

INSTALLED = _BUNDLED.is_dir()
HOME = _BUNDLED if INSTALLED else PACKAGE.parents[1]
CONFIG = HOME / "config.yml"
DOWNLOADS = Path.home() / ".cache" / "serank" if INSTALLED else HOME / "data" / "raw"
NOTEBOOKS = HOME / "notebooks"
PUBLISHED = HOME / "data" / "published"
EXAMPLES = HOME / "data" / "examples"
SOURCES = HOME / "data" / "sources.csv"
