"""A type's name has one meaning: in the shared code, and in that code with any one system."""

import ast
import importlib
import pkgutil
from collections import Counter
from pathlib import Path
from typing import get_args

import pytest

import kiai
from kiai.kernel import edits
from kiai.kernel.edits.edit import Edit
from kiai.systems import SYSTEMS
from kiai.table.inputs.stored import INPUTS

ROOT = Path(kiai.__file__).parent


@pytest.mark.parametrize("system", SYSTEMS.entries)
def test_no_two_classes_share_a_name(system):
    others = [ROOT / "systems" / other for other in SYSTEMS.entries if other != system]
    files = [file for file in ROOT.rglob("*.py") if not any(map(file.is_relative_to, others))]
    statements = [each for file in files for each in ast.parse(file.read_bytes()).body]
    names = Counter(each.name for each in statements if isinstance(each, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []


def test_a_piece_is_moved_in_only_one_place():
    def moves_a_piece(file):
        nodes = ast.walk(ast.parse(file.read_bytes()))
        stored = (n for n in nodes if isinstance(n, ast.Attribute) and isinstance(n.ctx, ast.Store))
        return any(each.attr == "at" for each in stored)

    rules = [*ROOT.glob("kernel/**/*.py"), *ROOT.glob("systems/**/*.py")]
    assert [file.name for file in rules if moves_a_piece(file)] == ["board.py"]


def test_every_edit_can_be_read_back_from_a_save():
    listed = set(get_args(INPUTS))
    for module in pkgutil.iter_modules(edits.__path__):
        importlib.import_module(f"{edits.__name__}.{module.name}")
    assert set(Edit.__subclasses__()) <= listed
