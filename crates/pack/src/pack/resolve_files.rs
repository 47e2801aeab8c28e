//! Which files each personality runs, and which personalities a folder has files for.

use foldhash::{HashMap, HashSet};
use kennel_ir::Symbol;
use kennel_learning::Model;

use super::sources::Dump;
use super::{Contents, personalities_of};
use crate::file_name::role;
use crate::repertoire::{Provenance, alphabetical};

/// Why one of the user's files is a personality's, from the weakest reason to the strongest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    /// The personality runs it, though its name says nothing of that.
    Runs,
    /// Its name ends in the stage's letter.
    Letter,
    /// Its name ends in the personality's suffix.
    Suffix,
    /// The user has listed it, or the folder has every file that we list for the personality.
    Listed,
}

/// How well a folder suits a personality.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Fit {
    is_complete: bool,
    with_suffix: usize,
    files: usize,
}

impl Contents {
    /// Whether a built-in file runs in place of one that the folder lacks.
    pub(super) fn has_stand_ins(&self) -> bool {
        self.manifest.stand_ins.unwrap_or(self.own.is_empty())
    }

    /// The files of a personality, and the listed names for which the user's folder has none.
    pub(super) fn resolve_files(&self, model: &Model, name: Symbol) -> (Vec<&Dump>, Vec<String>) {
        let personality = &self.manifest.personalities[&name];
        let endings = self.endings(model, name);
        let (mut parts, mut missing) = (Vec::new(), Vec::new());
        for listed in personality.files.iter().map(|file| file.to_lowercase()) {
            let builtin = self.builtin.get(&listed);
            let by_role = builtin.and_then(|_| self.own_of_role(role(&listed), endings));
            match by_role.or_else(|| self.own_file(&listed)) {
                Some(own) => parts.push(own),
                None => {
                    parts.extend(builtin.filter(|_| self.has_stand_ins()));
                    missing.push(listed);
                }
            }
        }
        parts.extend(self.unlisted_files(name, endings));
        let mut seen = HashSet::default();
        parts.retain(|&part| seen.insert(part.name.as_str()));
        (parts, missing)
    }

