import copy
import pickle
import shutil
import signal
import subprocess
import sys
import threading
import warnings
from collections.abc import Callable
from datetime import timedelta
from pathlib import Path

import numpy
import pandas  # type: ignore[import-untyped]
import pytest

from kennel_dog import Behavior, Dog, KennelError, KennelWarning, Pack, Step, replay

Command = Callable[..., list[Step]]

EXAMPLES = Path(__file__).parents[1] / "examples"
ARM = EXAMPLES / "arm"
ARM_FILES = {path.name: path.read_text() for path in ARM.iterdir()}
TRICK = "if SCMD_GO then\n [50%] play BOW; goto 0\n [50%] play SPIN; goto 0\nif DONE then goto 0"


def play(dog: Dog) -> list[Step]:
    """A session with everything that a host can do."""
    steps = dog.advance(600) + dog.send("BALL", size=320, x=0.25) + dog.advance(3) + dog.finish()
    for cue in ["SCMD_TRICK", "SCMD_GO", "REACH"]:
        steps += dog.send(cue) + dog.advance("2.5s") + dog.send("TOUCH", ms=900)
    return steps + dog.advance(timedelta(minutes=1)) + dog.send("SCMD_DOWN") + dog.advance(4)


def test_the_command_gives_the_same_steps_across_a_save(command: Command) -> None:
    dog = Dog(personality="adult-2", seed=9, record=True)
    steps = dog.set("joy", 80) + play(dog)
    assert {"action_begin", "learn", "mood", "transition"} <= {step["type"] for step in steps}
    assert "\n600 BALL size=320 x=0.25\n603 [finish]\n" in dog.log()
    Path("first.log").write_text(dog.log())
    Path("rex.dog").write_text(Dog(personality="adult-2", seed=9).save())
    assert command("replay", "first.log", "--dog", "rex.dog", "--save") == steps
    assert Dog.load(Path("rex.dog").read_text()).weights() == dog.weights()

    dog = Dog.load(Path("rex.dog").read_text(), after="8h", record=True)
    steps = play(dog)
    Path("second.log").write_text(dog.log())
    assert command("replay", "second.log", "--dog", "rex.dog", "--after", "8h") == steps


def test_saving_and_loading_changes_no_step() -> None:
    kept, reloaded = (
        Dog(personality="adult-2", settings={"timers.timeout_ticks": 7}) for _ in "ab"
    )
    for _ in range(100):
        start, reloaded = kept.tick, Dog.load(reloaded.save())
        steps = [{**step, "tick": start + step["tick"]} for step in reloaded.advance("470ms")]
        assert steps == kept.advance("470ms")
    assert reloaded.save() == kept.save()


@pytest.mark.parametrize(
    "make",
    [
        lambda: Dog(personality="adult-2", settings={"joy": 99}, record=True),
        lambda: Dog(behavior=Behavior(TRICK), seed=2**64 - 1, record=True),
        lambda: Dog(Pack.from_files(ARM_FILES), record=True),
        lambda: Dog(Pack.from_files({f"../a/{k}": v for k, v in ARM_FILES.items()}), record=True),
        lambda: Dog.load(Dog(ARM).save(), after=timedelta(hours=1), record=True),
        lambda: Dog(steps=["action_begin"], learning=False, record=True),
    ],
)
def test_a_copy_and_a_pickle_go_on_exactly(make: Callable[[], Dog]) -> None:
    dog = make()
    for _ in range(3):
        twins = [dog.copy(), copy.deepcopy(dog), pickle.loads(pickle.dumps(dog))]
        for twin in twins:
            assert (twin.state(), twin.weights()) == (dog.state(), dog.weights())
        steps = dog.finish() + play(dog) + dog.send("SCMD_GO") + dog.advance("150ms")
        for twin in twins:
            assert (
                twin.finish() + play(twin) + twin.send("SCMD_GO") + twin.advance("150ms") == steps
            )
            assert twin.log() == dog.log()


def test_a_pack_outlives_its_folder_and_a_saved_dog_finds_it(tmp_path: Path) -> None:
    folder = shutil.copytree(ARM, tmp_path / "arm")
    pack = Pack(folder)
    assert (pack.name, list(pack.models.values())) == ("arm", [["arm"]])
    saved = Dog(pack).save()
    assert Dog.load(saved).send("REACH") == Dog(pack).send("REACH")
    shutil.rmtree(folder)
    with pytest.raises(KennelError, match="no longer in"):
        Dog.load(saved)
    quick = Dog(pickle.loads(pickle.dumps(pack)), settings={"actions.GRAB.host_timeout": 7}, seed=0)
    assert quick.send("REACH")[0]["ticks"] == 7
    with pytest.raises(KennelError, match="made in memory"):
        Dog.load(Dog(Pack.from_files(ARM_FILES)).save())


