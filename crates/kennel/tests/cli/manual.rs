//! Runs what the manual shows, and what `--help` promises.

use std::fs;

use crate::sandbox::{Sandbox, project};

/// A fenced block, and the prose line before it.
struct Block<'a> {
    lead: &'a str,
    language: &'a str,
    text: &'a str,
}

fn blocks(page: &str) -> Vec<Block<'_>> {
    let pieces: Vec<_> = page.split("```").collect();
    pieces
        .chunks_exact(2)
        .map(|pair| {
            let (language, text) = pair[1].split_once('\n').unwrap();
            Block { lead: pair[0].trim_end().lines().last().unwrap_or(""), language, text }
        })
        .collect()
}

/// Runs one shown command. `shown` is its output, less what `...` stands for, with what was typed at the prompt.
fn run(sandbox: &Sandbox, command: &str, shown: &[&str]) -> bool {
    let command = command.split(" #").next().unwrap();
    let Some(arguments) =
        ["kennel ", "cargo run --release -- "].iter().find_map(|it| command.strip_prefix(it))
    else {
        return false;
    };
    let typed: String = shown
        .iter()
        .filter_map(|line| line.strip_prefix("(kennel) "))
        .flat_map(|it| [it, "\n"])
        .collect();
    let ran = sandbox.pipe(&arguments.replace('"', ""), typed).exits(0);
    let mut printed = ran.stdout.lines();
    for line in shown.iter().filter(|line| **line != "..." && !line.starts_with("(kennel) ")) {
        assert!(
            printed.any(|it| it == *line),
            "`{command}` does not print, or not in order:\n{line}\n\n{}",
            ran.stdout
        );
    }
    true
}

/// Follows a page from top to bottom, in a folder with the fixtures. Returns how many commands it ran.
fn follow(page: &str) -> usize {
    let (sandbox, page, mut commands) =
        (Sandbox::new(), fs::read_to_string(project(page)).unwrap(), 0);
    for folder in [
        "fixtures/demo",
        "fixtures/logs",
        "fixtures/formats",
        "fixtures/recordings",
        "fixtures/dumps",
        "fixtures/scenarios",
    ] {
        for file in kennel_pack::disk::files_below(&project(folder)).unwrap() {
            let name = file.strip_prefix(project("")).unwrap();
            sandbox.write(name.to_str().unwrap(), fs::read(&file).unwrap());
        }
    }
    for Block { lead, language, text } in blocks(&page) {
        if let Some((_, name)) = lead.split_once("Save this as `") {
            sandbox.write(name.trim_end_matches(['`', ':']), text);
        }
        let sessions: Vec<_> = match language {
            "sh" => text.lines().collect(),
            "console" => text.strip_prefix("$ ").unwrap().split("\n$ ").collect(),
            _ => continue,
        };
        for session in sessions {
            let lines: Vec<_> = session.lines().collect();
            commands += usize::from(!lines.is_empty() && run(&sandbox, lines[0], &lines[1..]));
        }
    }
    commands
}

#[test]
fn the_readme_is_true() {
    assert!(follow("README.md") >= 5);
}

#[test]
fn the_tutorial_is_true() {
    assert_eq!(follow("docs/tutorial.md"), 14);
}

#[test]
fn the_tutorial_on_own_pets_is_true() {
    assert_eq!(follow("docs/own-pet.md"), 8);
}

#[test]
fn the_page_on_replay_is_true() {
    assert_eq!(follow("docs/replay.md"), 9);
}

#[test]
fn the_recipes_for_logs_are_true() {
    assert_eq!(follow("docs/logs.md"), 7);
}

#[test]
fn the_page_on_real_dogs_is_true() {
    assert_eq!(follow("docs/matching.md"), 5);
}

#[test]
fn every_link_of_the_manual_leads_to_a_file() {
    let pages = kennel_pack::disk::files_below(&project("docs"))
        .unwrap()
        .into_iter()
        .chain([project("README.md")]);
    for page in pages.filter(|page| page.extension().is_some_and(|it| it == "md")) {
        let text = fs::read_to_string(&page).unwrap();
        for link in text.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next()) {
            let is_sound = link.starts_with("http") || page.parent().unwrap().join(link).exists();
            assert!(is_sound, "{} links to {link}", page.display());
        }
    }
}

#[test]
fn the_help_of_every_command_has_an_example_and_a_man_page() {
    let sandbox = Sandbox::new();
    sandbox.run("man pages").exits(0);
    let (mut commands, mut seen) = (vec![String::new()], 0);
    while let Some(command) = commands.pop() {
        let help = sandbox.run(&format!("{command} --help")).exits(0).prints("Example").stdout;
        assert!(sandbox.path(&format!("pages/kennel{}.1", command.replace(' ', "-"))).exists());
        let listed = help
            .lines()
            .skip_while(|&line| line != "Commands:")
            .skip(1)
            .take_while(|line| !line.is_empty());
        let names = listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
        commands.extend(
            names
                .filter(|name| !["", "help"].contains(name))
                .map(|name| format!("{command} {name}")),
        );
        seen += 1;
    }
    assert!(seen > 25, "only {seen} commands were found");
    sandbox.run("completions bash").exits(0).prints("--learned-out");
}