    /// A personality's suffix, and its stage's letter.
    fn endings<'a>(&'a self, model: &Model, name: Symbol) -> [Option<&'a str>; 2] {
        let letter = model.stage_of(name).map(|stage| stage.letter.name());
        [self.manifest.personalities[&name].suffix.as_deref(), letter]
    }

    pub(super) fn is_listed_by_user(&self, name: Symbol) -> bool {
        self.overlay.is_own(&["personalities", name.name(), "files"])
    }

    fn own_file(&self, name: &str) -> Option<&Dump> {
        self.own.get(&name.to_lowercase())
    }

    fn own_of_role(&self, role: &str, endings: [Option<&str>; 2]) -> Option<&Dump> {
        let names = endings.into_iter().flatten().map(|end| format!("{role}_{end}"));
        let mut names = names.chain([role.to_owned()]).filter(|_| !self.traits.is_standalone);
        names.find_map(|name| self.own_file(&name))
    }

    /// The user's files of roles that a personality does not list, since our lists are guesses: of
    /// each role the one with its ending, and those of an unknown role that end in nobody's.
    fn unlisted_files(&self, name: Symbol, endings: [Option<&str>; 2]) -> Vec<&Dump> {
        if self.traits.is_standalone || self.own.is_empty() {
            return Vec::new();
        }
        let roles = |files: &mut dyn Iterator<Item = &String>| {
            alphabetical(files.map(|file| role(file).to_lowercase()))
        };
        let personalities = &self.manifest.personalities;
        let known = roles(&mut personalities.values().flat_map(|personality| &personality.files));
        let listed = roles(&mut personalities[&name].files.iter());
        let is_guessed = !self.is_listed_by_user(name);
        let others = known.iter().filter(|role| is_guessed && listed.binary_search(role).is_err());
        let models = self.rules.models().iter();
        let letters = models.flat_map(|model| &model.stages).map(|stage| stage.letter.name());
        let suffixes =
            personalities.values().filter_map(|personality| personality.suffix.as_deref());
        let all_endings = HashSet::from_iter(letters.chain(suffixes));
        let is_known = |file: &str| known.binary_search_by_key(&role(file), String::as_str).is_ok();
        let to_run = |file: &String| match ending(file) {
            Some(end) if all_endings.contains(end) => self.own_of_role(role(file), endings),
            _ => self.own_file(file),
        };
        // A backup, such as `b_system - copy` or `b_system.old`, is another name and then a mark.
        let is_copy = |file: &str| {
            let marks = file.match_indices(|c: char| !c.is_alphanumeric() && c != '_');
            // But `b_tail-wag` is a name of its own.
            let marks = marks.filter(|&(at, mark)| {
                let mut words = ["-copy", "-old", "-bak", "-backup", "-orig"].iter();
                mark != "-" || words.any(|word| file[at..].starts_with(word))
            });
            let mut originals = marks.map(|(at, _)| &file[..at]);
            originals.any(|original| is_known(original) || self.own.contains_key(original))
        };
        let unknown =
            self.own.keys().filter(|file| !is_known(file) && !is_copy(file)).filter_map(to_run);
        others.filter_map(|role| self.own_of_role(role, endings)).chain(unknown).collect()
    }

    pub(super) fn provenance(&self, part: &Dump) -> Provenance {
        let untrained = |dump: &Dump| {
            let mut table = dump.table().clone();
            table.arcs_mut().for_each(|arc| arc.learned = None);
            kennel_parser::print(&table)
        };
        match self.builtin.get(&part.name) {
            _ if !part.is_own => Provenance::Builtin,
            Some(ours) if untrained(ours) == untrained(part) => Provenance::TrainedCopy,
            _ => Provenance::Own,
        }
    }

    /// Each model and personality that the folder has files for. A file is of those personalities
    /// that have the strongest claim to it, and says nothing if all run it. It is empty if no file
    /// tells the personalities apart.
    pub(super) fn fits(&self) -> HashMap<(Symbol, Symbol), Fit> {
        let (mut fits, mut claims) =
            (HashMap::<_, Fit>::default(), HashMap::<_, Vec<_>>::default());
        if self.own.is_empty() {
            return fits;
        }
        let all = Vec::from_iter(personalities_of(&self.rules));
        for &(model, name) in &all {
            let ((parts, missing), key) = (self.resolve_files(model, name), (model.name, name));
            let [suffix, letter] = self.endings(model, name);
            if missing.is_empty() {
                fits.insert(key, Fit { is_complete: true, ..Fit::default() });
            }
            let is_listed = missing.is_empty() || self.is_listed_by_user(name);
            for part in parts.into_iter().filter(|part| part.is_own) {
                let ending = ending(&part.name);
                let ends_in = |end: Option<&str>| {
                    end.zip(ending).is_some_and(|(one, other)| one.eq_ignore_ascii_case(other))
                };
                let claim = match is_listed {
                    true => Claim::Listed,
                    false if ends_in(suffix) => Claim::Suffix,
                    false if ends_in(letter) => Claim::Letter,
                    false => Claim::Runs,
                };
                claims.entry(part.name.as_str()).or_default().push((claim, key));
            }
        }
        // A file such as `b_at` is everyone's, though some may have a better one.
        let is_shared = |file: &str, claims: &[_]| {
            claims.len() == all.len() || (role(file) == file && !self.traits.is_standalone)
        };
        claims.retain(|file, claims| !is_shared(file, claims));
        // The `b_ea_c` beside a `b_at_c2` is that child's, and makes no other child.
        let named = claims.values().flatten().filter(|&&(claim, _)| claim == Claim::Suffix);
        let named = HashSet::from_iter(named.map(|&(_, key)| key));
        let rank =
            |&(claim, key): &(Claim, _)| (claim, claim < Claim::Suffix && named.contains(&key));
        for claims in claims.values() {
            let best = claims.iter().map(rank).max();
            for &(claim, key) in claims.iter().filter(|claim| Some(rank(claim)) == best) {
                // Of those that lack nothing, the first is the best.
                if let fit @ Fit { is_complete: false, .. } = fits.entry(key).or_default() {
                    fit.with_suffix += usize::from(claim >= Claim::Suffix);
                    fit.files += 1;
                }
            }
        }
        fits
    }
}

/// `c2` for `b_at_c2`.
fn ending(file: &str) -> Option<&str> {
    file.strip_prefix(role(file))?.strip_prefix('_')
}
