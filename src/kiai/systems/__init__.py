"""The one list of systems. Nothing else outside a system's own package names it."""

from kiai.contract.system import AnySystem
from kiai.names import Lookup
from kiai.systems.combo.system import Combo
from kiai.systems.fireball.system import Fireball
from kiai.systems.zt.system import ZT

_ALL: tuple[AnySystem, ...] = (ZT(), Combo(), Fireball())

SYSTEMS = Lookup("system", {system.id: system for system in _ALL})
