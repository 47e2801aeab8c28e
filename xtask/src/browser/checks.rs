//! What the pages must do. Wherever it can, `kennel replay` says what is right.

use std::fs;

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::Bench;

type Check = fn(&mut Bench) -> Result<()>;

pub(super) const ALL: [(&str, Check); 8] = [
    ("watch", watch),
    ("hour", hour),
    ("markup", markup),
    ("nothing", nothing),
    ("life", life),
    ("ers-210", ers_210),
    ("excess", excess),
    ("population", population),
];

const MARKED_STATE: &str = "Number(one('.state.current').dataset.state)";
const TICK: &str = "Number(one('#tick').textContent.split('tick ')[1].replaceAll(',', ''))";
const CHOSEN_LINE: &str = "one('.line.chosen-arc code').textContent";
/// When the dog of the README's picture is in the middle of its first game of ball.
const README_TICK: u64 = 5280;

/// Scrubs to a fraction of a run, and compares every file's state with that of a replay until then.
fn scrub(bench: &mut Bench, run: &str, to: f64) -> Result<Value> {
    bench.tab.drag("#scrub", 0.5, to)?;
    let tick = bench.tab.value(TICK)?;
    let end = bench.json(&format!("replay {run} --until {tick} --summary"))?;
    let chips = "all('#cast button:not([hidden])').map(chip => chip.textContent.split(' '))";
    let states =
        format!("Object.fromEntries({chips}.map(([file, state]) => [file, Number(state)]))");
    bench.tab.expect(&states, end["states"].clone())?;
    let file = bench.tab.value("one('#file').selectedOptions[0].text")?;
    let marked = end["states"][file.as_str().unwrap_or_default()].clone();
    bench.tab.expect(MARKED_STATE, marked.clone())?;
    Ok(json!([file, marked]))
}

/// The other checks mean nothing unless an error and a request get noticed.
fn watch(bench: &mut Bench) -> Result<()> {
    let page = bench.folder.join("faulty.html");
    fs::write(bench.folder.join("empty.css"), "")?;
    fs::write(
        &page,
        "<!doctype html><link rel=stylesheet href=empty.css><script>fault()</script>",
    )?;
    bench.tab.open(&page)?;
    let complaints = bench.tab.complaints().concat();
    ensure!(complaints.contains("empty.css") && complaints.contains("fault is not defined"));
    Ok(())
}

fn hour(bench: &mut Bench) -> Result<()> {
    let run = "@fixtures/logs/play-hour.log --personality rumble-child";
    bench.visit(&format!("report {run} -o"), |bench| {
        let marks = [0.02, 0.13, 0.35, 0.6, 0.9].map(|to| scrub(bench, run, to));
        let marks = marks.into_iter().collect::<Result<Vec<_>>>()?;
        ensure!(marks.iter().any(|mark| *mark != marks[0]), "the mark stays at {}", marks[0]);

        let tab = &mut bench.tab;
        tab.expect("[one('#omissions'), all('.gauge').length]", json!([null, 12]))?;
        tab.expect("all('.choice .curve').length > 0", true)?;
        tab.press("Home")?;
        tab.press("Shift+ArrowRight")?;
        tab.expect("one('#clock').textContent", "00:00:20.0")?;

        tab.value(&format!("location.hash = 't={README_TICK}'"))?;
        tab.wait_until(&format!("{TICK} === {README_TICK}"))?;
        bench.save_readme_picture()
    })
}

/// A bare file whose every name and comment is markup, and whose every step is certain.
fn markup(bench: &mut Bench) -> Result<()> {
    let (file, comment) = ("b_&lt;'x", "// </script><!-- <img src=x onerror=console.error(1)>");
    let action = "</script><u>{{WAG}}(<u onclick='x'>)";
    let text = format!(
        "{comment}\nState 0:\n if PAT then play {action}; goto 10\n if JAM then goto 30\n\
         State 10:\n if LOUD then\n  [70%->100%] play BARK; goto 20\n  [30%->0%] play HIDE; goto 0\n\
         State 20:\n if TIMEOVER then goto 0\nState 30:\n if DONE then goto 0\n"
    );
    fs::write(bench.folder.join(file), text)?;
    fs::write(bench.folder.join("&lt;u&gt;.log"), "1s PAT\n5s LOUD\n")?;
    let command = format!("report &lt;u&gt;.log --behavior {file} --until 10m -o");
    bench.visit(&command, |Bench { tab, .. }| {
        for (key, state) in [("ArrowRight", 10), ("ArrowRight", 20), ("ArrowLeft", 10), ("Home", 0)]
        {
            tab.press(key)?;
            tab.expect(MARKED_STATE, state)?;
        }
        tab.press(" ")?;
        tab.wait_until(&format!("{TICK} >= 10"))?;
        tab.press(" ")?;
        tab.expect("one('#play').ariaPressed", "false")?;

        tab.expect("all('img, u, [onclick], [onerror]').length", 0)?;
        tab.expect("one('h1').textContent", file)?;
        tab.expect("one('#source .comment').textContent", comment)?;
        tab.expect("one('#steps .text').textContent", action)?;
        tab.expect("one('[data-arc=\"0\"] text').textContent", format!("PAT / {action}"))?;
        tab.expect("all('.state.unvisited').map(it => it.dataset.state)", json!(["30"]))?;
        tab.expect(
            "all('.arc.unvisited').map(it => it.dataset.arc).sort()",
            json!(["1", "3", "5"]),
        )?;

        tab.press("/")?;
        tab.type_text("hide")?;
        tab.expect(CHOSEN_LINE, "  [30%->0%] play HIDE; goto 0")?;
        tab.click("#fit")?;
        tab.click("[data-arc='2']")?;
        let weights = "all('.line.chosen-arc .weights span').map(it => it.textContent)";
        tab.expect(weights, json!(["70%", "▲100%", "1×"]))?;

        let place = "one('#stage').getBoundingClientRect()";
        let (left, width) =
            (tab.value(&format!("{place}.left"))?, tab.value(&format!("{place}.width"))?);
        tab.drag("#graph", 0.5, 0.6)?;
        tab.expect(&format!("{place}.left > {left} + 50"), true)?;
        tab.click("#zoom-in")?;
        tab.expect(&format!("{place}.width > {width} * 1.2"), true)?;
        tab.click("#fit")
    })
}

