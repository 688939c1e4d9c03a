"""The one list of systems. Nothing else outside a system's own package names it."""

from kiai.kernel.system import AnySystem
from kiai.names import Lookup
from kiai.systems.zt.system import ZT

SYSTEMS: Lookup[AnySystem] = Lookup("system", {system.id: system for system in (ZT(),)})
