"""The MNL bandit: markets, the best assortment, and policies that learn it."""

import lazy_loader

# The public names are listed in __init__.pyi. Each is imported on first use, as numba is slow.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
