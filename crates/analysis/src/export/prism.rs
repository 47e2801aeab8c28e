use std::collections::{BTreeMap, BTreeSet};

use kennel_ir::{FileId, StateId, Table};
use kennel_text::{joined, printable};

use super::join_lines;
use crate::odds::Chain;

/// PRISM counts the values from 0 to the highest in a signed 32-bit integer.
const HIGHEST_VALUE: u32 = i32::MAX as u32 - 1;

/// The words that PRISM or Storm keeps for itself, as keywords, functions or labels. Those with a
/// capital are left out, since a state's name has none.
const RESERVED: &str = "bool ceil clock const csg ctmc ctmdp deadlock double dtmc endinit \
    endinvariant endmodule endobservables endplayer endrewards endsystem false filter floor formula \
    func global init int invariant label log lts ma max mdp min mod module nondeterministic \
    observable observables of player pomdp popta pow prob probabilistic pta rate rewards round smg \
    stochastic system true";

/// The chain as a PRISM model, whose probabilities add up to 1 in every command.
///
/// `s` is the state's number, or a free one if that is too large. `l` stands for the levels if guards
/// read any. The reward `steps` counts steps, and `play_1`, `play_2` and so on count each action.
pub fn prism(chain: &Chain) -> String {
    let model = Model::new(chain);
    let table = chain.program.tables().file(FileId(0));
    let highest = model.numbers.values().copied().fold(1, u32::max);
    let mut lines = vec![
        format!("// {}: a step is one event, matched or not.", printable(table.name.name())),
        "dtmc\n\nmodule behavior".to_owned(),
        format!("    s : [0..{highest}] init {};", model.numbers[&table.start()]),
    ];
    let unclear =
        model.numbers.iter().filter(|&(&id, &s)| id.0 != s || table.name_of(id).symbol().is_some());
    lines.extend(unclear.map(|(&id, s)| format!("    // s={s}: {}", table.name_of(id))));
    lines.extend(model.level_variable());
    lines.push(String::new());
    let mut places: Vec<_> = (0..chain.places.len()).collect();
    places.sort_by_key(|&place| model.values[place]);
    lines.extend(places.iter().map(|&place| model.command(place)));
    lines.push("endmodule\n\nrewards \"steps\"\n    true : 1;\nendrewards".to_owned());
    lines.extend(model.action_rewards(&places));
    lines.extend(model.labels(table));
    join_lines(lines)
}

struct Model<'a> {
    chain: &'a Chain<'a>,
    /// `s` in each state.
    numbers: BTreeMap<StateId, u32>,
    /// `s` and `l` in each place.
    values: Vec<(u32, usize)>,
}

impl<'a> Model<'a> {
    fn new(chain: &'a Chain) -> Self {
        let ids = BTreeSet::from_iter(chain.program.nodes().map(|node| chain.program.state(node)));
        let mut free = (1..=HIGHEST_VALUE).filter(|&number| !ids.contains(&StateId(number)));
        let numbers = BTreeMap::from_iter(ids.iter().map(|&id| match id.0 {
            number @ ..=HIGHEST_VALUE => (id, number),
            _ => (id, free.next().expect("no file has two thousand million states")),
        }));
        let value = |&(node, levels)| (numbers[&chain.program.state(node)], levels);
        let values = chain.places.iter().map(value).collect();
        Self { chain, numbers, values }
    }

    /// One for each state that `s` does not show by its own number. A word that is taken gets a `_`.
    fn labels(&self, table: &Table) -> Vec<String> {
        let words = BTreeSet::from_iter(table.state_words());
        let label = |(&id, &s): (&StateId, &u32)| {
            let own = table.name_of(id).symbol().map(|word| word.name());
            let mut label = match own {
                Some(word) => word.to_owned(),
                None if id.0 != s => format!("state_{id}"),
                None => return None,
            };
            while RESERVED.split(' ').any(|word| word == label)
                || (own != Some(&label) && words.contains(label.as_str()))
            {
                label.push('_');
            }
            let is_allowed = label.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
            is_allowed.then(|| format!("label \"{label}\" = s={s};"))
        };
        self.numbers.iter().filter_map(label).collect()
    }

    fn level_variable(&self) -> Vec<String> {
        if self.chain.levels.len() == 1 {
            return Vec::new();
        }
        let meanings = self.chain.levels.iter().enumerate().map(|(l, levels)| {
            let names = levels.changed(self.chain.program.vocabulary()).map(|level| level.name());
            let meaning = if l == 0 { "as at the start".into() } else { joined(names) };
            format!("    // l={l}: {meaning}")
        });
        meanings.chain([format!("    l : [0..{}] init 0;", self.chain.levels.len() - 1)]).collect()
    }

    fn guard(&self, place: usize) -> String {
        let (s, l) = self.values[place];
        if self.chain.levels.len() == 1 { format!("s={s}") } else { format!("s={s} & l={l}") }
    }

    fn command(&self, place: usize) -> String {
        let update = |&(next, chance): &(usize, f64)| {
            // A sum of shares can round to just above 1.
            let ((s, l), chance) = (self.values[next], chance.min(1.0));
            let level =
                if self.chain.levels.len() == 1 { String::new() } else { format!("&(l'={l})") };
            format!("{chance}:(s'={s}){level}")
        };
        let updates: Vec<_> = self.chain.steps.row(place).iter().map(update).collect();
        format!("    [] {} -> {};", self.guard(place), updates.join(" + "))
    }

    /// Numbered, since an action's name need not be one that PRISM allows.
    fn action_rewards(&self, places: &[usize]) -> impl Iterator<Item = String> {
        let mut rewards = vec![String::new(); self.chain.actions.len()];
        for &place in places {
            for &(action, chance) in self.chain.plays.row(place) {
                rewards[action] += &format!("    {} : {chance};\n", self.guard(place));
            }
        }
        let played = self.chain.actions.iter().zip(rewards).filter(|(_, body)| !body.is_empty());
        played.zip(1..).map(|((action, body), number)| {
            format!("\nrewards \"play_{number}\" // {}\n{body}endrewards", printable(action.name()))
        })
    }
}
