//! Runs what the manual shows, and what `--help` promises.

use std::path::{Path, PathBuf};
use std::{fs, thread};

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
    let command = command.replace("cargo run --release --", "kennel");
    if !command.split(['|', '&', ';']).any(|part| part.trim_start().starts_with("kennel ")) {
        return false;
    }
    let words = shlex::split(&command).unwrap();
    let words = Vec::from_iter(words.iter().map(String::as_str));
    // Of a pipeline, kennel runs alone, with what an `echo` gives it.
    let mut typed = if let ["echo", text, "|", ..] = words[..] { vec![text] } else { Vec::new() };
    let call = words.split(|&word| word == "|").find_map(|call| call.strip_prefix(&["kennel"]));
    let (arguments, saved_as) = match call.unwrap_or_else(|| panic!("cannot run `{command}`")) {
        [arguments @ .., ">", file] => (arguments, Some(file)),
        arguments => (arguments, None),
    };
    // This one is slow, and `testing.rs` runs it in the checkout.
    if arguments.starts_with(&["test", "behaviors"]) {
        return false;
    }
    // Only what a page names is there, so that `kennel test .` finds little else.
    for argument in arguments {
        let folder = match Vec::from_iter(argument.split('/'))[..] {
            ["fixtures", name, ..] => format!("fixtures/{name}"),
            ["behaviors", ..] => "behaviors".to_owned(),
            _ => continue,
        };
        if !sandbox.path(&folder).exists() {
            sandbox.copy(&folder);
        }
    }
    typed.extend(shown.iter().filter_map(|line| line.strip_prefix("(kennel) ")));
    let ran = sandbox
        .pipe_words(arguments, String::from_iter(typed.iter().flat_map(|line| [line, "\n"])));
    assert_eq!(ran.code, Some(0), "`{command}` fails:\n{}{}", ran.stdout, ran.stderr);
    if let Some(file) = saved_as {
        sandbox.write(file, &ran.stdout);
    }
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

/// Follows a page from top to bottom, in a folder of its own. Returns how many commands it ran.
fn follow(page: &Path) -> usize {
    let (sandbox, page, mut commands) = (Sandbox::new(), fs::read_to_string(page).unwrap(), 0);
    for Block { lead, language, text } in blocks(&page) {
        if let Some((_, name)) = lead.split_once("Save this as `") {
            sandbox.write(name.trim_end_matches(['`', ':']), text);
        }
        let sessions: Vec<_> = match language {
            "console" => text.strip_prefix("$ ").unwrap().split("\n$ ").collect(),
            "sh" => text.lines().collect(),
            // A wrong label hides no command. An indented line is part of a picture of the screen.
            _ => text
                .lines()
                .filter(|line| !line.starts_with(' '))
                .map(|line| line.trim_start_matches("$ "))
                .collect(),
        };
        for session in sessions {
            let lines: Vec<_> = session.lines().collect();
            commands += usize::from(!lines.is_empty() && run(&sandbox, lines[0], &lines[1..]));
        }
    }
    commands
}

fn pages() -> Vec<PathBuf> {
    let mut pages = kennel_pack::Files::files_below(&kennel_pack::Disk, &project("docs")).unwrap();
    pages.retain(|page| page.extension().is_some_and(|extension| extension == "md"));
    pages.push(project("README.md"));
    pages
}

#[test]
fn every_page_is_true() {
    // A thread is named after its page, so that a failure is too.
    let threads = Vec::from_iter(pages().into_iter().map(|page| {
        let thread = thread::Builder::new().name(page.display().to_string());
        thread.spawn(move || follow(&page)).unwrap()
    }));
    let results = Vec::from_iter(threads.into_iter().map(|thread| thread.join().ok()));
    let commands = results.into_iter().sum::<Option<usize>>().expect("a page is wrong");
    assert!(commands > 70, "only {commands} commands were found");
}

#[test]
fn every_link_of_the_manual_leads_to_a_file() {
    for page in pages() {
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
