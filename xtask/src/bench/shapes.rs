//! Inputs of awkward shapes, each at two sizes. Ten times the size should take ten times as long.

use std::fs;

use anyhow::Result;

use super::measure::Kennel;
use super::report;

pub fn run(kennel: &Kennel) -> Result<()> {
    for size in [4_000, 40_000] {
        let write = |name: &str, line: &dyn Fn(u32) -> String, head: &str, count: u32| {
            let path = kennel.folder.join(name);
            path.parent().map(fs::create_dir_all).transpose()?;
            fs::write(path, head.to_owned() + &String::from_iter((0..count).map(line)))
        };
        let choice = |to| format!("[50%] play A; goto {to}\n[50%] play B; goto {to}\n");
        let state = |n| format!("State {n}:\nif WHISTLE then\n{}", choice((n + 1) % size));
        write("chain/b_system", &state, "", size)?;
        write("train.log", &|n| format!("{} WHISTLE\n{} PAT\n", 10 * n, 10 * n + 6), "", size)?;
        write(
            "globs/b_extra",
            &|n| format!("State {n}:\nif PAT then play T{n}_X; goto {}\n", (n + 1) % size),
            "",
            size,
        )?;
        write("globs/pack.toml", &|n| format!("\"T{n}_*\" = {{}}\n"), "[actions]\n", size / 50)?;
        write("b_events", &|n| format!("if SCMD_{n} then goto 0\n"), "", size)?;
        write("b_arcs", &|n| format!("[1%] play A{n}; goto 0\n"), "if PAT then\n", size)?;

        let _ = fs::remove_file(kennel.folder.join("trained.dog"));
        kennel.run("dog new trained.dog --pack chain --personality rumble-dog")?;
        kennel.run("replay train.log --dog trained.dog --save --summary")?;
        for (what, call) in [
            ("opening a dog: trained states", "dog show trained.dog"),
            ("opening and saving it: trained states", "dog set trained.dog joy=50"),
            ("check, a glob for 50 of them: actions", "check globs"),
            ("export --to prism: events in a state", "export b_events --to prism"),
            ("list: arcs in a pattern", "step --behavior b_arcs -c list"),
        ] {
            report(&format!("{what}, {size}"), kennel.cost(call)?);
        }
    }
    Ok(())
}
