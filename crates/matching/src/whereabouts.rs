//! Where a dog may be when nobody has kept track of it.

use foldhash::{HashMap, HashSet};
use kennel_dog::{Assignment, Dog, Input};
use kennel_ir::{ArcId, FileId, StateId, Tick, Weight};
use kennel_runtime::Node;

use crate::Study;
use crate::dog_copy::{DogCopy, Premises, is_level};
use crate::model::MeaningBeliefs;

/// How many lives are sampled, of a dog with one file and of any other.
const LIVES: [u64; 2] = [12, 200];
/// A life lasts at most this long, and has at most this many stimuli.
const LONGEST_LIFE: Tick = Tick(12_000);
const MOST_STIMULI: u64 = 12;
const ACTIONS_OF_AN_ANSWER: u64 = 3;

/// Some states of a dog's active files.
pub(crate) struct States(Vec<(FileId, Node)>);

impl States {
    pub(crate) fn all(dog: &Dog) -> Self {
        let program = dog.program();
        let files = dog.tables().files().filter(|&(file, _)| dog.engine().is_active(file));
        let of_files = files.flat_map(|(file, table)| {
            let ids = table.states.iter().map(|state| state.id);
            ids.filter_map(move |id| Some((file, program.node(file, id)?)))
        });
        Self(of_files.collect())
    }

    /// Those of `dog` that arcs lead to from where any of `others` is, whatever it takes to fire them.
    pub(crate) fn reachable<'a>(dog: &Dog, others: impl Iterator<Item = &'a Dog>) -> Self {
        let (program, tables) = (dog.program(), dog.tables());
        let files = Vec::from_iter(tables.files().map(|(file, _)| file));
        let others = others.filter(|other| std::ptr::eq(other.tables(), tables));
        let mut seen = HashSet::default();
        let mut found = Vec::from_iter(
            others
                .flat_map(|other| files.iter().map(|&file| (file, other.engine().node(file))))
                .filter(|&(file, node)| dog.engine().is_active(file) && seen.insert(node)),
        );
        let mut next = 0;
        while let Some(&(file, node)) = found.get(next) {
            let arcs = program.patterns(node).flat_map(|pattern| tables.arc_range(pattern));
            let live = arcs.filter(|&arc| dog.weights()[arc] != Weight::ZERO);
            let targets = live.map(|arc| program.target_from(node, ArcId(arc as u32)));
            found.extend(targets.filter(|&target| seen.insert(target)).map(|node| (file, node)));
            next += 1;
        }
        Self(found)
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    /// Keeps at most `most` states, of those with an arc that plays one of these notes.
    pub(crate) fn keep_playing(&mut self, dog: &Dog, study: &Study, notes: &[usize], most: usize) {
        let (program, mut names) = (dog.program(), HashMap::default());
        let mut first_note = |node| {
            let arcs = program.patterns(node).flat_map(|pattern| dog.tables().arcs_of(pattern));
            let named = arcs.filter_map(|(_, arc)| arc.action).filter_map(|action| {
                *names.entry(action).or_insert_with(|| {
                    notes.iter().position(|&note| study.sheet.label(note).matches(action.name()))
                })
            });
            named.min()
        };
        let playing = self.0.iter().filter_map(|&state| Some((first_note(state.1)?, state)));
        let mut playing = Vec::from_iter(playing);
        playing.sort_by_key(|&(note, _)| note);
        self.0 = playing.into_iter().take(most).map(|(_, state)| state).collect();
    }

    /// Copies of `copy`, each with one file put into one of the states.
    pub(crate) fn place(&self, copy: &DogCopy) -> impl Iterator<Item = (FileId, DogCopy)> {
        self.0.iter().filter_map(|&(file, node)| {
            let mut copy = copy.clone();
            let state = copy.dog.program().state(node);
            let input = Input::Set(enter(&copy.dog, file, state));
            copy.dog.apply(&input, &mut |_, _| {}).ok().map(|()| (file, copy))
        })
    }
}

/// The assignment that puts a file into a state.
pub(crate) fn enter(dog: &Dog, file: FileId, state: StateId) -> Assignment {
    let table = dog.tables().file(file);
    Assignment::State { file: dog.pack().map(|_| table.name), state: table.name_of(state) }
}

/// What may have become of a dog's levels, mood, values and files in the time that it was `away`, or in any
/// time. Each is a life of the real engine, with stimuli like the sheet's, and
/// with one of the meanings that `firing` believes in for each unknown condition. If nothing but
/// the state of its one file can matter, it is just the dog.
pub(crate) fn sample_lives(
    copy: &DogCopy,
    away: Option<Tick>,
    premises: &Premises,
    firing: &MeaningBeliefs,
) -> Vec<DogCopy> {
    let (study, dog, setup) = (premises.study, &copy.dog, copy.dog.engine().setup());
    let reads_levels = |pattern| {
        let is_held = |trigger| setup.layer(FileId(0)).held_levels && is_level(dog, trigger);
        setup.program().guards(pattern).next().is_some()
            || setup.program().triggers(pattern).any(is_held)
    };
    let is_plain = !premises.is_whole_dog();
    if is_plain && !dog.tables().patterns().any(reads_levels) {
        return vec![copy.clone()];
    }
    // Guesses at lessons would only spoil the weights.
    let kinds = study.kinds.iter().filter(|kind| kind.is_noted || is_plain);
    let events = kinds.map(|kind| &study.sheet.events[kind.event as usize]);
    let events = Vec::from_iter(events.filter(|event| !dog.is_taught_by(event.name)));
    let life = |seed: u64| {
        let roll = |turn: u64| xxhash_rust::xxh3::xxh3_64_with_seed(&turn.to_le_bytes(), seed);
        let length = away.unwrap_or(Tick(roll(0) % LONGEST_LIFE.0)).min(LONGEST_LIFE);
        let (mut life, stimuli) = (copy.clone(), seed % MOST_STIMULI);
        life.close_timers();
        life.dog.reseed(seed);
        let meanings = firing.sample(|condition| roll(MOST_STIMULI + 1 + condition as u64));
        life.dog.steer().ruled_out = Some(premises.bindings_besides(meanings));
        // Every other life ends while the dog may still be answering its last stimulus.
        let answering = roll(MOST_STIMULI) % (ACTIONS_OF_AN_ANSWER * study.longest_action.0);
        let last = length.0 / (stimuli + 1);
        let last = if seed % 2 == 1 { answering.min(last) } else { last };
        for turn in 0..=stimuli {
            if turn > 0 && !events.is_empty() {
                life.dog.send(events[(roll(turn) % events.len() as u64) as usize], &mut |_, _| {});
            }
            let wait = if turn == stimuli { last } else { (length.0 - last) / stimuli };
            life.dog.advance(life.dog.now() + Tick(wait), &mut |_, _| {});
        }
        life
    };
    let lives = (0..LIVES[usize::from(!is_plain)]).map(life);
    lives
        .filter(|life| std::ptr::eq(life.dog.tables(), dog.tables()))
        .chain([copy.clone()])
        .collect()
}
