"""The modules of packaging/, which import each other as scripts do."""

import sys
from importlib import import_module
from pathlib import Path

ROOT = Path(__file__).parents[2]
sys.path.append(str(ROOT / "packaging"))
bootstrap, check_install, contents, installers = map(
    import_module, ("bootstrap", "check_install", "contents", "installers")
)