def test_a_bare_file_shows_its_action_and_learns() -> None:
    dog = Dog(behavior=Behavior(TRICK, name="b_trick"))
    dog.advance(5)
    assert (dog.action, dog.next_deadline, dog.posture) == (None, 6, "STD")
    dog.send("SCMD_GO")
    dog.advance(8)
    begun = {"action": "BOW", "file": "b_trick", "has_begun": True}
    assert dog.action == {**begun, "ticks_left": 12, "id": None}
    assert [(it["tick"], it.get("event")) for it in dog.finish()] == [(13, None), (13, "DONE")]
    dog.send("PAT")
    assert [(it["action"], it["weight"]) for it in dog.weights()] == [("BOW", 55), ("SPIN", 45)]
    dog.set("fear", 30)
    assert dog.state()["gauges"]["fear"] == 30


def test_frames_add_up_to_ticks() -> None:
    dog = Dog()
    for _ in range(625):
        dog.advance(timedelta(milliseconds=16))
    assert dog.tick == 100


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda dog: dog.advance(-1), "negative"),
        (lambda dog: dog.advance(0.5), "ticks or seconds"),
        (lambda dog: dog.advance(float("nan")), "ticks or seconds"),
        (lambda dog: dog.advance(10**30), "limit of a year"),
        (lambda dog: dog.advance("300d"), "limit of 1000000 steps"),
        (lambda dog: dog.advance("soon"), "no time"),
        (lambda dog: dog.advance(timedelta(seconds=-1)), "negative"),
        (lambda dog: dog.advance(True), "no length of time"),
        (lambda dog: dog.advance(numpy.timedelta64(5)), "no length of time"),
        (lambda dog: dog.advance(numpy.timedelta64(1, "M")), "no length of time"),
        (lambda dog: dog.advance(numpy.timedelta64("NaT", "s")), "no length of time"),
        (lambda dog: dog.advance(numpy.datetime64(5, "ns")), "no length of time"),
        (lambda dog: dog.advance(pandas.NaT), "no length of time"),
        (lambda dog: dog.send("TOUCH", ms=numpy.timedelta64(5, "ns")), "`ms` is not a finite"),
        (lambda dog: dog.send_all(["PAT", 5, ("BALL", {"a b": 1})]), "item 2"),
        (lambda dog: dog.send_all("PAT"), "takes a list"),
        (lambda _: Dog(steps=["transitions"]), "did you mean `transition`"),
        (lambda dog: dog.send(""), "missing"),
        (lambda dog: dog.send("PAT\n5 HIT"), "not an event"),
        (lambda dog: dog.send("BALL", size="big"), "`size` is not a finite number"),
        (lambda dog: dog.send("BALL", **{"a=1 b": 2}), "not the name of a field"),
        (lambda dog: dog.set("joyy", 1), "did you mean"),
        (lambda dog: dog.set("joy", 101), "0 to 100"),
        (lambda dog: dog.set("state", "b_mode:999"), "no state 999"),
        (lambda dog: dog.replay("no-such.log"), "cannot read"),
        (lambda dog: dog.log(), "not being recorded"),
        (lambda _: Dog(personality="adult2"), "no personality `adult2`"),
        (lambda _: Dog(seed=-1), "`seed` is -1"),
        (lambda _: Dog(settings={"timers.timeout": 1}), "timeout"),
        (lambda _: Dog.load("format = 1"), "no dog file"),
        (lambda _: Dog(behavior=Behavior(TRICK)).save(), "cannot be saved"),
    ],
)
def test_bad_input_raises_and_the_dog_goes_on(call: Callable[[Dog], object], message: str) -> None:
    dog = Dog(personality="adult-2")
    with pytest.raises(KennelError, match=message):
        call(dog)
    assert dog.advance(100) == Dog(personality="adult-2").advance(100)


def test_an_error_has_its_place() -> None:
    with pytest.raises(KennelError) as caught:
        Behavior("State 0:\n  if PAT then goto\n", name="b_bad")
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.file, error.line) == ("b_bad", 2)
    assert "if PAT then goto" in str(error)


def test_a_map_and_a_layout_may_be_files() -> None:
    Path("day.csv").write_text("Zeit,Was\n2,Kopf\n")
    Path("my.layout").write_text("time-column Zeit\ntime-unit s\n")
    Path("my.map").write_text("Kopf=PAT\n")
    flags = {"layout": Path("my.layout"), "map": "my.map", "event_column": 2}
    steps = replay("day.csv", personality="adult-2", flags=flags)
    Path("day.log").write_text("20 PAT\n")
    assert steps == replay("day.log", personality="adult-2")