/// A run of no length, of a file that does nothing.
fn nothing(bench: &mut Bench) -> Result<()> {
    fs::write(bench.folder.join("b_idle"), "State 0:\n")?;
    bench.visit("report --behavior b_idle --until 0 -o", |Bench { tab, .. }| {
        for key in [" ", "ArrowRight", "Shift+ArrowLeft", "-", "End"] {
            tab.press(key)?;
            tab.expect(&format!("[{TICK}, {MARKED_STATE}]"), json!([0, 0]))?;
        }
        tab.expect("one('#steps').textContent", "Nothing happened.")
    })
}

/// Raises a dog, and returns the arguments that replay its life and the personalities that it had.
fn raise(bench: &mut Bench, model: &str, owner: &str) -> Result<(String, Vec<Value>)> {
    let run = format!("{model}.log --model {model}");
    let raised = bench.json(&format!("raise --owner {owner} --log-out {run}"))?;
    let chapters = raised["life"]["chapters"].as_array().into_iter().flatten();
    Ok((run, chapters.map(|chapter| chapter["personality"].clone()).collect()))
}

/// The chart has the dog's path, and each of its dates takes the cursor to that personality.
fn follow_path(bench: &mut Bench, path: &[Value]) -> Result<()> {
    let tab = &mut bench.tab;
    ensure!(path.len() >= 5, "a life has more stages than {path:?}");
    tab.expect("all('.place.reached').map(it => it.dataset.personality).at(0)", path[0].clone())?;
    tab.expect("all('[data-tick]').length", path.len() - 1)?;
    for (place, personality) in path[1..].iter().enumerate() {
        tab.value(&format!("all('[data-tick]')[{place}].click()"))?;
        tab.expect("one('.place.current').dataset.personality", personality.clone())?;
    }
    tab.expect("all('.branch .met').length > 0", true)
}

fn life(bench: &mut Bench) -> Result<()> {
    let (run, path) = raise(bench, "ers-111a", "very-active")?;
    bench.visit(&format!("report {run} -o"), |bench| {
        follow_path(bench, &path)?;
        scrub(bench, &run, 0.4).map(drop)
    })
}

fn ers_210(bench: &mut Bench) -> Result<()> {
    let (run, path) = raise(bench, "ers-210", "active")?;
    bench.visit(&format!("report {run} -o"), |bench| follow_path(bench, &path))
}

/// Too many states to draw, and too many steps to keep: at tick `t` it is in state `t % 3000`.
fn excess(bench: &mut Bench) -> Result<()> {
    let state =
        |id| format!("State {id}:\n timeout 1\n if TIMEOVER then goto {}\n", (id + 1) % 3000);
    fs::write(bench.folder.join("b_ring"), String::from_iter((0..3000).map(state)))?;
    bench.visit("report --behavior b_ring --until 36h -o", |Bench { tab, .. }| {
        let says = |words| format!("one('#omissions').textContent.includes('{words}')");
        tab.expect(&says("of its 3,000 arcs"), true)?;
        tab.expect(&says("one stretch in"), true)?;
        for to in [0.2, 0.4, 0.6, 0.8, 1.0] {
            tab.drag("#scrub", 0.5, to)?;
            tab.expect(&format!("one('#cast b').textContent - {TICK} % 3000"), 0)?;
        }
        tab.press("End")?;
        tab.expect("one('#clock').textContent", "36:00:00.0")
    })
}

fn population(bench: &mut Bench) -> Result<()> {
    let raise = "raise --owner active --model ers-110 --dogs 8";
    let census = bench.json(raise)?;
    bench.visit(&format!("{raise} --report"), |Bench { tab, .. }| {
        let rows =
            "all('#outcomes tr').slice(1).map(row => [...row.cells].map(it => it.textContent))";
        let counts =
            format!("Object.fromEntries({rows}.map(([name, , dogs]) => [name, Number(dogs)]))");
        tab.expect(&counts, census["personalities"].clone())?;
        tab.expect("one('[data-personality=baby] .caption').textContent", "100%")
    })
}
