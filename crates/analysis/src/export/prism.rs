use kennel_ir::FileId;
use kennel_text::printable;

use super::join_lines;
use crate::odds::Chain;

/// The chain as a PRISM model, whose probabilities add up to 1 in every command.
///
/// `s` is the state's number, and `l` stands for the levels if guards read any. The reward `steps`
/// counts steps, and `play_1`, `play_2` and so on count each action.
pub fn prism(chain: &Chain) -> String {
    let model = Model::new(chain);
    let table = chain.program.tables().file(FileId(0));
    let highest = chain.program.nodes().map(|node| chain.program.state(node).0).fold(1, u32::max);
    let mut lines = vec![
        format!("// {}: a step is one event, matched or not.", printable(table.name.name())),
        "dtmc\n\nmodule behavior".to_owned(),
        format!("    s : [0..{highest}] init {};", table.start()),
    ];
    let named = table.states.iter().filter_map(|state| Some((state.id, state.name.symbol()?)));
    lines.extend(named.map(|(id, name)| format!("    // s={id}: {name}")));
    lines.extend(model.level_variable());
    lines.push(String::new());
    let mut places: Vec<_> = (0..chain.places.len()).collect();
    places.sort_by_key(|&place| model.values[place]);
    lines.extend(places.iter().map(|&place| model.command(place)));
    lines.push("endmodule\n\nrewards \"steps\"\n    true : 1;\nendrewards".to_owned());
    lines.extend(model.action_rewards(&places));
    // `init` and `deadlock` are PRISM's own labels.
    let is_label = |name: &&str| {
        name.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_')
            && !["*", "init", "deadlock"].contains(name)
    };
    let labels = table
        .states
        .iter()
        .filter_map(|state| Some((state.id, state.name.word().filter(is_label)?)));
    lines.extend(labels.map(|(id, name)| format!("label \"{name}\" = s={id};")));
    join_lines(lines)
}

struct Model<'a> {
    chain: &'a Chain<'a>,
    /// `s` and `l` in each place.
    values: Vec<(u32, usize)>,
}

impl<'a> Model<'a> {
    fn new(chain: &'a Chain) -> Self {
        let values =
            chain.places.iter().map(|&(node, levels)| (chain.program.state(node).0, levels));
        Self { chain, values: values.collect() }
    }

    fn level_variable(&self) -> Vec<String> {
        if self.chain.levels.len() == 1 {
            return Vec::new();
        }
        let meanings = self.chain.levels.iter().enumerate().map(|(l, levels)| {
            let names = Vec::from_iter(
                levels.changed(self.chain.program.vocabulary()).map(|level| level.name()),
            );
            format!(
                "    // l={l}: {}",
                if l == 0 { "as at the start".into() } else { names.join(", ") }
            )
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
