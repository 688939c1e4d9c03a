import argparse
import os
import platform

from bench import (
    adventures,
    bots,
    dice,
    fairness,
    isolation,
    library,
    newcomers,
    release,
    remote,
    saves,
    scenes,
    showdowns,
    simulation,
    stage,
    web,
    wide,
)

QUICK = {
    "decisions": simulation.decisions,
    "workers": simulation.workers,
    "crowd": simulation.crowd,
    "dial": fairness.dial,
    "rolls": dice.rolls,
    "odds": dice.odds,
    "start": dice.start,
    "saves": saves.saves,
    "library": library.library,
    "web": web.web,
    "stage": stage.stage,
    "throng": stage.crowded_stage,
    "isolation": isolation.isolation,
    "wire": remote.wire,
    "floods": remote.floods,
    "showdowns": showdowns.showdowns,
    "scenes": scenes.bundled,
    "scripts": scenes.cost,
    "limits": scenes.limits,
    "tactician": bots.tactician_against_random,
    "deciding": bots.deciding,
    "faster": release.showdowns,
    "unscripted": release.without_a_script,
    "starting": release.starting,
    "signatures": adventures.signatures,
}
SLOW = {
    "find": fairness.find,
    "balancing": fairness.balancing,
    "patterns": scenes.patterns,
    "newcomers": newcomers.newcomers,
    "adventures": adventures.adventures,
    "wide": wide.wide,
    "memory": simulation.memory,
    "search": bots.search_against_tactician,
    "seeds": bots.a_thousand_seeds,
}
_MET = {True: "yes", False: "**no**", None: ""}


def main() -> None:
    known = QUICK | SLOW
    parser = argparse.ArgumentParser("scripts/bench")
    parser.add_argument("names", nargs="*", help=f"of {', '.join(known)}; the last nine are slow")
    names = parser.parse_args().names or list(known)
    if unknown := set(names) - set(known):
        parser.error(f"no such benchmark: {', '.join(unknown)}")
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
    print("| Work | Measured | Target | Met |\n|---|---|---|---|")
    for name in names:
        for work, measured, target, met in known[name]():
            print(f"| {work} | {measured} | {target} | {_MET[met]} |", flush=True)


if __name__ == "__main__":
    main()