def test_a_log_becomes_a_data_frame(command: Command) -> None:
    Path("day.csv").write_text("time,event\n2000,SCMD_TRICK\n1000,BALL\n5000,PATT\n")
    with pytest.warns(KennelWarning, match="PATT"):
        steps = replay(
            "day.csv", personality="adult-2", until="1m", flags={"time_unit": "ms", "sort": True}
        )
    flags = ["--personality", "adult-2", "--until", "1m", "--time-unit", "ms", "--sort"]
    assert steps == command("replay", "day.csv", *flags)
    frame = pandas.DataFrame(steps)
    assert set(frame[frame.event == "BALL"].tick) == {10}


@pytest.mark.skipif(sys.platform == "win32", reason="needs a named pipe")
def test_other_threads_run_during_a_replay(tmp_path: Path) -> None:
    pipe = tmp_path / "pipe"
    subprocess.run(["mkfifo", pipe], check=True)
    # The replay waits for the log, which only another Python thread can write.
    threading.Timer(0.2, pipe.write_text, ["5 SCMD_GO\n"]).start()
    assert replay(pipe, behavior=Behavior(TRICK))[-1]["tick"] == 5


def test_other_threads_run_during_a_skip() -> None:
    dog = Dog(behavior=Behavior("if PAT then play A; goto 0\nif DONE then play A; goto 0"))
    dog.send("PAT")
    # With the interpreter held, the timer could not fire until the year was over.
    threading.Timer(0.05, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        dog.skip("365d")
    assert dog.tick == 0


def test_a_dog_keeps_pace_with_the_steps_of_its_replay(tmp_path: Path) -> None:
    log = tmp_path / "pats.log"
    log.write_text("".join(f"{tick} PAT\n" for tick in range(0, 3000, 70)))
    dog, steps = Dog(personality="adult-2"), []
    for step in dog.iter_replay(log):
        assert dog.tick == step["tick"]
        steps.append(step)
    assert steps == replay(log, personality="adult-2")


def test_a_dog_that_was_off_shows_its_state_after_that_time() -> None:
    dog = Dog.load(Dog(personality="adult-2", settings={"joy": 99}).save(), after="8h")
    seen = (dog.state(), dog.posture, dog.action)
    assert dog.advance(0)
    assert seen == (dog.state(), dog.posture, dog.action)


def test_the_robot_ends_its_own_motions_and_replays(command: Command) -> None:
    printed = subprocess.check_output([sys.executable, EXAMPLES / "robot.py"], text=True)
    steps = command("replay", "robot.log", "--pack", EXAMPLES / "rover")
    ends = [step for step in steps if step["type"] == "action_end"]
    assert [f"{end['tick']:4} {end['ending']} {end['action']}" for end in ends] == [
        line for line in printed.splitlines() if "start" not in line
    ]
    assert {end["ending"] for end in ends} == {"finished", "cut", "failed"}
    assert {end["action"] for end in ends} == {"WALK", "BACK", "TURN", "GET_UP"}


@pytest.mark.parametrize(
    "frame",
    [
        numpy.timedelta64(16_000_000, "ns"),
        numpy.timedelta64(8, "2ms"),
        numpy.array(numpy.timedelta64(16, "ms")),
        pandas.Timedelta(milliseconds=16),
        "1.6e-02s",
    ],
)
def test_any_duration_is_a_time(frame: str) -> None:
    dog = Dog(behavior=Behavior(TRICK))
    for _ in range(625):
        dog.advance(frame)
    assert dog.tick == 100


def test_numpy_numbers_and_booleans_are_plain_ones() -> None:
    dog = Dog(seed=numpy.uint64(9), record=numpy.True_, settings={"joy": numpy.float32(80)})
    assert dog.state()["gauges"]["joy"] == 80
    dog.advance(numpy.int8(3))
    dog.send("BALL", size=numpy.int64(3), x=numpy.float32(0.1), near=numpy.True_)
    dog.set("joy", numpy.float64(20))
    assert "\n3 BALL size=3 x=0.1 near=1\n3 [set joy=20]\n" in dog.log()


def test_a_host_can_choose_steps_send_many_and_skip() -> None:
    one, many = Dog(seed=3, record=True), Dog(seed=3, record=True, steps=["learn", "transition"])
    steps = one.advance(600) + one.send("BALL", size=320) + one.advance("2.5s") + one.send("PAT")
    wanted = [step for step in steps if step["type"] in ("learn", "transition")]
    assert 0 < len(wanted) < len(steps)
    assert many.send_all([600, ("BALL", {"size": 320}), timedelta(seconds=2.5), "PAT"]) == wanted
    one.advance("2h")
    many.skip("2h")
    assert (many.save(), many.log()) == (one.save(), one.log())


def test_a_slip_gets_one_warning_at_its_line() -> None:
    dog = Dog(ARM)
    with pytest.warns(KennelWarning) as caught:
        dog.send_all(["REACHH", ("REACH", {"x": 1, "y": 2})] * 2)
    assert [warning.filename for warning in caught] == [__file__] * 2
    assert str(caught[0].message).startswith("unknown event `REACHH`")
    assert "did you mean REACH?" in str(caught[0].message)
    assert "REACH has no field `y`" in str(caught[1].message)
    before = dog.state()
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        dog.send("REACHH")
        with pytest.raises(KennelWarning):
            dog.send("SONNAR")
    assert dog.state()["events"] == before["events"] + 1


def test_a_replay_streams_up_to_a_bad_line(command: Command) -> None:
    lines = "".join(f"{tick} SCMD_GO\n" for tick in range(0, 90_000, 30))
    Path("long.log").write_text(lines)
    Path("b_trick").write_text(TRICK)
    dog = Dog(behavior="b_trick")
    stream = dog.iter_replay("long.log")
    first = next(stream)
    assert dog.tick < 45_000
    expected = command("replay", "long.log", "--behavior", "b_trick")
    assert [first, *stream] == expected

    Path("bad.log").write_text(lines + "90000 BALL size=big\n")
    dog, steps = Dog(behavior="b_trick"), []
    with pytest.raises(KennelError, match="big"):
        dog.replay("bad.log")
    assert dog.tick == 0
    with pytest.raises(KennelError, match="big"):
        steps.extend(dog.iter_replay("bad.log"))
    assert steps
    assert steps == expected[: len(steps)]


@pytest.mark.skipif(sys.platform == "win32", reason="needs a timer's signal")
@pytest.mark.parametrize("call", ["skip", "replay"])
def test_ctrl_c_undoes_a_long_call(call: str, tmp_path: Path) -> None:
    (tmp_path / "short.log").write_text("0 PAT\n")
    dog = Dog(
        behavior=Behavior("if PAT then play A; goto 0\nif DONE then play A; goto 0"), steps=[]
    )
    dog.send("PAT")
    usual = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.02)
    with pytest.raises(KeyboardInterrupt):
        dog.skip("365d") if call == "skip" else dog.replay(tmp_path / "short.log", until="365d")
    signal.signal(signal.SIGVTALRM, usual)
    assert dog.tick == 0


