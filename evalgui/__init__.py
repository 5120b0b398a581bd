"""Judge a classifier and choose its threshold.

The public names are those in `__all__`; the modules below them are not public.
"""

from typing import TYPE_CHECKING, Any

__version__ = "0.2.0"
__all__ = ["InputError", "evaluate", "show", "tally"]

if TYPE_CHECKING:
    from evalgui.api import evaluate, show, tally
    from evalgui.messages import InputError


def __getattr__(name: str) -> Any:
    # On first use, so that the application can prepare the environment before numpy loads.
    if name in __all__:
        from evalgui import api

        return getattr(api, name)
    raise AttributeError(f"module 'evalgui' has no attribute {name!r}")
