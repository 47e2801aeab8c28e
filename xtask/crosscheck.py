"""crosscheck.py KENNEL MMDC: gives kennel's exports to Graphviz, Mermaid and Storm. Run it as `cargo xtask crosscheck`."""

import json
import random
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

import stormpy
from stormpy.environments import EquationSolverType

KENNEL, MMDC = sys.argv[1], shlex.split(sys.argv[2])
ODD_NAMES = Path("fixtures/ok/b_odd_names")
MIX = "PAT=3,HIT=1,BALL=2,BALL_LOST=1,SIT=1,STD=1"
TOLERANCE = 1e-6


def run(*command, stdin=None):
    done = subprocess.run(list(map(str, command)), input=stdin, capture_output=True, encoding="utf-8")
    if done.returncode:
        sys.exit(f"{command} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def kennel_json(*arguments):
    return json.loads(run(KENNEL, *arguments, "--format", "json"))


def check_pictures(dump, scratch):
    """Each tool must accept the export, and show every action's name as it is written."""
    (scratch / "graph.mmd").write_text(run(KENNEL, "export", dump, "--to", "mermaid"), encoding="utf-8")
    run(*MMDC, "-i", scratch / "graph.mmd", "-o", scratch / "graph.svg")
    pictures = {
        "Graphviz": run("dot", "-Tsvg", stdin=run(KENNEL, "export", dump, "--to", "dot")),
        "Mermaid": (scratch / "graph.svg").read_text(encoding="utf-8"),
        "kennel": run(KENNEL, "export", dump, "--to", "svg"),
    }
    states = kennel_json("table", dump)["states"]
    actions = {arc["action"] for state in states for pattern in state["patterns"] for arc in pattern["arcs"]} - {None}
    for tool, picture in pictures.items():
        shown = "".join(ElementTree.fromstring(picture).itertext())
        if lost := [action for action in actions if action not in shown]:
            sys.exit(f"{tool} does not show {lost} of {dump}")
    print(f"{dump}: Graphviz, Mermaid and the SVG show all {len(actions)} actions")


def random_dump(seed, size):
    """With dead ends, several closed classes, level guards and odd totals."""
    dice, lines = random.Random(seed), []
    for state in range(size):
        lines.append(f"State {state}:")
        # Under odd seeds, the last third of the states never leads back.
        first = size * 2 // 3 if seed % 2 and state >= size * 2 // 3 else 0
        targets = range(first, size + seed % 3)
        for condition in dice.sample(["PAT and BALL", "TOUCH and not SIT", "HIT", "BALL", "PAT"], dice.randint(2, 4)):
            lines.append(f"if {condition} then")
            for _ in range(dice.randint(1, 3)):
                lines.append(f"[{dice.randint(0, 70)}%] play A{dice.randrange(3)}; goto {dice.choice(targets)}")
    return "\n".join(lines)


def check_odds(dump, goal, scratch):
    """Returns how far each of kennel's figures is from Storm's."""
    text = run(KENNEL, "export", dump, "--to", "prism", "--mix", MIX)
    (scratch / "model.prism").write_text(text, encoding="utf-8")
    odds = kennel_json("odds", dump, "--mix", MIX, "--reach", goal, "--within", 10)
    claims = {f"P=? [F s={goal}]": odds["reach_ever"], f"P=? [F<=10 s={goal}]": odds["reach"]}
    claims[f'R{{"steps"}}=? [F s={goal}]'] = odds["expected_steps"] if odds["certain"] else float("inf")
    claims |= {f"LRA=? [s={state}]": share for state, share in list(odds["long_run"].items())[:5]}
    for line in text.splitlines():
        if line.startswith('rewards "play_'):
            reward, action = line.removeprefix("rewards ").split(" // ", 1)
            claims[f"R{{{reward}}}=? [LRA]"] = odds["long_run_actions"].get(action, 0)

    program = stormpy.parse_prism_program(str(scratch / "model.prism"))
    properties = stormpy.parse_properties(";".join(claims), program)
    model = stormpy.build_model(program, properties)
    errors = []
    for (formula, ours), query in zip(claims.items(), properties, strict=True):
        result = stormpy.model_checking(model, query, environment=direct_solver())
        theirs = float(result[model.initial_states[0]])
        errors.append(0 if ours == theirs else abs(ours - theirs))
        if not errors[-1] <= TOLERANCE:
            sys.exit(f"{dump.name}: {formula} is {ours} here and {theirs} in Storm")
    return errors


def direct_solver():
    """Storm's default iteration stops at about the tolerance that is being checked."""
    environment = stormpy.Environment()
    environment.solver().force_exact = True
    environment.solver().set_linear_equation_solver_type(EquationSolverType.EIGEN)
    return environment


def main(scratch):
    errors = check_odds(ODD_NAMES, 1, scratch)
    for seed, size in enumerate([5, 12, 40, 300] * 3 + [300, 300, 1000]):
        dump = scratch / f"b_random_{seed}"
        dump.write_text(random_dump(seed, size))
        errors += check_odds(dump, size // 2, scratch)
    print(f"Storm agrees on {len(errors)} figures; the largest difference is {max(errors):.1e}")
    for dump in [ODD_NAMES, Path("fixtures/ok/b_spellings"), Path("fixtures/ok/b_published")]:
        check_pictures(dump, scratch)


with tempfile.TemporaryDirectory() as folder:
    main(Path(folder))
