"""Messages and modals as discord.py takes them, and what Discord must allow the bot."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import aiohttp
import discord
from discord import ui

from kiai.discord.messages import Dropdown, Message, Modal, Row, cut
from kiai.names import listed, printable
from kiai.table.output.exports import in_messages

FAILURES = (discord.DiscordException, aiohttp.ClientError, OSError)
"""All that Discord, or the way to it, can go wrong with."""
PERMISSIONS = {
    "view_channel": "View Channel",
    "send_messages": "Send Messages",
    "send_messages_in_threads": "Send Messages in Threads",
    "embed_links": "Embed Links",
    "attach_files": "Attach Files",
    "read_message_history": "Read Message History",
}
_ORANGE = 0xF47B20
_IN_AN_EMBED, _MOST_EMBEDS = 4_000, 5
_LONGEST_TEXT = 4_000


def pinging(users: Iterable[int] = ()) -> discord.AllowedMentions:
    """Every message and every edit says this, since Discord would otherwise ping everyone."""
    chosen = [discord.Object(each) for each in users]
    return discord.AllowedMentions(everyone=False, users=chosen, roles=False, replied_user=False)


def is_chat(message: discord.Message) -> bool:
    """A bot's message counts only if someone asked for it, or two bots could vie to be last."""
    is_asked_for = not message.author.bot or bool(message.interaction_metadata)
    return is_asked_for and not message.flags.ephemeral


def cause_of(error: Exception) -> str:
    if isinstance(error, discord.HTTPException):
        return f"Discord said: {printable(error.text[:200])} ({error.code or error.status})"
    return "Discord cannot be reached."


def why_not_allowed(granted: discord.Permissions, *, in_a_thread: bool) -> str:
    needless = "send_messages" if in_a_thread else "send_messages_in_threads"
    needed = (flag for flag in PERMISSIONS if flag != needless)
    lacking = [PERMISSIONS[flag] for flag in needed if not getattr(granted, flag)]
    if not lacking:
        return ""
    return (
        f"Kiai cannot tell the story here without {listed(lacking)}. Someone who manages this "
        "server can allow that under Edit Channel, then Permissions."
    )


def pages_of(message: Message, link: str) -> list[dict[str, Any]]:
    """The arguments that send it. If it takes several messages, the last has the buttons."""
    pages = list(in_messages(_short_enough(message.lines), _IN_AN_EMBED))
    if len(pages) > _MOST_EMBEDS:
        pages[_MOST_EMBEDS - 2 : -1] = ["There is more than fits here. The web table has it all."]
    embeds = [discord.Embed(description=each, color=_ORANGE) for each in pages]
    views = [*(_view_of((), link) for _ in pages[1:]), _view_of(message.rows, link)]
    return [{"embed": embed, "view": view} for embed, view in zip(embeds, views, strict=True)]


def _short_enough(lines: Sequence[str]) -> Iterator[str]:
    half = _IN_AN_EMBED // 2  # a character may count double
    for line in "\n".join(lines).split("\n"):
        yield from (line[start : start + half] for start in range(0, len(line) + 1, half))


def _view_of(rows: Sequence[Row], link: str) -> ui.View:
    """It is stopped, so that discord.py keeps nothing: presses are read from their ids."""
    view = ui.View(timeout=None)
    for number, row in enumerate(rows):
        if isinstance(row, Dropdown):
            menu = ui.Select[ui.View](
                custom_id=str(number), placeholder=cut(row.label, 150), row=number
            )
            for label, press, _, about in row.entries:
                description = cut(about, 100) or None
                menu.add_option(
                    label=cut(label, 100), value=press.packed(link), description=description
                )
            view.add_item(menu)
        else:
            for label, press, tone, _ in row:
                style, id = discord.ButtonStyle[tone], press.packed(link)
                view.add_item(
                    ui.Button(label=cut(label, 80), style=style, custom_id=id, row=number)
                )
    view.stop()
    return view


def modal_of(modal: Modal, link: str) -> ui.Modal:
    drawn = ui.Modal(title=cut(modal.title, 45), custom_id=modal.press.packed(link))
    for each in modal.blanks:
        box = ui.TextInput[ui.Modal](
            custom_id=each.name,
            default=each.start or None,
            required=each.required,
            max_length=min(each.longest, _LONGEST_TEXT),
        )
        hint = cut(each.hint, 100) or None
        drawn.add_item(ui.Label(text=cut(each.label, 45), description=hint, component=box))
    drawn.stop()
    return drawn


def pressed(interaction: discord.Interaction) -> tuple[str, dict[str, str]]:
    """The id of a button, a dropdown's entry or a modal, and what was typed into that."""
    data: Any = interaction.data
    boxes = [each["component"] for each in data.get("components", ())]
    id = next(iter(data.get("values", ())), data["custom_id"])
    return id, {box["custom_id"]: box.get("value") or "" for box in boxes}
