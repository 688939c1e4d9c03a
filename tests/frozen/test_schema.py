"""What a release stored is still read, with the same meaning."""

import json
import re
from pathlib import Path

import pytest

from tests.frozen.schema import breaks, describe

PINNED = sorted(Path(__file__).parent.glob("*/schema.json"))


# ZT's forms moved into effects by a migration. These keys of a sheet are now None when left out,
# which means what their 0, 1 or "action" did.
MIGRATED = re.compile(
    r"zt state\.fighters\.form has (gone|another default)"
    r"|.*\.forms\.(power_level|ki|physical|combat|hits|strain|takes) has another default"
    r"|.*\.(weapons|items|gear|wielding)\.(heals|count) has another default"
)


# `upgrading.py` and Combo's migration read these, and `test_upgrading.py` plays them.
UPGRADED = re.compile(
    r"moment\.controls\.(orders|next_orders|taking_back) has gone"
    r"|input <(answer|ask to defect|faces)>\.asked\.(time|clock) .*"
    r"|input <(order>\.line|add>\.tables|take back>\.\w+) .*"
    r"|input <set( table)?>\.(text|to) .*|\w+ state\.(over|winner) has gone|.* <shaken> has gone"
    r"|combo state\.(own_)?abilities has gone"
    r"|(combo|fireball) state\.scene has (gone|another default)"
)


@pytest.mark.parametrize("file", PINNED, ids=lambda path: path.parent.name)
def test_every_released_tag_field_default_and_bound_is_still_there(file):
    found = breaks(json.loads(file.read_text("utf-8")), describe())
    found = [each for each in found if not UPGRADED.fullmatch(each)]
    assert [each for each in found if file.parent.name != "1" or not MIGRATED.fullmatch(each)] == []


def effect(schema):
    [record] = [each for name, each in schema["records"].items() if name.endswith(".Effect")]
    return record["fields"]


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        (lambda schema: effect(schema).pop("until"), "effects.until has gone"),
        (lambda schema: effect(schema)["left"].update(default=1), "left has another default"),
        (lambda schema: effect(schema)["left"].update(ge=0), "left has a tighter bound"),
        (lambda schema: effect(schema)["left"].update({"is": "str"}), "effects.left has gone"),
        (lambda schema: effect(schema).update(why={"is": "str"}), "why is new, and has no default"),
        (lambda schema: schema["roots"]["zt step"]["any"].pop(0), "<new phase> has gone"),
        (lambda schema: schema["roots"]["combo moment"]["values"].pop(), "has lost 'round'"),
    ],
)
def test_a_break_would_be_seen(change, problem):
    changed = describe()
    change(changed)
    assert problem in "\n".join(breaks(describe(), changed))
