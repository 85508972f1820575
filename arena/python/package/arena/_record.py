"""Views and moves as Python sees them."""

from __future__ import annotations

import json
from typing import Any, Dict


class Record(Dict[str, Any]):
    """A dict whose fields are also attributes."""

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(f"there is no `{name}`, only {', '.join(self)}") from None


decode = json.JSONDecoder(object_hook=Record).decode
