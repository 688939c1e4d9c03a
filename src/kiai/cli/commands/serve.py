"""`kiai serve`."""

from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from kiai.cli.options import option
from kiai.errors import Refused


def serve(
    port: Annotated[int, option("N", "0 takes any.", min=0, max=65_535)] = 8642,
    data: Annotated[str | None, option("DIR", "Where fights and links are kept.")] = None,
    lan: Annotated[bool, typer.Option("--lan", help="Let phones on this network in.")] = False,
    share: Annotated[
        bool, typer.Option("--share", help="Let players in from anywhere, through cloudflared.")
    ] = False,
    public_url: Annotated[str | None, option("URL", "Where your own proxy shows Kiai.")] = None,
    public_port: Annotated[
        int | None, option("N", "For that proxy. Usually --port + 1.", min=0, max=65_535)
    ] = None,
    gm_anywhere: Annotated[
        bool, typer.Option("--gm-anywhere", help="Let the GM's link work from anywhere too.")
    ] = False,
    discord: Annotated[bool, typer.Option("--discord", help="Run the Discord bot too.")] = False,
    discord_gm: Annotated[
        list[str] | None, option("ID", "A Discord user who may be a GM. Give it once for each.")
    ] = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the link.")] = False,
) -> None:
    """Open the table in a browser, and print the GM's link.

    Example: kiai serve --lan
    """
    from kiai.library.folders import data_folder
    from kiai.web.entrances import PublicAddress
    from kiai.web.internet import Sharing
    from kiai.web.server import Beside, run

    if share and public_url is not None:
        raise Refused("--share makes an address of its own. Give it or --public-url, not both.")
    address = None if public_url is None else PublicAddress.read(public_url)
    if public_port is None:
        public_port = port % 65_535 + 1 if port and address else 0
    if public_port == port != 0:
        raise Refused("--public-port must differ from --port, which is for this computer alone.")
    sharing = Sharing(address, public_port, gm_anywhere)
    folder = Path(data) if data else data_folder()
    if discord_gm and not discord:
        raise Refused("--discord-gm is for the Discord bot. Give --discord too.")
    beside: Beside = nullcontext
    if discord:
        from kiai.discord.settings import BotSettings

        settings = BotSettings.read(folder, discord_gm or [])  # which says if the extra is missing
        from kiai.discord.bot import running

        beside = partial(running, settings)
    run(folder, port, sharing, lan=lan, share=share, browser=not no_browser, beside=beside)