class Named(Dog):
    __slots__ = ("__dict__", "name")


def test_a_copy_of_a_subclass_has_its_attributes() -> None:
    dog = Named(ARM)
    dog.name, dog.toys = "Rex", ["ball"]
    for twin in [dog.copy(), copy.copy(dog), copy.deepcopy(dog), pickle.loads(pickle.dumps(dog))]:
        twin.advance(5)
        assert (type(twin), twin.name, twin.toys, dog.tick) == (Named, "Rex", ["ball"], 0)
    assert copy.deepcopy(dog).toys is not dog.toys
    assert dog.posture is None


def test_an_action_comes_with_its_data_and_ends_by_its_id() -> None:
    dog = Dog(EXAMPLES / "rover", steps=["action_begin", "action_end"])
    begin = dog.send("SONAR", cm=9.5)[0]
    assert (begin["data"], dog.state()["values"]["dist"]) == ({"cm_per_tick": -2}, 9.5)
    assert dog.finish(begin["id"] + 1) == []
    assert dog.finish(begin["id"], failed=True)[0]["ending"] == "failed"


@pytest.mark.parametrize(
    ("misuse", "why"),
    [
        (lambda dog: dog.advance(2.0), "ticks or seconds"),
        (lambda dog: dog.advance(-0.5), "negative"),
        (lambda dog: dog.finish(True), "not the id"),
        (lambda dog: dog.send_all({"REACH": {"x": 1}}), "takes a list"),
        (lambda dog: dog.send_all(b"PAT"), "takes a list"),
        (lambda dog: dog.replay(pandas.DataFrame({"tick": [1]})), "by its path"),
    ],
)
def test_what_could_be_misread_is_refused(misuse, why: str) -> None:
    with pytest.raises(KennelError, match=why):
        misuse(Dog(ARM))


def test_a_dog_that_was_moved_does_not_go_on_replaying(tmp_path: Path) -> None:
    (tmp_path / "short.log").write_text("10 REACH\n")
    dog = Dog(ARM)
    stream = dog.iter_replay(tmp_path / "short.log")
    dog.advance(30)
    with pytest.raises(KennelError, match="moved"):
        next(stream)


def test_an_end_on_the_clock_is_a_time_of_day() -> None:
    Path("day.log").write_text("14:00:00 PAT\n14:00:09 HIT\n")
    assert replay("day.log", until="14:00:05") == replay("day.log", until=50)
